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

// table plays matches in a coroutine, which pauses whenever the referee asks the learner.
type table struct {
	Step
	env   *Env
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

// newTable returns a table that plays the match numbered first, and every stride-th after it.
func newTable(ctx context.Context, e *Env, first, stride int) *table {
	t := &table{env: e, order: make([]int, len(e.opponents.Bots)), lineup: make([]*sandbox.Image, e.seats)}
	t.resume, t.stop = iter.Pull(func(pause func(struct{}) bool) {
		runner := match.NewRunner(ctx, e.opponents.Info().Manifest, e.opponents.Rules.NewReferee(e.seats), e.seats)
		defer runner.Close()
		watch := match.Watch{Faulted: t.faulted}
		for t.pause, t.Match = pause, first; t.err == nil; t.Match += stride {
			t.err = t.play(runner, watch)
		}
	})
	return t
}

func (t *table) advance() {
	t.Illegal, t.Ended = "", t.Ended[:0]
	t.resume()
}

func (t *table) play(runner *match.Runner, watch match.Watch) error {
	g := t.env.opponents
	source := dice.Source{Seed: t.env.seed, Game: g.Schedule.Game, Scope: dice.Match, Number: t.Match}
	ended := Ended{Match: t.Match, Bots: t.drawSeats(source), Scores: make([]float64, len(t.lineup))}
	ended.Seat = t.Seat
	runner.Invite(t.Seat, t)
	defer runner.Invite(t.Seat, nil)

	outcomes, err := runner.Play(t.lineup, source, watch)
	if failure, failed := errors.AsType[*game.Failure](err); failed {
		ended.Failure = failure.Error()
	} else if err != nil {
		return fmt.Errorf("%s, match %d: %w", g.Name(), t.Match, err)
	}
	for seat, outcome := range outcomes {
		ended.Scores[seat] = outcome.Score
	}
	ended.Moves, t.moves = t.moves, 0
	if t.Ended = append(t.Ended, ended); len(t.Ended) <= mostUnasked {
		return nil
	} else if ended.Failure != "" {
		return fmt.Errorf("%s, match %d: %w", g.Name(), t.Match, err)
	}
	return fmt.Errorf("%s asked the learner nothing in %d matches in a row", g.Name(), mostUnasked)
}

// drawSeats gives the learner any seat, and the others to different opponents as long as there are some.
func (t *table) drawSeats(source dice.Source) (names []*string) {
	g := t.env.opponents
	t.stream.Reset(source, "lineup", 0)
	t.Seat = t.stream.IntN(len(t.lineup))
	t.stream.Permute(t.order)
	names = make([]*string, len(t.lineup))
	for i := 1; i < len(t.lineup); i++ {
		seat, bot := (t.Seat+i)%len(t.lineup), t.order[(i-1)%len(t.order)]
		t.lineup[seat], names[seat] = g.Images[bot], &g.Bots[bot].Name
	}
	t.lineup[t.Seat] = nil
	return names
}

var faultAbandoned = &sandbox.Fault{Kind: sandbox.FaultCancelled, Reason: "abandoned"}

// Move makes the table the match.Guest that stands for the learner.
func (t *table) Move(message []byte) ([]byte, *sandbox.Fault) {
	t.moves++
	if t.Message = message; !t.pause(struct{}{}) {
		return nil, faultAbandoned
	}
	return t.reply, nil
}

func (t *table) faulted(seat int, fault *sandbox.Fault) {
	if seat == t.Seat {
		t.Illegal = fault.Reason
	}
}
