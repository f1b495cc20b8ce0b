package gamecheck

import (
	"cmp"

	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play/match"
)

const drawnAtStart = "the referee draws from the clock or from random numbers in its start-up, which runs once, " +
	"so every match gets the same draws; use the match's dice, or seed the generator from them in each match"

// startUpDrawsNothing holds each match against that of a referee that started on another date, with other random numbers.
func (s *suite) startUpDrawsNothing() error {
	referee := plugin.RefereeOf(s.house.Rules)
	if referee == nil {
		return nil
	}
	other, err := referee.OtherStart(s.ctx)
	if other == nil {
		return err
	}
	defer other.Close()
	changed, settings := *s.house, *s.house.Division
	changed.Division, settings.Rules = &settings, plugin.Bind(settings.Rules, other)
	return s.eachSize(s.house, func(usual *sitting) error {
		restarted := s.sit(&changed, usual.seats)
		defer restarted.runner.Close()
		for number := range matchesPerCase {
			want, _ := usual.play(number, match.Watch{}) // another test reports its problems
			if got, _ := restarted.play(number, match.Watch{}); got != want {
				return cmp.Or(s.ctx.Err(), error(&problem{what: drawnAtStart}))
			}
		}
		return s.ctx.Err()
	})
}
