package training

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/play/match"
	"ludus/host/internal/wasm/sandbox"
)

// mostUnasked matches in a row may end without a message to the learner.
const mostUnasked = 1000

// slot plays matches in a coroutine, which pauses whenever the referee asks the learner.
type slot struct {
	Step
	env   *Env
	place int   // of the learner in the lineup
	moves int64 // of the learner, in this match
	reply []byte
	err   error // why the coroutine ended

	resume func() (struct{}, bool)
	pause  func(struct{}) bool
	stop   func()

	stream dice.Stream
	order  []int // a shuffle of the opponents
	lineup []*sandbox.Image
}

// newSlot returns a slot that plays the match numbered first, and every stride-th after it.
func newSlot(ctx context.Context, e *Env, first, stride int) *slot {
	s := &slot{env: e, order: make([]int, len(e.opponents.Bots)), lineup: make([]*sandbox.Image, e.seats)}
	s.resume, s.stop = iter.Pull(func(pause func(struct{}) bool) {
		runner := e.opponents.NewRunner(ctx, e.seats)
		defer runner.Close()
		watch := match.Watch{Faulted: s.faulted}
		for s.pause, s.Match = pause, first; s.err == nil; s.Match += stride {
			s.err = s.play(runner, watch)
		}
	})
	return s
}

func (s *slot) advance() {
	s.Illegal, s.Ended = "", s.Ended[:0]
	s.resume()
}

func (s *slot) play(runner *match.Runner, watch match.Watch) error {
	g := s.env.opponents
	source := dice.Source{Seed: s.env.seed, Game: g.Name(), Scope: dice.Match, Number: s.Match, Case: s.Match}
	ended := Ended{Match: s.Match, Bots: s.drawSeats(source), Scores: make([]float64, len(s.lineup))}
	ended.Seat = s.place
	for _, seat := range g.Info().SeatsOf(s.place) {
		runner.Invite(seat, learner{s, seat})
		defer runner.Invite(seat, nil)
	}

	outcomes, err := runner.Play(s.lineup, source, watch)
	if failure, failed := errors.AsType[*game.Failure](err); failed {
		ended.Failure = failure.Error()
	} else if err != nil {
		return fmt.Errorf("%s, match %d: %w", g.Name(), s.Match, err)
	}
	for seat, outcome := range outcomes {
		ended.Scores[seat] = outcome.Score
	}
	ended.Moves, s.moves = s.moves, 0
	if s.Ended = append(s.Ended, ended); len(s.Ended) <= mostUnasked {
		return nil
	} else if ended.Failure != "" {
		return fmt.Errorf("%s, match %d: %w", g.Name(), s.Match, err)
	}
	return fmt.Errorf("%s asked the learner nothing in %d matches in a row", g.Name(), mostUnasked)
}

// drawSeats gives the learner any seat, and the others to different opponents as long as there are some.
func (s *slot) drawSeats(source dice.Source) (names []*string) {
	g := s.env.opponents
	s.stream.Reset(source, "lineup", 0)
	s.place = s.stream.IntN(len(s.lineup))
	s.stream.Permute(s.order)
	names = make([]*string, len(s.lineup))
	for i := 1; i < len(s.lineup); i++ {
		seat, bot := (s.place+i)%len(s.lineup), s.order[(i-1)%len(s.order)]
		s.lineup[seat], names[seat] = g.Images[bot], &g.Bots[bot].Name
	}
	s.lineup[s.place] = nil
	return names
}

var faultAbandoned = &sandbox.Fault{Kind: sandbox.FaultCancelled, Reason: "abandoned"}

// learner is the match.Guest in one of the learner's seats.
type learner struct {
	*slot
	seat int
}

func (s learner) Move(message []byte) ([]byte, *sandbox.Fault) {
	s.moves, s.Seat = s.moves+1, s.seat
	if s.Message = message; !s.pause(struct{}{}) {
		return nil, faultAbandoned
	}
	return s.reply, nil
}

func (s *slot) faulted(seat int, fault *sandbox.Fault) {
	if seat == s.place {
		s.Illegal = fault.Reason
	}
}
