package ranking

import (
	"context"
	"errors"
	"sync"
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
)

const (
	// fewestBlocks are played however long they take: one block gives no intervals.
	fewestBlocks = 2
	// mostLiveSeats bounds the memory of a live run, which keeps a score for each seat of each match.
	mostLiveSeats = 4_000_000
)

var errOutOfTime = errors.New("the run has had its time")

// playInTime plays an arena of one game. If bots that burn their fuel make that
// take past LiveTime, the table is of the first blocks only. Each block is fair on its own.
func (r *Ranker) playInTime(ctx context.Context, arena *play.Arena) (results.Game, error) {
	d := arena.Fields[0].Division
	blocks := min(d.Blocks(), max(fewestBlocks, mostLiveSeats/(len(d.Bots)*d.Seats())))
	d.MatchesPerBot = blocks * d.Seats()

	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	kept := &keptBlocks{blocks: make([]*play.Block, blocks), until: time.Now().Add(r.LiveTime), stop: stop}
	options := play.Options{Executor: r.Executor, Checkpoint: kept, Progress: r.showProgress}
	outcome, err := arena.Run(limited, options)
	if err != nil && errors.Is(context.Cause(limited), errOutOfTime) {
		r.Log.Warn("live standings were cut short", "game", d.Name(), "blocks", kept.unbroken, "of", blocks)
		d.MatchesPerBot = kept.unbroken * d.Seats()
		outcome, err = arena.Run(ctx, options) // only adds up
	}
	if err != nil {
		return results.Game{}, err
	}
	return outcome.Games[0], nil
}

// keptBlocks is a play.Checkpoint in memory, which stops the run when its time is up.
type keptBlocks struct {
	until time.Time
	stop  context.CancelCauseFunc

	mu       sync.Mutex
	blocks   []*play.Block
	unbroken int // how many there are from block 0 on, with no gap
}

func (k *keptBlocks) Save(block *play.Block) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.blocks[block.Number] = block
	for k.unbroken < len(k.blocks) && k.blocks[k.unbroken] != nil {
		k.unbroken++
	}
	if k.unbroken >= fewestBlocks && time.Now().After(k.until) {
		k.stop(errOutOfTime)
	}
	return nil
}

func (k *keptBlocks) Restore(deliver func(*play.Block) error) error {
	for _, block := range k.blocks[:k.unbroken] {
		if err := deliver(block); err != nil {
			return err
		}
	}
	return nil
}
