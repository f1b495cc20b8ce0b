package gate

import (
	"context"
	"sync"
	"time"

	"ludus/host/internal/server/denial"
)

// Shares keeps any one caller to a few of a Gate's slots. Its other requests wait outside, and take no place in the gate's queue.
type Shares struct {
	gate           *Gate
	slots, waiting int // for each caller

	mu      sync.Mutex
	callers map[string]*share // that are working or waiting
}

type share struct {
	slots   chan struct{}
	present int
}

// Shared returns the gate with each caller held to some of its slots, and to some more requests that wait for those.
func (g *Gate) Shared(slots, waiting int) *Shares {
	return &Shares{gate: g, slots: slots, waiting: waiting, callers: map[string]*share{}}
}

// Enter waits for one of the caller's slots and then for the gate. It returns a denial at once if either queue is full.
func (s *Shares) Enter(ctx context.Context, caller string) (leave func(), err error) {
	own := s.count(caller, +1)
	if own == nil {
		return nil, denial.New(denial.OverLimit, "too many %s are waiting for your address", s.gate.work).After(time.Second)
	}
	select {
	case own.slots <- struct{}{}:
	case <-ctx.Done():
		s.count(caller, -1)
		return nil, ctx.Err()
	}
	release := func() {
		<-own.slots
		s.count(caller, -1)
	}
	leaveGate, err := s.gate.Enter(ctx)
	if err != nil {
		release()
		return nil, err
	}
	return func() {
		leaveGate()
		release()
	}, nil
}

// count returns nil if the caller has no room.
func (s *Shares) count(caller string, change int) *share {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.callers[caller]
	if own == nil {
		own = &share{slots: make(chan struct{}, s.slots)}
		s.callers[caller] = own
	}
	if own.present+change > s.slots+s.waiting {
		return nil
	}
	if own.present += change; own.present == 0 {
		delete(s.callers, caller)
	}
	return own
}
