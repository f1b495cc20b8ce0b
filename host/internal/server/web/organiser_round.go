package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/server/api"
	"ludus/host/internal/text"
)

// The form for the next round.

// offeredGame is a game in the form for the next round.
type offeredGame struct {
	Name, Title   string
	Chosen        bool
	MatchesPerBot int
	Rules, Limits []setting
}

// setting has its value as a contest file would.
type setting struct {
	Key, Value string
	Choices    []string // if those are its only values
}

func (s *site) offeredGames(next *contest.Contest) (offered []offeredGame, _ error) {
	games, err := s.Offer(next)
	for i, g := range games {
		info := g.Info()
		offered = append(offered, offeredGame{
			Name: g.Name(), Title: text.Printable(info.Title), Chosen: i < len(next.Games), MatchesPerBot: cmp.Or(g.MatchesPerBot, info.MatchesPerBot),
			Rules: settingsOf(g.Rules, info.Rules), Limits: settingsOf(&g.Limits, nil),
		})
	}
	return offered, err
}

// settingsOf leaves out tables, which one field of a form cannot hold.
func settingsOf(target any, rules []manifest.Rule) (settings []setting) {
	keys, fields := game.Settings(target)
	for i, key := range keys {
		shown := setting{Key: key, Value: spelled(fields[i])}
		if at := slices.IndexFunc(rules, func(r manifest.Rule) bool { return r.Name == key }); at >= 0 {
			choices := rules[at].Choices
			if _, isFlag := rules[at].Default.(bool); isFlag {
				choices = []any{false, true}
			}
			for _, choice := range choices {
				shown.Choices = append(shown.Choices, spelled(choice))
			}
		}
		if !strings.HasPrefix(shown.Value, "{") {
			settings = append(settings, shown)
		}
	}
	return settings
}

func spelled(value any) string {
	encoded, _ := json.Marshal(value) // it was read from JSON, or is a default
	var word string
	if json.Unmarshal(encoded, &word) == nil && isBare(word) {
		return word
	}
	return string(encoded)
}

// isBare reports whether a word can go without quotes, since nothing could take it for another value.
func isBare(word string) bool {
	return word != "" && word == strings.TrimSpace(word) && !json.Valid([]byte(word))
}

func (s *site) offerGameForm(x *exchange) error {
	fields, _, err := x.readParts(math.MaxInt64) // the body has a limit
	if err != nil {
		return err
	}
	return x.leadTo("/organiser#next-round", s.OfferGame([]byte(fields.Get("file"))))
}

func (s *site) nextRoundForm(x *exchange) error {
	asked, err := s.nextRoundOf(x)
	if err := cmp.Or(s.checkFresh(x), err); err != nil {
		return err
	}
	plan := func() error {
		x.allowAnyTime()
		return s.PlanNext(x.r.Context(), asked, nil)
	}
	if phase, err := s.Phase(); err != nil {
		return err
	} else if !phase.Published() {
		return s.act(x, plan)
	}
	effects := []string{fmt.Sprintf("Round %d opens at once, with %s. Its games and rules cannot change once it is open.", s.Opening.Round+1, strings.Join(x.r.PostForm["game"], ", "))}
	for _, g := range asked.Games {
		if g.MatchesPerBot != 0 {
			effects = append(effects, fmt.Sprintf("In %s, matches_per_bot becomes %d.", g.Game, g.MatchesPerBot))
		}
		for _, changes := range []map[string]json.RawMessage{g.Rules, g.Limits} {
			for _, key := range slices.Sorted(maps.Keys(changes)) {
				effects = append(effects, fmt.Sprintf("In %s, %s becomes %s.", g.Game, key, changes[key]))
			}
		}
	}
	return s.actOnceSure(x, "Open the round", effects, plan)
}

// nextRoundOf reads the form. If it changes no game, the terms stay as they are, to the byte.
func (s *site) nextRoundOf(x *exchange) (api.NextRound, error) {
	form := x.r.PostForm
	asked := api.NextRound{After: s.Opening.Round, Later: form.Has("later")}
	if deadline, err := formDeadline(x); err != nil {
		return asked, err
	} else if !deadline.IsZero() {
		asked.Deadline = &deadline
	}
	next, err := s.Upcoming()
	if err != nil {
		return asked, err
	}
	if name := strings.TrimSpace(form.Get("name")); name != next.Name {
		asked.Name = name
	}
	edited := func(prefix string, settings []setting) map[string]json.RawMessage {
		values := map[string]json.RawMessage{}
		for _, was := range settings {
			if value := strings.TrimSpace(form.Get(prefix + was.Key)); value != "" && value != was.Value {
				if values[was.Key] = json.RawMessage(value); isBare(value) {
					values[was.Key], _ = json.Marshal(value) // a string always has an encoding
				}
			}
		}
		return values
	}
	changed, games := false, []api.GameChange{}
	offered, err := s.offeredGames(next)
	if err != nil {
		return asked, err
	}
	for _, g := range offered {
		chosen := slices.Contains(form["game"], g.Name)
		if changed = changed || chosen != g.Chosen; !chosen {
			continue
		}
		change := api.GameChange{Game: g.Name, Rules: edited(g.Name+".rules.", g.Rules), Limits: edited(g.Name+".limits.", g.Limits)}
		if matches := strings.TrimSpace(form.Get(g.Name + ".matches_per_bot")); matches != "" && matches != strconv.Itoa(g.MatchesPerBot) {
			if change.MatchesPerBot, err = number("number of matches", matches); err != nil {
				return asked, err
			}
		}
		changed = changed || change.MatchesPerBot != 0 || len(change.Rules)+len(change.Limits) > 0
		games = append(games, change)
	}
	if changed {
		asked.Games = games
	}
	return asked, nil
}
