package compare

import (
	"context"
	"iter"
	"slices"
	"sync"

	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
)

// pair is one block, played once with each of the two bots.
type pair struct {
	sides [2]match.Outcome // old and new, added up over their seats
	// scores has every seat's, opponents too, from both playings.
	scores []float64
}

// blocksAhead is how far each job may run ahead of the block that is awaited.
const blocksAhead = 4

// playPairs plays blocks on several goroutines, for as long as it is asked, and
// yields them in order: where a test stops then does not depend on the jobs.
func playPairs(ctx context.Context, fields [2]*play.Field, jobs int) iter.Seq2[*pair, error] {
	type task struct {
		number int
		pair   *pair
		err    error
		done   chan struct{}
	}
	return func(yield func(*pair, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		tasks := make(chan *task, jobs*blocksAhead)
		var running sync.WaitGroup
		defer running.Wait()
		defer close(tasks)
		defer cancel()
		for range jobs {
			running.Go(func() {
				p := newPlayer(ctx, fields)
				defer p.close()
				for t := range tasks {
					if t.err = ctx.Err(); t.err == nil {
						t.pair, t.err = p.play(t.number)
					}
					close(t.done)
				}
			})
		}

		var awaited []*task
		for number := 0; ; number++ {
			t := &task{number: number, done: make(chan struct{})}
			tasks <- t
			if awaited = append(awaited, t); len(awaited) < cap(tasks) {
				continue
			}
			t, awaited = awaited[0], awaited[1:]
			<-t.done
			if !yield(t.pair, t.err) || t.err != nil {
				return
			}
		}
	}
}

// player plays pairs on one goroutine.
type player struct {
	workers [2]*play.Worker
	bots    int // in each field; the last is the one on trial
}

func newPlayer(ctx context.Context, fields [2]*play.Field) *player {
	return &player{[2]*play.Worker{fields[0].NewWorker(ctx), fields[1].NewWorker(ctx)}, len(fields[0].Modules)}
}

func (p *player) close() {
	for _, worker := range p.workers {
		worker.Close()
	}
}

// play skips the block's matches in which the bot has no seat.
func (p *player) play(block int) (*pair, error) {
	played := new(pair)
	for side, worker := range p.workers {
		for number := block * p.bots; number < (block+1)*p.bots; number++ {
			lineup := worker.Lineup(number)
			if !slices.Contains(lineup, p.bots-1) {
				continue
			}
			outcomes, err := worker.PlayMatch(number, lineup, match.Watch{})
			if err != nil {
				return nil, err
			}
			for seat, outcome := range outcomes {
				played.scores = append(played.scores, outcome.Score)
				if lineup[seat] == p.bots-1 {
					played.sides[side].Add(outcome)
				}
			}
		}
	}
	return played, nil
}
