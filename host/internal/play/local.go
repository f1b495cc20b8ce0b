package play

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Span is the blocks from From up to, and not including, To.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Executor plays blocks and fixtures somewhere.
type Executor interface {
	// Play returns when it has delivered every block of the spans, or with the
	// first error. It may deliver from any goroutine, in any order, and twice.
	Play(ctx context.Context, g *Loaded, spans []Span, deliver func(*Block) error) error
	// PlayFixtures returns when it has delivered every match, one call at a time, or with the first error.
	PlayFixtures(ctx context.Context, g *Loaded, fixtures Fixtures, deliver func(index int, played Played) error) error
}

// Local is the Executor that plays in this process.
type Local struct {
	Jobs int // blocks at once; 0 is one for each core
}

// Play hands each job the lowest block that is left, so that few wait for their turn in the sums.
func (l Local) Play(ctx context.Context, g *Loaded, spans []Span, deliver func(*Block) error) error {
	queue := blockQueue{spans: slices.Clone(spans)}
	blocks := 0
	for _, span := range spans {
		blocks += span.To - span.From
	}
	if err := l.checkRoom(g, blocks); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for range l.jobsFor(blocks) {
		group.Go(func() error {
			job := g.NewJob(ctx)
			defer job.Close()
			return queue.drain(func(number int) error {
				block, err := job.PlayBlock(number)
				if err != nil {
					return err
				}
				return deliver(block)
			})
		})
	}
	return group.Wait()
}

// PlayFixtures implements Executor.
func (l Local) PlayFixtures(ctx context.Context, g *Loaded, fixtures Fixtures, deliver func(index int, played Played) error) error {
	queue := blockQueue{spans: []Span{{To: len(fixtures.Matches)}}}
	if err := l.checkRoom(g, len(fixtures.Matches)); err != nil {
		return err
	}
	var delivering sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for range l.jobsFor(len(fixtures.Matches)) {
		group.Go(func() error {
			job := g.NewFixtureJob(ctx, fixtures)
			defer job.Close()
			return queue.drain(func(index int) error {
				played, err := job.Play(index)
				if err != nil {
					return err
				}
				delivering.Lock()
				defer delivering.Unlock()
				return deliver(index, played)
			})
		})
	}
	return group.Wait()
}

func (l Local) jobsFor(blocks int) int { return min(cmp.Or(l.Jobs, runtime.GOMAXPROCS(0)), blocks) }

func (l Local) checkRoom(g *Loaded, blocks int) error { return g.CheckRoom(l.jobsFor(blocks)) }

type blockQueue struct {
	mu    sync.Mutex
	spans []Span
}

// drain plays what it can get, until none is left or one fails.
func (q *blockQueue) drain(play func(number int) error) error {
	for number, ok := q.next(); ok; number, ok = q.next() {
		if err := play(number); err != nil {
			return err
		}
	}
	return nil
}

func (q *blockQueue) next() (number int, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ; len(q.spans) > 0; q.spans = q.spans[1:] {
		if span := &q.spans[0]; span.From < span.To {
			span.From++
			return span.From - 1, true
		}
	}
	return 0, false
}
