package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// A trial's work is counted in fuel, so that its report is the same on every machine.
const (
	mostMatches = 100
	// workBudget may be passed by one move of the bot, and by the house bots as they finish the match.
	workBudget = 250_000_000
	// workPerMove stands for the host's part of any seat's move.
	workPerMove = 1000
	// bytesPerWork prices putting the bot's memory back after a match.
	bytesPerWork = 4
)

// session is one game's trial, under way.
type session struct {
	loader   *play.Loader
	division *contest.Division
	bot      contest.Bot
	module   *sandbox.Image
	options  Options

	result    Trial
	work      int64
	total     match.Outcome // the bot's
	matchFuel int64         // the most in one match
	memory    int64
	incidents incidents
	profiler  profiler
}

func newSession(loader *play.Loader, d *contest.Division, bot contest.Bot, module *sandbox.Image, options Options) *session {
	return &session{
		loader: loader, division: d, bot: bot, module: module, options: options,
		result: Trial{Game: d.Name(), Version: d.Game.Info().Version, Limits: d.Limits},
	}
}

func (s *session) play(ctx context.Context) (Trial, error) {
	var runner *match.Runner
	var dearest int64 // of the matches so far, to avoid starting one that would be cut short
	for s.result.Matches < cmp.Or(s.options.Matches, mostMatches) && s.affords(dearest) {
		seed := seedOf(s.result.Matches)
		d, modules, seat, err := s.fillSeats(ctx, seed)
		if err != nil {
			return Trial{}, err
		}
		if runner == nil {
			runner = match.NewRunner(ctx, d.Rules, len(modules))
			defer runner.Close()
		}
		before := s.work
		s.incidents.beginMatch(seed, seat)
		outcomes, err := runner.Play(modules, d.Plan(seed).Dice(0), s.watch(seat))
		if err != nil {
			return Trial{}, fmt.Errorf("%s, trial match %s: %w", d.Name(), seed, err)
		}
		s.result.Matches++
		s.total.Add(outcomes[seat])
		s.matchFuel = max(s.matchFuel, outcomes[seat].Fuel)
		dearest = max(dearest, s.work-before)
	}
	return s.finish(), nil
}

// seedOf gives each match a seed of its own, since "ludus play" plays only a seed's first match.
func seedOf(match int) string { return strconv.Itoa(match + 1) }

func (s *session) affords(work int64) bool { return s.options.Matches > 0 || s.work+work <= workBudget }

// fillSeats seats the bot as "ludus play --shuffle" does, so that its author can watch any trial match.
func (s *session) fillSeats(ctx context.Context, seed string) (d *contest.Division, modules []*sandbox.Image, seat int, err error) {
	d = s.division.Clone()
	d.Bots = []contest.Bot{s.bot}
	lineup, err := d.FillSeats(seed, true)
	if err != nil {
		return nil, nil, 0, err
	}
	for _, index := range lineup {
		module, err := s.loader.Load(ctx, d, d.Bots[index])
		if err != nil {
			return nil, nil, 0, fmt.Errorf("%s: %w", d.Bots[index].Label(), err)
		}
		modules = append(modules, module)
	}
	return d, modules, slices.Index(lineup, 0), nil
}

func (s *session) watch(own int) match.Watch {
	return match.Watch{
		Moved: func(seat int, fuel int64) (stay bool) {
			s.work += fuel + workPerMove
			if seat != own {
				return true
			}
			s.incidents.move++
			s.result.CutShort = !s.affords(0)
			return !s.result.CutShort
		},
		Logged: func(seat int, line string) {
			if seat == own {
				s.incidents.log.add(line)
			}
		},
		Faulted: func(seat int, fault *sandbox.Fault) {
			if seat == own {
				s.incidents.add(fault)
				// A crash spares the bot its moves anyway.
				s.result.CutShort = s.result.CutShort && fault.Kind == sandbox.FaultIllegal
			}
		},
		Ended: func(seat int, instance *sandbox.Instance) {
			if seat == own {
				s.memory = max(s.memory, instance.MemorySize())
				s.work += instance.MemorySize() / bytesPerWork
				s.profiler.add(instance.Profile())
			}
		},
	}
}

func (s *session) finish() Trial {
	t, limits := s.result, s.division.Limits
	t.Moves, t.Faults = s.total.Moves, s.total.Faults
	t.Memory = newPeak(s.memory, limits.Memory)
	t.FuelAtStart = newPeak(s.module.StartUp().Fuel, limits.FuelAtStart)
	t.FuelPerMove = Usage{float64(s.total.Fuel) / float64(max(t.Moves, 1)), newPeak(s.total.MaxFuel, limits.FuelPerMove)}
	t.FuelPerMatch = Usage{float64(s.total.Fuel) / float64(t.Matches), newPeak(s.matchFuel, limits.FuelPerMatch)}
	t.Disqualified = limits.Disqualifies(t.Faults, t.Matches)
	t.Incidents = append([]Incident{}, s.incidents.found...)
	if s.loader.Profile {
		t.Profile = s.profiler.profile()
	}
	return t
}
