package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// A check's work is counted in fuel, so that its report is the same on every machine.
const (
	mostMatches = 100
	// probeMoves is how many of its moves show whether a program understands a game.
	probeMoves = 12
	// workBudget may be passed by the work of an earlier match and one move of the bot, and by the house bots as they finish the match.
	workBudget = 250_000_000
	// workPerMove stands for the host's part of any seat's move.
	workPerMove = 1000
	// failedWork stands for a match whose referee failed, as it may have by using all its fuel.
	failedWork = workBudget / 4
	// bytesPerWork prices putting the bot's memory back after a match.
	bytesPerWork = 4
)

// MatchError says which match could not be finished: that of "ludus play --shuffle" with a seed.
type MatchError struct {
	Game, Seed string
	Err        error
}

func (e *MatchError) Error() string {
	return fmt.Sprintf("%s, the match with seed %s: %v", e.Game, e.Seed, e.Err)
}
func (e *MatchError) Unwrap() error { return e.Err }

// task is a session's input, and verdict its outcome.
type task struct {
	Options Options
	Profile bool
}

type verdict struct {
	Trial   Trial
	Samples []sandbox.Sample
	// Failure is that of the referee in the match with a Seed, which ends the check.
	Failure *game.Failure
	Seed    string
}

var sessionTask = play.NewTask("check", func(ctx context.Context, g *play.Loaded, t task, _ play.Notes[play.None]) (v verdict, err error) {
	v.Trial, err = (&session{game: g, options: t.Options, profile: t.Profile}).play(ctx)
	if failed, ok := errors.AsType[*MatchError](err); ok && errors.As(err, &v.Failure) {
		v.Seed, err = failed.Seed, nil
	} else if v.Trial.Profile != nil {
		v.Samples = v.Trial.Profile.Samples
	}
	return v, err
})

// try plays the first of a game's bots against the others.
func try(ctx context.Context, g *play.Loaded, options Options, profile bool) (Trial, error) {
	v, err := sessionTask.Do(ctx, g, task{options, profile})
	switch t := v.Trial; {
	case err != nil:
	case v.Failure != nil:
		err = &MatchError{g.Name(), v.Seed, v.Failure}
	case t.Game != g.Name() || t.Limits != g.Limits.For(g.Languages[0]) || (t.Profile != nil) != profile || min(t.Matches, t.Failed) < 0:
		err = play.Forged("it has made another check")
	case profile:
		t.Profile.Samples = v.Samples
	}
	return v.Trial, err
}

// session is the check of one game, under way.
type session struct {
	game    *play.Loaded // the bot, and then the house bots
	options Options
	profile bool

	result    Trial
	work      int64
	dearest   int64        // of the matches so far, to avoid starting one that would be cut short
	total     rank.Outcome // the bot's
	seats     int          // that it has held
	matchFuel int64        // the most in one of them
	memory    int64
	incidents incidents
	profiler  profiler
}

func (s *session) play(ctx context.Context) (Trial, error) {
	var runner *match.Runner
	alone := s.game.With(s.game.Bots[0])
	for tried := 0; tried < cmp.Or(s.options.Matches, mostMatches) && s.affords(s.dearest); tried++ {
		// Each match is that of "ludus play --shuffle" with a seed of its own, so that the author can watch it.
		seed := strconv.Itoa(tried + 1)
		seated, order, err := alone.SingleMatch(seed, true)
		if err != nil {
			return Trial{}, err
		}
		if runner == nil {
			runner = s.game.NewRunner(ctx, len(seated))
			defer runner.Close()
		}
		seat := slices.Index(order, 0)
		before := s.work
		s.incidents.beginMatch(seed, seat)
		outcomes, err := runner.Play(s.imagesOf(seated), s.diceOf(seed), s.watch(seat))
		if errors.As(err, new(*game.Failure)) && alone.SurvivesFailures {
			s.result.Failed++
			s.work += failedWork
			continue
		} else if err != nil {
			return Trial{}, &MatchError{alone.Name(), seed, err}
		} else if runner.Ruling != nil {
			s.countRuling(outcomes[seat], runner.Failure)
		}
		s.result.Matches, s.seats = s.result.Matches+1, s.seats+len(s.game.Info().SeatsOf(seat))
		s.total.Add(outcomes[seat])
		s.matchFuel = max(s.matchFuel, runner.MostFuel(seat))
		s.dearest = max(s.dearest, s.work-before)
	}
	var err error
	if !s.options.Probe {
		s.result.DrawsAtStart, err = s.drawsAtStart(ctx, runner)
	}
	return s.finish(), err
}

