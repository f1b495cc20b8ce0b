package play

import (
	"context"
	"fmt"
	"sync"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/wasm/sandbox"
)

// Options says how to run a contest. None of it changes the results, and each field may be nil.
type Options struct {
	Executor   Executor // Local{} by default
	Checkpoint Checkpoint
	// Progress is called when a game begins and after each block, one call at a time.
	Progress func(Progress)
}

// Checkpoint keeps finished blocks for a later run of the same contest.
type Checkpoint interface {
	// Restore passes on the blocks that earlier runs saved.
	Restore(deliver func(*Block) error) error
	// Save may be called from several goroutines at once.
	Save(*Block) error
}

// Progress says how far a game has come, in matches.
type Progress struct {
	Game            string
	Played, Matches int
}

// Run plays the contest, one game after another.
func (a *Arena) Run(ctx context.Context, options Options) (*results.Results, error) {
	if options.Executor == nil {
		options.Executor = Local{}
	}
	if options.Progress == nil {
		options.Progress = func(Progress) {}
	}
	tallies := map[string]*tally{}
	for _, field := range a.Fields {
		tallies[field.Division.Name()] = newTally(field.Division, field.Seed)
	}
	if options.Checkpoint != nil {
		if err := restore(ctx, options.Checkpoint, tallies); err != nil {
			return nil, err
		}
	}
	all := &results.Results{Format: results.Format, Prices: sandbox.PriceVersion, Name: a.Contest.Name, Seed: a.Contest.Seed}
	for _, field := range a.Fields {
		t := tallies[field.Division.Name()]
		if err := complete(ctx, field, t, options); err != nil {
			return nil, err
		}
		result, err := t.result()
		if err != nil {
			return nil, err
		}
		all.Games = append(all.Games, result)
	}
	return all, nil
}

func restore(ctx context.Context, checkpoint Checkpoint, tallies map[string]*tally) error {
	return checkpoint.Restore(func(block *Block) error {
		t := tallies[block.Game]
		if t == nil {
			return fmt.Errorf("a saved block is of %q, which this contest does not play", block.Game)
		}
		if _, err := t.add(block); err != nil {
			return err
		}
		return ctx.Err()
	})
}

// complete plays the blocks that a tally lacks.
func complete(ctx context.Context, field *Field, t *tally, options Options) error {
	options.Progress(t.progress())
	spans := t.missing()
	if len(spans) == 0 {
		return nil
	}
	var mu sync.Mutex
	count := func(block *Block) (isNew bool, err error) {
		mu.Lock()
		defer mu.Unlock()
		if isNew, err = t.add(block); isNew {
			options.Progress(t.progress())
		}
		return isNew, err
	}
	err := options.Executor.Play(ctx, field, spans, func(block *Block) error {
		isNew, err := count(block)
		if isNew && options.Checkpoint != nil {
			return options.Checkpoint.Save(block)
		}
		return err
	})
	if left := t.missing(); err == nil && len(left) > 0 {
		return fmt.Errorf("block %d of %s was never played", left[0].From, field.Division.Name())
	}
	return err
}
