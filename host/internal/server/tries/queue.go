package tries

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// slice is how long a try plays before it lets others have a turn.
	slice = 200 * time.Millisecond
	// stageLength is how long a try keeps its place ahead of later ones. With equal turns
	// for all, a crowd's matches would all end together, and as late as the last.
	stageLength = 3 * time.Second
	// overrun is when a try loses a slot that it has not given back. Start-up and single moves cannot
	// be paused, and an endless loop in one is every beginner's mistake.
	overrun = time.Second
	// overrunsPerSlot bounds the tries that play on without a slot.
	overrunsPerSlot = 3
)

// queue shares some slots among tries. A free one goes first to a try that has shown no match
// yet, then to one that has played for less long, and then to the earliest. So a slow bot delays its own author.
type queue struct {
	mu       sync.Mutex
	free     int
	overruns int // how many more there may be
	arrivals int
	waiting  []*place
}

func newQueue(slots int) *queue { return &queue{free: slots, overruns: slots * overrunsPerSlot} }

// place is one try's claim on the queue. One goroutine uses it.
type place struct {
	queue *queue
	// hasShown says that the author has a match to watch. It must not change during wait.
	hasShown bool
	played   time.Duration
	arrival  int // from 1

	granted chan struct{}
	turn    *turn // nil unless it is playing
}

type turn struct {
	began time.Time
	timer *time.Timer
	// Under the queue's lock:
	overran, ended bool
}

// wait returns when it is the try's turn. After an error it has no slot.
func (p *place) wait(ctx context.Context) error {
	q := p.queue
	q.mu.Lock()
	p.release()
	if p.arrival == 0 {
		q.arrivals++
		p.arrival = q.arrivals
	}
	p.granted = make(chan struct{})
	q.waiting = append(q.waiting, p)
	q.grant()
	q.mu.Unlock()
	select {
	case <-p.granted:
		return nil
	case <-ctx.Done():
		p.leave()
		return ctx.Err()
	}
}

// yield lets others go first if the try has had its slice.
func (p *place) yield(ctx context.Context) error {
	if p.turn != nil && time.Since(p.turn.began) < slice {
		return nil
	}
	return p.wait(ctx)
}

// leave gives up the try's slot, or its place in the queue.
func (p *place) leave() {
	q := p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *place) bool { return other == p })
	p.release()
	q.grant()
}

func (p *place) release() {
	t := p.turn
	if t == nil {
		return
	}
	t.timer.Stop()
	if t.ended = true; t.overran {
		p.queue.overruns++
	} else {
		p.queue.free++
	}
	p.played, p.turn = p.played+time.Since(t.began), nil
}

// order says who goes first: the try with the least.
func (p *place) order() []int {
	shown, stage := 0, 0
	if p.hasShown {
		shown = 1
	}
	if p.played >= slice {
		stage = 1 + int(p.played/stageLength)
	}
	return []int{shown, stage, p.arrival}
}

func (q *queue) grant() {
	for ; q.free > 0 && len(q.waiting) > 0; q.free-- {
		next := slices.MinFunc(q.waiting, func(a, b *place) int { return slices.Compare(a.order(), b.order()) })
		q.waiting = slices.DeleteFunc(q.waiting, func(p *place) bool { return p == next })
		t := &turn{began: time.Now()}
		t.timer = time.AfterFunc(overrun, func() { q.reclaim(t) })
		next.turn = t
		close(next.granted)
	}
}

// reclaim hands on the slot of a turn that has gone on too long, as soon as one more may overrun.
func (q *queue) reclaim(t *turn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case t.ended:
	case q.overruns == 0:
		t.timer.Reset(slice)
	default:
		t.overran = true
		q.overruns--
		q.free++
		q.grant()
	}
}
