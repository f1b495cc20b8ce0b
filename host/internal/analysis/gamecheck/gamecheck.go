// Package gamecheck is the suite that every game must pass, built in or an
// organiser's own. Start with Run; mischief.go has the replies that it tries.
package gamecheck

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
)

// Format is the version of a report's JSON.
const Format = 1

// Report is what the suite found. It holds no time, path or machine detail.
type Report struct {
	Format  int    `json:"format"`
	Prices  int    `json:"prices"`
	Game    string `json:"game"`
	Version int    `json:"version"`
	SHA256  string `json:"game_sha256,omitempty"`
	Passed  bool   `json:"passed"`
	Tests   []Test `json:"tests"`
	// Seats and RefereeFuel are left out if the house bots cannot play, and the second for a built-in game.
	Seats       []audit.Seat `json:"seats,omitempty"`
	Sides       bool         `json:"sides,omitempty"` // Seats has those
	SeatMatches int          `json:"seat_matches,omitempty"`
	RefereeFuel *Fuel        `json:"referee_fuel,omitempty"`
}

// Test is one property of a game.
type Test struct {
	Name    string `json:"name"`
	Matches int    `json:"matches"`
	// Problem is empty if it holds. Otherwise it is the first case that broke it, and Failure any traceback.
	Problem string        `json:"problem,omitempty"`
	Failure *game.Failure `json:"failure,omitempty"`
}

// Fuel is what a referee used. Mean and Max are for a match between house bots, and the rest are the most in any test.
type Fuel struct {
	Mean float64 `json:"mean"`
	Max  int64   `json:"max"`
	// WorstStep is between two asks, which is what Limit is for.
	WorstStep   int64 `json:"worst_step"`
	Limit       int64 `json:"limit"`
	Memory      int64 `json:"memory"`
	MemoryLimit int64 `json:"memory_limit"`
	Asks        int64 `json:"asks"`
}

// problem is a broken property. Any other error is the machine's trouble.
type problem struct {
	what    string
	failure *game.Failure
}

func (p *problem) Error() string { return p.what }

// matchesPerCase is how often each size of match is played with one kind of reply.
const matchesPerCase = 6

// Run tests a game under its rules and limits, with its house bots.
func Run(ctx context.Context, loader *play.Loader, g *contest.Division) (*Report, error) {
	house, err := loader.Load(ctx, g.With(contest.HouseBots(g)...), contest.DefaultSeed)
	if err != nil {
		return nil, err
	}
	defer house.Close()
	s := &suite{ctx: ctx, loader: loader, house: house}
	report := &Report{Format: Format, Prices: g.Prices, Game: g.Name(), Version: g.Info().Version, SHA256: g.Info().SHA256, Passed: true}
	for i, test := range []struct {
		name string
		run  func() error
	}{
		{"house bots play without faults", s.houseBotsPlay},
		{"a seed repeats", func() error { return s.playsAlike("after other matches", false) }},
		{"recording changes nothing", func() error { return s.playsAlike("when it is recorded", true) }},
		{"no dice are thrown in start-up", s.startUpDrawsNothing},
		{"absent replies do no harm", func() error { return s.withstands(absent) }},
		{"garbage replies do no harm", func() error { return s.withstands(garbage) }},
		{"random replies do no harm", func() error { return s.withstands(random) }},
		{"the longest and oddest replies do no harm", s.withstandsOddReplies},
		{"each setting works at its extremes", s.extremes},
		{"the longest matches end", s.longest},
	} {
		s.matches = 0
		err := test.run()
		result := Test{Name: test.name, Matches: s.matches}
		if found, ok := errors.AsType[*problem](err); ok {
			result.Problem, result.Failure, report.Passed = found.what, found.failure, false
		} else if err != nil {
			return nil, err
		}
		if report.Tests = append(report.Tests, result); i > 0 {
			continue
		} else if result.Failure != nil {
			return report, nil // the rest would only say the same
		} else if own := g.Plugin(); own != nil {
			limits := own.Spec(false).Limits
			report.RefereeFuel = &Fuel{Mean: float64(s.fuel) / float64(s.matches), Max: s.most.Fuel, Limit: limits.FuelPerMove, MemoryLimit: limits.Memory}
		}
	}
	if used := report.RefereeFuel; used != nil {
		used.WorstStep, used.Memory, used.Asks = s.most.WorstStep, s.most.Memory, s.most.Asks
	}
	return report, s.valueSeats(report)
}

// HouseBotsPlay returns why not, if a house bot is refused or has a fault in a match against itself.
// Without cases, it only loads those of a game that needs some.
func HouseBotsPlay(ctx context.Context, loader *play.Loader, g *contest.Division) error {
	house, err := loader.Load(ctx, g.With(contest.HouseBots(g)...), contest.DefaultSeed)
	if err != nil {
		return err
	}
	defer house.Close()
	t := (&suite{ctx: ctx, loader: loader, house: house}).sit(house, house.SeatsFor(2))
	defer t.runner.Close()
	t.alone = true
	for number := range house.Bots {
		_, err := t.play(number, match.Watch{})
		if found, ok := errors.AsType[*problem](err); ok && found.failure != nil && !plugin.LacksCase(found.failure) {
			return fmt.Errorf("%w: %w", found, found.failure)
		} else if err != nil && (!ok || found.failure == nil) {
			return err
		}
	}
	return nil
}

// valueSeats plays enough of a contest between the house bots to show an unfair seat.
func (s *suite) valueSeats(report *Report) (err error) {
	const fewestBlocks, enoughMatches = 10, 200
	g := s.house.With(s.house.Bots...)
	if g.IsSolo() {
		return nil
	} else if g.Plugin() != nil {
		g.ChosenSeats = s.contestSeats()
	}
	g.MatchesPerBot = max(fewestBlocks, enoughMatches/len(g.Bots)) * g.Seats()
	short, err := s.loader.Load(s.ctx, g, contest.DefaultSeed)
	if err != nil {
		return err
	}
	defer short.Close()
	report.Sides = g.Info().Sides != nil
	report.Seats, report.SeatMatches, err = audit.ValueSeats(s.ctx, short, audit.Options{})
	if failed, ok := errors.AsType[*play.FailedError](err); ok {
		report.Tests = append(report.Tests, Test{
			Name: "a contest between house bots ends", Matches: failed.Match + 1,
			Problem: fmt.Sprintf("match %d, between %s", failed.Match, strings.Join(failed.Seated, ", ")), Failure: failed.Failure,
		})
		report.Passed, err = false, nil
	}
	return err
}
