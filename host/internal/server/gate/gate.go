// Package gate shares costly work among strangers: how much goes on at once, and how often.
package gate

import (
	"context"
	"sync"
	"time"

	"ludus/host/internal/server/denial"
)

// WaitingPerSlot is how many may queue for each slot of a Gate.
const WaitingPerSlot = 8

// Gate lets a few callers work at once, and a few more wait their turn.
type Gate struct {
	work  string // "uploads"
	slots chan struct{}

	mu      sync.Mutex
	present int // working or waiting
}

// New returns a gate with some slots. work names, in the plural, what goes through it.
func New(work string, slots int) *Gate {
	return &Gate{work: work, slots: make(chan struct{}, slots)}
}

// Enter waits for a slot, or returns a denial at once if the queue is full.
func (g *Gate) Enter(ctx context.Context) (leave func(), err error) {
	if !g.count(+1) {
		const usualWait = 5 * time.Second
		return nil, denial.New(denial.OverLimit, "the server is busy with other %s", g.work).After(usualWait)
	}
	select {
	case g.slots <- struct{}{}:
		return func() {
			<-g.slots
			g.count(-1)
		}, nil
	case <-ctx.Done():
		g.count(-1)
		return nil, ctx.Err()
	}
}

func (g *Gate) count(change int) (fits bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if fits = g.present+change <= cap(g.slots)*(1+WaitingPerSlot); fits {
		g.present += change
	}
	return fits
}

// Turns lets each caller do one thing at a time, so that none can fill a Gate. The zero value is ready.
type Turns struct{ taken sync.Map }

// Take starts a caller's turn, unless one is under way.
func (t *Turns) Take(caller string) (end func(), ok bool) {
	_, busy := t.taken.LoadOrStore(caller, nil)
	return func() { t.taken.Delete(caller) }, !busy
}
