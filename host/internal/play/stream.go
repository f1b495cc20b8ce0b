package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Options says how to play. None of it changes a result, and each field may be nil.
type Options struct {
	Executor   Executor // Local{} by default
	Checkpoint Checkpoint
	// Progress is called when a game begins and after each block, one call at a time.
	Progress func(Progress)
	// Observe is shown each block that Play hands on, restored ones too: in order, and one call at a time.
	Observe func(*Loaded, *Block)
}

func (o Options) executor() Executor {
	if o.Executor == nil {
		return Local{}
	}
	return o.Executor
}

// Checkpoint keeps finished blocks for a later run of the same contest.
type Checkpoint interface {
	// Restore passes on the blocks of a game that earlier runs saved.
	Restore(game string, deliver func(*Block) error) error
	// Save may be called from several goroutines at once.
	Save(*Block) error
}

// Progress says how far a game has come, in matches.
type Progress struct {
	Game            string
	Played, Matches int
}

// Play hands the game's first blocks to take, one call at a time, until there have
// been count of them or take wants no more. Each comes once and in order, however
// they were played, so neither a sum of floats nor the place to stop depends on the jobs.
// The first match whose referee fails is a *FailedError, unless the game survives that.
func (g *Loaded) Play(ctx context.Context, count int, options Options, take func(*Block) (more bool)) error {
	return g.playSpan(ctx, Span{To: count}, options, take)
}

func (g *Loaded) playSpan(ctx context.Context, span Span, options Options, take func(*Block) (more bool)) error {
	s := &stream{game: g, next: span.From, count: span.To, take: take, early: map[int]*Block{}}
	if options.Observe != nil {
		s.take = func(block *Block) bool {
			options.Observe(g, block)
			return take(block)
		}
	}
	if err := s.run(ctx, options); !s.stopped {
		return err
	}
	return s.failed
}

var errStopped = errors.New("no more blocks are wanted")

// stream puts blocks in order. They may arrive in any, and more than once.
type stream struct {
	game     *Loaded
	count    int
	take     func(*Block) bool
	progress func(Progress)

	mu      sync.Mutex
	next    int            // blocks before this one have been taken
	early   map[int]*Block // arrived before their turn
	stopped bool
	failed  error // why, if not at the reader's word
}

func (s *stream) run(ctx context.Context, options Options) error {
	saved := options.Checkpoint
	if saved != nil {
		if err := saved.Restore(s.game.Name(), func(block *Block) error {
			if block.Played != nil {
				return ctx.Err() // a match of the play-off
			}
			_, err := s.add(block)
			return cmp.Or(err, ctx.Err())
		}); err != nil {
			return err
		}
	}
	s.progress = options.Progress
	s.report()
	if s.next == s.count {
		return nil
	}
	err := options.executor().Play(ctx, s.game, s.missing(), func(block *Block) error {
		if err := block.checkFigures(s.game); err != nil {
			return err
		}
		isNew, err := s.add(block)
		if isNew && saved != nil {
			return cmp.Or(saved.Save(block), err)
		}
		return err
	})
	if err == nil && s.next < s.count {
		return fmt.Errorf("block %d of %s was never played", s.next, s.game.Name())
	}
	return err
}

func (s *stream) add(block *Block) (isNew bool, err error) {
	if err := block.check(s.game, s.count); err != nil {
		return false, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if isNew = block.Number >= s.next && s.early[block.Number] == nil; isNew {
		s.early[block.Number] = block
		s.report()
	}
	for ; !s.stopped && s.early[s.next] != nil; s.next++ {
		s.failed = s.early[s.next].failure(s.game)
		s.stopped = s.failed != nil || !s.take(s.early[s.next])
		delete(s.early, s.next)
	}
	if s.stopped {
		return isNew, errStopped
	}
	return isNew, nil
}

func (s *stream) report() {
	if size := s.game.Shape.Matches; s.progress != nil {
		s.progress(Progress{Game: s.game.Name(), Played: (s.next + len(s.early)) * size, Matches: s.count * size})
	}
}

// missing returns the blocks that have not arrived.
func (s *stream) missing() []Span {
	var spans []Span
	from := s.next
	for _, present := range append(slices.Sorted(maps.Keys(s.early)), s.count) {
		if present > from {
			spans = append(spans, Span{From: from, To: present})
		}
		from = present + 1
	}
	return spans
}
