// Package gate shares costly work among strangers: a Gate bounds how much goes on at once, and an Allowance how often.
package gate

import (
	"context"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/server/denial"
)

const (
	// WaitingPerSlot is how many may usually queue for each slot.
	WaitingPerSlot = 8
	// slice is how long work that calls Yield goes on before others may have a turn.
	slice = 200 * time.Millisecond
	// stageLength is how long such work keeps its place ahead of later arrivals. With equal turns
	// for all, a crowd's work would all end together, and as late as the last.
	stageLength = 3 * time.Second
	// overrun is how long it may keep a slot without calling Yield, as in a bot's endless start-up.
	overrun = time.Second
)

// Limit is how many requests may work at once, and how many more may wait.
type Limit struct{ AtOnce, Waiting int }

// Gate is a fair queue for some slots. A free one goes first to a request that has not rested, then
// to one that has worked for less long, and then to the earliest. So slow work delays its own caller.
type Gate struct {
	Work string // in the plural: "uploads"
	// Each holds for one caller. Requests past its AtOnce wait for the caller's own, and take no place under All.
	All, Each Limit
	// Overruns is how many requests may work on without a slot, having kept theirs for too long.
	Overruns int

	mu     sync.Mutex
	passes []*Pass // in order of arrival
}

// Pass is one request's claim on a Gate. One goroutine uses it.
type Pass struct {
	gate            *Gate
	caller          string
	outside, rested bool // outside: it waits for its caller's earlier requests
	worked          time.Duration

	granted chan struct{} // nil unless it is waiting
	since   time.Time     // zero unless it is working
	overran bool
}

// Enter waits for a slot, or returns a denial at once if the queue is full. A free slot is taken even if ctx has ended.
func (g *Gate) Enter(ctx context.Context, caller string) (*Pass, error) {
	p, err := g.Join(caller)
	if err != nil {
		return nil, err
	}
	return p, p.wait(ctx)
}

// IsEmpty reports whether every request has left.
func (g *Gate) IsEmpty() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.passes) == 0
}

// Load counts the requests that are at work, and those that wait.
func (g *Gate) Load() (working, waiting int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	working = int64(g.count(func(p *Pass) bool { return !p.since.IsZero() }))
	return working, int64(len(g.passes)) - working
}

// Join is Enter without the wait, which the first Yield makes.
func (g *Gate) Join(caller string) (*Pass, error) {
	p := &Pass{gate: g, caller: caller}
	const usualWait = 5 * time.Second
	g.mu.Lock()
	defer g.mu.Unlock()
	own := g.count(func(other *Pass) bool { return other.caller == p.caller })
	switch p.outside = own >= g.Each.AtOnce; {
	case own >= g.Each.AtOnce+g.Each.Waiting:
		return nil, denial.New(denial.OverLimit, "too many %s are waiting for your address", g.Work).After(time.Second)
	case !p.outside && g.count(func(other *Pass) bool { return !other.outside }) >= g.All.AtOnce+g.All.Waiting:
		return nil, denial.New(denial.OverLimit, "the server is busy with other %s", g.Work).After(usualWait)
	}
	g.passes = append(g.passes, p)
	return p, nil
}

func (g *Gate) count(holds func(*Pass) bool) (n int) {
	for _, p := range g.passes {
		if holds(p) {
			n++
		}
	}
	return n
}

// wait gives up any slot, and returns when the request has one again. After an error it has left.
func (p *Pass) wait(ctx context.Context) error {
	granted := make(chan struct{})
	p.release(func() { p.granted = granted })
	select {
	case <-granted:
		return nil
	default:
	}
	select {
	case <-granted:
		return nil
	case <-ctx.Done():
		p.Leave()
		return ctx.Err()
	}
}

// Yield lets others go first if the request has had its slice, or has rested.
func (p *Pass) Yield(ctx context.Context) error {
	if time.Since(p.since) < slice {
		return nil
	} else if err := ctx.Err(); err != nil {
		return err
	}
	return p.wait(ctx)
}

// Rest gives up the slot until the next Yield. The request has had something to show, so those that have not go first.
func (p *Pass) Rest() { p.release(func() { p.rested = true }) }

// Leave ends the request. Its caller's next one joins the end of the queue.
func (p *Pass) Leave() {
	g := p.gate
	p.release(func() {
		wasInside := !p.outside && slices.Contains(g.passes, p)
		g.passes = slices.DeleteFunc(g.passes, func(other *Pass) bool { return other == p })
		if i := slices.IndexFunc(g.passes, func(other *Pass) bool { return other.outside && other.caller == p.caller }); wasInside && i >= 0 {
			next := g.passes[i]
			next.outside, g.passes = false, append(slices.Delete(g.passes, i, i+1), next)
		}
	})
}

// release gives up any slot, makes a change, and hands out the slots that are then free.
func (p *Pass) release(change func()) {
	p.gate.mu.Lock()
	defer p.gate.mu.Unlock()
	if !p.since.IsZero() {
		p.worked += time.Since(p.since)
	}
	p.since, p.overran = time.Time{}, false
	change()
	p.gate.grant()
}

// order says who goes first: the request with the least.
func (p *Pass) order() []int {
	rested, stage := 0, 0
	if p.rested {
		rested = 1
	}
	if p.worked >= slice {
		stage = 1 + int(p.worked/stageLength)
	}
	return []int{rested, stage}
}

func (g *Gate) grant() {
	for _, p := range g.passes {
		if !p.since.IsZero() && time.Since(p.since) >= overrun && g.count(func(p *Pass) bool { return p.overran }) < g.Overruns {
			p.overran = true
		}
	}
	waiting := slices.DeleteFunc(slices.Clone(g.passes), func(p *Pass) bool { return p.granted == nil || p.outside })
	slices.SortStableFunc(waiting, func(a, b *Pass) int { return slices.Compare(a.order(), b.order()) })
	free := g.All.AtOnce - g.count(func(p *Pass) bool { return !p.since.IsZero() && !p.overran })
	for _, p := range waiting[:min(free, len(waiting))] {
		p.since = time.Now()
		close(p.granted)
		if p.granted = nil; g.Overruns > 0 {
			time.AfterFunc(overrun, func() {
				g.mu.Lock()
				defer g.mu.Unlock()
				g.grant()
			})
		}
	}
}
