// Package training lets a learner outside Ludus hold a seat in many matches at once, against
// sandboxed opponents. Start with Env. Serve offers one as lines of JSON, and Client is the Python side of that.
package training

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

// MaxMatches bounds the matches that an Env plays at once.
const MaxMatches = 4096

// Env is a row of slots, in each of which one match follows another. All that happens follows
// from the seed, the number of slots and the learner's replies. It belongs to one goroutine.
type Env struct {
	ctx       context.Context
	opponents *play.Loaded
	seats     int
	jobs      int

	seed   string
	first  int // the number of the first slot's first match
	slots  []*slot
	cancel context.CancelFunc // ends the slots' matches
}

// Step is what has happened in one slot since the learner last moved there.
type Step struct {
	// Message is the learner's next one, as JSON. After Ended, it belongs to a new match.
	Message []byte
	Match   int
	Seat    int
	// Illegal is the reason, if the learner has been charged with a fault.
	Illegal string
	// Ended begins with the match of the learner's last move, if that is over. Any others never asked the learner.
	Ended []Ended
}

// Ended is a match that is over.
type Ended struct {
	Match  int       `json:"match"`
	Seat   int       `json:"seat"`  // the learner's
	Moves  int64     `json:"moves"` // the learner's
	Bots   []*string `json:"bots"`  // by seat, with nil for the learner
	Scores []float64 `json:"scores"`
	// Failure is set if the referee failed. The scores are then 0.
	Failure string `json:"failure,omitempty"`
}

// New returns an Env whose opponents are a loaded game's bots, and which has that game's seed until a Reset gives
// another. It steps on so many jobs, or with 0 on every core. Its matches stop when ctx ends.
func New(ctx context.Context, opponents *play.Loaded, jobs int) *Env {
	return &Env{
		ctx: ctx, opponents: opponents, seats: opponents.SeatsFor(len(opponents.Bots) + 1),
		jobs: cmp.Or(jobs, runtime.GOMAXPROCS(0)), seed: opponents.Seed, cancel: func() {},
	}
}

// RequestError is a learner's mistake, which has changed nothing.
type RequestError struct{ error }

func requestErrorf(format string, args ...any) error {
	return RequestError{fmt.Errorf(format, args...)}
}

// Reset abandons any matches, and begins so many new ones. Without a seed, it goes on to
// matches that have not been played. The steps are valid until the next call.
func (e *Env) Reset(matches int, seed *string) ([]*Step, error) {
	if matches < 1 || matches > MaxMatches {
		return nil, requestErrorf("the number of matches must be from 1 to %s, not %d", text.Count(MaxMatches), matches)
	}
	if seed != nil {
		if err := contest.CheckSeed(*seed); err != nil {
			return nil, requestErrorf("the seed %w", err)
		}
	}
	if e.opponents.CheckRoom(e.ctx, matches) != nil {
		return nil, requestErrorf("this machine has no room for these opponents in %s at once; ask for fewer", text.Plural(matches, "match", "matches"))
	}
	for _, s := range e.slots {
		e.first = max(e.first, s.Match+1)
	}
	if e.Close(); seed != nil {
		e.seed, e.first = *seed, 0
	}
	ctx, cancel := context.WithCancel(e.ctx)
	e.cancel = cancel
	for i := range matches {
		e.slots = append(e.slots, newSlot(ctx, e, e.first+i, matches))
	}
	return e.advance()
}

// Step gives each slot its reply, as JSON, and plays on until the learner is asked again.
func (e *Env) Step(replies []json.RawMessage) ([]*Step, error) {
	if len(e.slots) == 0 {
		return nil, requestErrorf("reset must come before step")
	} else if len(replies) != len(e.slots) {
		return nil, requestErrorf("a step takes one reply for each match: %d, not %d", len(e.slots), len(replies))
	}
	for i, s := range e.slots {
		s.reply = replies[i]
	}
	return e.advance()
}

func (e *Env) advance() ([]*Step, error) {
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1); i <= int64(len(e.slots)); i = taken.Add(1) {
			e.slots[i-1].advance()
		}
	}
	var others sync.WaitGroup
	for range min(e.jobs, len(e.slots)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()

	steps := make([]*Step, len(e.slots))
	for i, s := range e.slots {
		if s.err != nil {
			return nil, s.err
		}
		steps[i] = &s.Step
	}
	return steps, nil
}

// Close abandons the matches.
func (e *Env) Close() {
	e.cancel()
	for _, s := range e.slots {
		s.stop()
	}
	e.slots = nil
}
