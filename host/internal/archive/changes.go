package archive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/text"
)

// facts is a document taken apart for comparing: each value under the name that a message gives it.
type facts map[string]string

// addFields adds each field of a value's JSON object.
func (f facts) addFields(prefix string, object any) {
	var fields map[string]any
	if data, err := json.Marshal(object); err != nil || json.Unmarshal(data, &fields) != nil {
		f[prefix] = "malformed"
	}
	for key, value := range fields {
		spelling, _ := json.Marshal(value) // it has just been read from JSON
		f[prefix+" "+key] = string(spelling)
	}
}

// differences names what two sides disagree on.
func differences(a facts, aSide string, b facts, bSide string) []string {
	names := maps.Clone(a)
	maps.Copy(names, b)
	show := func(f facts, name string) string {
		const longest = 200
		if value, present := f[name]; present {
			return text.Shorten(value, longest)
		}
		return "absent"
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if a[name] != b[name] {
			lines = append(lines, text.Printable(fmt.Sprintf("%s is %s %s, and %s %s", name, show(a, name), aSide, show(b, name), bSide)))
		}
	}
	return lines
}

// Changes names the differences between two contests. Each side's phrase follows its value: "in results.json".
func Changes(a *stored.Contest, aSide string, b *stored.Contest, bSide string) []string {
	return differences(contestFacts(a, b), aSide, contestFacts(b, a), bSide)
}

// contestFacts leaves out the details of games that the other contest lacks.
func contestFacts(c, other *stored.Contest) facts {
	f := facts{"the name": strconv.Quote(c.Name), "the seed": strconv.Quote(c.Seed), "the price table": strconv.Itoa(c.Prices), "the format": strconv.Itoa(c.ResultsFormat())}
	var games []string
	for _, d := range c.Games {
		games = append(games, d.Game)
		if !slices.ContainsFunc(other.Games, func(o stored.Division) bool { return o.Game == d.Game }) {
			continue
		}
		f[d.Game+": the version"] = strconv.Itoa(d.Version)
		f[d.Game+": the game's hash"] = d.SHA256
		f[d.Game+": matches_per_bot"] = strconv.Itoa(d.MatchesPerBot)
		f[d.Game+": the pairing"] = string(cmp.Or(d.Pairing, results.Shuffled))
		f[d.Game+": seats"] = strconv.Itoa(d.Seats)
		f[d.Game+": the scoring"] = string(cmp.Or(d.Scoring, results.Absolute))
		for _, c := range d.Cases {
			f[fmt.Sprintf("%s: case %q", d.Game, c.Name)] += c.SHA256
		}
		f.addFields(d.Game+": the play-off's", d.Playoff)
		f.addFields(d.Game+": rule", d.Rules)
		f.addFields(d.Game+": limit", d.Limits)
		f.addFields(d.Game+": the runtime for", d.Runtimes)
		for _, bot := range d.Bots {
			f[botFact(d.Game, bot.Name)] += "module " + bot.Identity()
		}
		// Reasons are left out, because their wording may change between releases.
		for _, bot := range d.Refused {
			f[botFact(d.Game, bot.Name)] += strings.TrimSpace("refused module " + bot.Identity())
		}
	}
	f["the list of games"] = "[" + strings.Join(games, ", ") + "]"
	return f
}

func botFact(game, bot string) string { return fmt.Sprintf("%s: bot %q", game, bot) }

// Indent lists differences under a heading, and cuts a long list short.
func Indent(lines []string) string {
	const most = 20
	if extra := len(lines) - most; extra > 0 {
		lines = append(slices.Clone(lines[:most]), fmt.Sprintf("and %d more", extra))
	}
	return "\n  " + strings.Join(lines, "\n  ")
}
