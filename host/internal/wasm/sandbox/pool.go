package sandbox

import (
	"context"
	"slices"
)

// idleBudget is the RAM that a pool's idle instances may hold, beyond one match's worth.
const idleBudget = 256 << 20

// Pool keeps instances between matches. It belongs to one goroutine.
type Pool struct {
	ctx  context.Context
	idle map[*Image]*[]*Instance // oldest first

	idleBytes        int64
	idleCount        int
	inUse, mostInUse int
	releases         uint64
}

// NewPool returns a pool whose instances stop, even in mid-move, when ctx ends.
func NewPool(ctx context.Context) *Pool {
	return &Pool{ctx: ctx, idle: map[*Image]*[]*Instance{}}
}

// Acquire returns an instance in exactly the state that start-up left. The log may be nil.
func (p *Pool) Acquire(m *Image, random Random, log Log) (*Instance, error) {
	var in *Instance
	if idle := p.idle[m]; idle != nil && len(*idle) > 0 {
		in = p.take(idle, len(*idle)-1)
	} else {
		var err error
		if in, err = m.instantiate(p.ctx, nil); err != nil {
			return nil, err
		}
	}
	p.inUse++
	p.mostInUse = max(p.mostInUse, p.inUse)
	in.seat(random, log)
	return in, nil
}

// Release takes an instance back after its match.
func (p *Pool) Release(in *Instance) {
	p.inUse--
	if in.reset() != nil {
		in.close() // the next match gets a new one
		return
	}
	idle := p.idle[in.module]
	if idle == nil {
		idle = new([]*Instance)
		p.idle[in.module] = idle
	}
	p.releases++
	in.released = p.releases
	*idle = append(*idle, in)
	p.idleCount++
	p.idleBytes += in.footprint()
	// The last match's bots stay whatever their size: most of them play in the next.
	for p.idleBytes > idleBudget && p.idleCount > p.mostInUse {
		p.closeOldest()
	}
}

func (p *Pool) take(idle *[]*Instance, i int) *Instance {
	in := (*idle)[i]
	*idle = slices.Delete(*idle, i, i+1)
	p.idleCount--
	p.idleBytes -= in.footprint()
	return in
}

func (p *Pool) closeOldest() {
	var oldest *[]*Instance
	for m, idle := range p.idle {
		if len(*idle) == 0 {
			delete(p.idle, m)
		} else if oldest == nil || (*idle)[0].released < (*oldest)[0].released {
			oldest = idle
		}
	}
	p.take(oldest, 0).close()
}

// Close frees the idle instances. Release the others first.
func (p *Pool) Close() {
	for _, idle := range p.idle {
		for len(*idle) > 0 {
			p.take(idle, 0).close()
		}
	}
	clear(p.idle)
}
