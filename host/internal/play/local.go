package play

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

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

// Local is the Executor that plays on this machine, where the loader has the bots.
type Local struct {
	Jobs int // blocks at once; 0 is one for each core
	// Pause, unless nil, is called each time that fixtures have been played for Slice, even in mid-move. Their job waits until it returns.
	Pause func()
	Slice time.Duration
}

// Play implements Executor.
func (l Local) Play(ctx context.Context, g *Loaded, spans []Span, deliver func(*Block) error) error {
	return l.play(ctx, g, batch{Spans: spans}, deliver)
}

// PlayFixtures implements Executor.
func (l Local) PlayFixtures(ctx context.Context, g *Loaded, fixtures Fixtures, deliver func(index int, played Played) error) error {
	var delivering sync.Mutex
	return l.play(ctx, g, batch{Spans: []Span{{To: len(fixtures.Matches)}}, Fixtures: &fixtures}, func(block *Block) error {
		played, err := fixtures.PlayedIn(g, block)
		if err != nil {
			return err
		}
		delivering.Lock()
		defer delivering.Unlock()
		return deliver(block.Number, played)
	})
}

// batch is some blocks to play. With fixtures, each block is one of those matches.
type batch struct {
	Spans    []Span
	Fixtures *Fixtures
	Jobs     int
	Slice    time.Duration // between pauses, if there are any
}

// play delivers each block once, however often the player has to begin again.
func (l Local) play(ctx context.Context, g *Loaded, all batch, deliver func(*Block) error) error {
	left := newMissing(all.Spans)
	if all.Jobs = l.jobsFor(left.count); l.Pause != nil {
		all.Slice = l.Slice
	}
	_, err := batchTask.Follow(ctx, g, func() batch {
		all.Spans = slices.Clone(left.spans)
		return all
	}, func(note blockNote) error {
		if note.Block == nil && l.Pause != nil {
			l.Pause()
			return nil
		} else if note.Block == nil {
			return forged("it pauses unasked")
		} else if isNew, err := left.take(note.Number, all.Spans); !isNew {
			return err
		}
		return deliver(note.Block)
	})
	if err == nil && left.count > 0 {
		return forged("it has left blocks out")
	}
	return err
}

// batchTask hands each job the lowest block that is left, so that few wait for their turn in the sums.
var batchTask = NewTask("batch", func(ctx context.Context, g *Loaded, b batch, notes Notes[blockNote]) (None, error) {
	if g.careful {
		b.Jobs = 1
	}
	if err := g.CheckRoom(ctx, b.Jobs); err != nil {
		return None{}, err
	}
	queue := blockQueue{spans: slices.Clone(b.Spans)}
	group, ctx := errgroup.WithContext(ctx)
	for range b.Jobs {
		group.Go(func() error {
			job := b.newJob(ctx, g, notes)
			defer job.Close()
			return queue.drain(func(number int) error {
				block, err := job.PlayBlock(number)
				if err != nil {
					return err
				}
				return notes.Send(blockNote{block})
			})
		})
	}
	return None{}, group.Wait()
})

type blockJob interface {
	PlayBlock(number int) (*Block, error)
	Close()
}

func (b batch) newJob(ctx context.Context, g *Loaded, notes Notes[blockNote]) blockJob {
	if b.Fixtures == nil {
		return g.NewJob(ctx)
	}
	job := g.NewFixtureJob(ctx, *b.Fixtures)
	if job.Slice = b.Slice; b.Slice > 0 {
		job.Pause = func() { _ = notes.Ask(blockNote{}) } // if the caller has gone, ctx ends
	}
	return job
}

func (l Local) jobsFor(blocks int) int { return min(cmp.Or(l.Jobs, runtime.GOMAXPROCS(0)), blocks) }

// missing is the blocks that have yet to come.
type missing struct {
	mu    sync.Mutex
	count int
	spans []Span       // from the first that is missing
	early map[int]bool // those in spans that have come
}

func newMissing(spans []Span) *missing {
	m := &missing{spans: slices.DeleteFunc(slices.Clone(spans), func(s Span) bool { return s.From >= s.To }), early: map[int]bool{}}
	for _, span := range m.spans {
		m.count += span.To - span.From
	}
	return m
}

func (m *missing) take(number int, asked []Span) (isNew bool, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	holds := func(s Span) bool { return s.From <= number && number < s.To }
	if !slices.ContainsFunc(asked, holds) {
		return false, forged("it has played block %d unasked", number)
	} else if m.early[number] || !slices.ContainsFunc(m.spans, holds) {
		return false, nil
	}
	for m.early[number], m.count = true, m.count-1; len(m.spans) > 0 && m.early[m.spans[0].From]; {
		delete(m.early, m.spans[0].From)
		if m.spans[0].From++; m.spans[0].From == m.spans[0].To {
			m.spans = m.spans[1:]
		}
	}
	return true, nil
}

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
