package gamecheck

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/play/match"
)

// setting is a value for one of a game's rules.
type setting struct {
	name  string
	value json.RawMessage
}

// extremes plays a match with each choice of a setting, and at each end of a range that the manifest states.
// It notes which make a match longer.
func (s *suite) extremes() error {
	usual, err := s.playUnder(1, false)
	for _, rule := range s.house.Info().Rules {
		longest, lengthens := usual, setting{}
		for _, value := range extremesOf(rule) {
			spelt, _ := json.Marshal(value)
			asks, failed := s.playUnder(1, false, setting{rule.Name, spelt})
			if err = cmp.Or(err, failed); err != nil {
				return err
			} else if asks > longest {
				longest, lengthens = asks, setting{rule.Name, spelt}
			}
		}
		if longest > usual {
			s.lengthening = append(s.lengthening, lengthens)
		}
	}
	return err
}

func extremesOf(rule manifest.Rule) []any {
	const unbounded = 1e15
	if _, isFlag := rule.Default.(bool); isFlag {
		return []any{false, true}
	} else if len(rule.Choices) > 0 {
		return rule.Choices
	}
	return slices.DeleteFunc([]any{rule.Least, rule.Most}, func(bound any) bool { return math.Abs(bound.(float64)) > unbounded })
}

// longest has each house bot play itself, since equals last longest: under the contest's settings, and with all that make a match longer.
func (s *suite) longest() error {
	_, err := s.playUnder(len(s.house.Bots), true)
	if err == nil && len(s.lengthening) > 0 {
		_, err = s.playUnder(len(s.house.Bots), true, s.lengthening...)
	}
	return err
}

// playUnder plays some of the largest matches with some settings changed, and returns the asks of the last.
func (s *suite) playUnder(matches int, alone bool, changes ...setting) (asks int64, _ error) {
	g := s.house.With(s.house.Bots...)
	g.Rules = g.DefaultRules()
	keys, fields := game.Settings(g.Rules)
	chosen, _ := json.Marshal(s.house.Rules)
	unfit := json.Unmarshal(chosen, g.Rules)
	var told string
	for _, change := range changes {
		unfit = cmp.Or(unfit, json.Unmarshal(change.value, fields[slices.Index(keys, change.name)]))
		told += fmt.Sprintf("with %s = %s, ", change.name, change.value)
	}
	if unfit != nil || g.Rules.Validate() != nil {
		return 0, nil //nolint:nilerr // a built-in game's settings may bound each other
	}
	loaded, err := s.loader.Load(s.ctx, g, contest.DefaultSeed)
	if err != nil {
		return 0, err
	}
	defer loaded.Close()
	t := s.sit(loaded, s.contestSeats())
	defer t.runner.Close()
	t.faultsAllowed, t.alone = true, alone // a house bot may well run out of fuel in so long a match
	for number := 0; number < matches && err == nil; number++ {
		_, err = t.play(number, match.Watch{})
	}
	if found, ok := errors.AsType[*problem](err); ok {
		found.what = told + found.what
	}
	return t.referee.used.Asks, err
}
