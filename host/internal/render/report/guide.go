package report

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
)

// guide is what an entrant must know of a game, ready for its template.
type guide struct {
	Rules            template.HTML
	Settings, Limits []setting
	Messages         []message
	Types            []table
}

// setting is a rule or a limit, by its key in the contest file.
type setting struct{ Key, Value, About, Allowed string }

// Guide draws a game's rules, its settings and limits in a contest, and the reference of its messages.
func Guide(info game.Info, g results.Division) (template.HTML, error) {
	settings, err := settingsOf(info.Manifest, g.Rules)
	if err != nil {
		return "", fmt.Errorf("the rules of %s: %w", info.Name, err)
	}
	messages, err := messagesOf(info.Manifest)
	if err != nil {
		return "", fmt.Errorf("the messages of %s: %w", info.Name, err)
	}
	return piece("guide", guide{
		Rules: renderMarkdown(info.Pages.Rules), Settings: settings, Limits: limitsOf(g),
		Messages: messages, Types: typesOf(info.Manifest),
	})
}

func settingsOf(m *manifest.Manifest, chosen json.RawMessage) ([]setting, error) {
	var values map[string]json.RawMessage
	if len(chosen) > 0 {
		if err := json.Unmarshal(chosen, &values); err != nil {
			return nil, err
		}
	}
	var settings []setting
	for _, rule := range m.Rules {
		if value, ok := values[rule.Name]; ok {
			settings = append(settings, setting{rule.Name, string(value), rule.About, allowedBy(rule)})
		}
	}
	return settings, nil
}

func allowedBy(rule manifest.Rule) string {
	const unbounded = 1e15 // a manifest's rule without a range has bounds beyond this
	var choices []string
	for _, choice := range rule.Choices {
		choices = append(choices, fmt.Sprint(choice))
	}
	switch _, isFlag := rule.Default.(bool); {
	case len(choices) > 0:
		return "One of " + strings.Join(choices, ", ")
	case isFlag || rule.Least < -unbounded && rule.Most > unbounded:
		return ""
	}
	return "From " + strconv.FormatFloat(rule.Least, 'f', -1, 64) + " to " + strconv.FormatFloat(rule.Most, 'f', -1, 64)
}

func limitsOf(g results.Division) []setting {
	limits := []setting{
		{Key: "fuel_per_move", Value: text.Count(g.Limits.FuelPerMove)},
		{Key: "fuel_per_match", Value: text.Count(g.Limits.FuelPerMatch)},
		{Key: "fuel_at_start", Value: text.Count(g.Limits.FuelAtStart)},
		{Key: "memory", Value: fmt.Sprintf("%g MiB", float64(g.Limits.Memory)/(1<<20))},
		{Key: "max_fault_rate", Value: fmt.Sprint(g.Limits.MaxFaultRate)},
	}
	if g.Limits.FuelBank > 0 {
		limits = append(limits, setting{Key: "fuel_bank", Value: text.Count(g.Limits.FuelBank)})
	}
	for _, language := range slices.Sorted(maps.Keys(g.Runtimes)) {
		limits = append(limits, setting{Key: "fuel_factor." + text.Printable(string(language)), Value: fmt.Sprint(g.Limits.FuelFactor.Of(language))})
	}
	return limits
}