func (s *session) diceOf(seed string) dice.Source {
	source := s.game.With(s.game.Bots[0]).Plan(seed).Dice(0)
	source.Case = s.game.CaseOf(seed)
	return source
}

func (s *session) countRuling(own rank.Outcome, failure *game.Failure) {
	s.work += failedWork / 4 // the trial stays short, and long enough to tell a habit from bad luck
	if own.Faults.Referee == 0 {
		s.result.Failed++
		return
	}
	s.incidents.move = own.Moves // it has counted the moves of the ruling's own matches too
	s.incidents.add("referee", match.BlamedReason+": "+failure.Reason, nil)
}

func (s *session) affords(work int64) bool {
	if s.options.Probe {
		return s.total.Moves+s.incidents.move < probeMoves
	}
	return s.options.Matches > 0 || s.work+work <= workBudget
}

func (s *session) imagesOf(bots []contest.Bot) (images []*sandbox.Image) {
	for _, bot := range bots {
		images = append(images, s.game.Images[slices.IndexFunc(s.game.Bots, func(b contest.Bot) bool { return b.Identity() == bot.Identity() })])
	}
	return images
}

// workOf returns the work in one of the bot's own moves.
func (s *session) workOf(fuel int64) int64 {
	return int64(float64(fuel)/s.game.Limits.FuelFactor.Of(s.game.Languages[0])) + workPerMove
}

func (s *session) watch(own int) match.Watch {
	return match.Watch{
		Moved: func(seat int, fuel int64) (stay bool) {
			if seat != own {
				s.work += fuel + workPerMove
				return true
			}
			s.work += s.workOf(fuel)
			s.incidents.move++
			s.result.CutShort = !s.affords(-s.dearest) // a match may be somewhat dearer than those before it
			return !s.result.CutShort
		},
		Logged: func(seat int, line string) {
			if seat == own {
				s.incidents.log.add(line)
			}
		},
		Faulted: func(seat int, fault *sandbox.Fault) {
			if seat == own {
				s.incidents.add(fault.Kind.String(), fault.Reason, fault.Stack)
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
	t, limits := s.result, s.game.Limits.For(s.game.Languages[0])
	t.Language, t.Runtime = s.game.Languages[0], s.game.Runtimes[s.game.Languages[0]].SHA256
	t.Game, t.Version, t.Limits = s.game.Name(), s.game.Info().Version, limits
	t.SHA256 = s.game.Info().SHA256
	t.Moves, t.Faults = s.total.Moves, s.total.Faults
	t.Memory = newPeak(s.memory, limits.Memory)
	t.FuelAtStart = newPeak(s.game.Images[0].StartUp().Fuel, limits.FuelAtStart)
	t.FuelPerMove = Usage{float64(s.total.Fuel) / float64(max(t.Moves, 1)), newPeak(s.total.MaxFuel, limits.FuelPerMove)}
	t.FuelPerMatch = Usage{float64(s.total.Fuel) / float64(max(s.seats, 1)), newPeak(s.matchFuel, limits.FuelPerMatch)}
	t.MoveTime = s.game.Pace(t.Language).Tell(limits.FuelPerMove)
	t.Disqualified = limits.Disqualifies(t.Faults, t.Matches)
	t.Incidents = append([]Incident{}, s.incidents.found...)
	if s.profile {
		t.Profile = s.profiler.profile()
	}
	return t
}
