package sandbox

import (
	"context"
	"sync/atomic"
)

// Pool seats bots for one goroutine. Between matches an instance belongs to its
// image, and to the process's budget. A pool only remembers those that it used last.
type Pool struct {
	ctx    context.Context
	used   map[*Image]*[]*Instance
	closed atomic.Bool

	match, largestMatch int64 // bytes: of the instances released since the last was acquired, and the most
}

// lease is what pools and the budget keep about an instance. Whoever clears the
// idle flag owns the instance. So a pool takes its own back with no lock, and the budget can take any away.
type lease struct {
	idle     atomic.Bool
	released atomic.Uint64        // when, by the budget's age
	pool     atomic.Pointer[Pool] // the last to seat it
	shelf    *[]*Instance         // where that pool remembers it

	// These change only under the budget's lock.
	counted   usage
	sheddable int64
	place     int // among the budget's instances
}

// claim makes an idle instance the caller's, and reports whether it was idle.
func (l *lease) claim() bool { return l.idle.CompareAndSwap(true, false) }

// NewPool returns a pool whose instances stop, even in mid-move, when ctx ends.
func NewPool(ctx context.Context) *Pool {
	return &Pool{ctx: ctx, used: map[*Image]*[]*Instance{}}
}

// Acquire returns an instance in exactly the state that start-up left. The log may be nil.
func (p *Pool) Acquire(m *Image, random Random, log Log) (*Instance, error) {
	used := p.used[m]
	if used == nil {
		used = new([]*Instance)
		p.used[m] = used
	}
	in, err := p.take(m, used)
	if err != nil {
		return nil, err
	}
	if m.patch != nil {
		if err := in.borrowMemory(); err != nil {
			process.close(in)
			return nil, err
		}
	}
	if in.pool.Load() != p {
		in.pool.Store(p)
		in.ctx, in.shelf = p.ctx, used
	}
	p.match = 0
	in.seat(random, log)
	return in, nil
}

func (p *Pool) take(m *Image, used *[]*Instance) (*Instance, error) {
	for last := len(*used) - 1; last >= 0; last-- {
		in := (*used)[last]
		*used = (*used)[:last]
		if in.claim() {
			return in, nil
		}
	}
	if in := process.borrow(m, p); in != nil {
		return in, nil
	}
	in, err := m.instantiate(p.ctx)
	if err == nil {
		process.add(in)
	}
	return in, err
}

// Release takes an instance back after its match.
func (p *Pool) Release(in *Instance) {
	if in.reset() != nil {
		process.close(in) // the next match gets a new one
		return
	}
	bytes := in.footprint()
	if p.match += bytes; p.match > p.largestMatch || bytes != in.counted.bytes {
		more := max(0, p.match-p.largestMatch)
		p.largestMatch += more
		process.grow(in, more)
	}
	*in.shelf = append(*in.shelf, in)
	if age := process.age.Load(); in.released.Load() != age {
		in.released.Store(age)
	}
	in.idle.Store(true)
}

// Close leaves the pool's instances to other pools. Release them all first.
func (p *Pool) Close() {
	p.closed.Store(true)
	process.forgetMatch(p.largestMatch)
	p.largestMatch = 0
	clear(p.used)
}
