// Package matches plays a contest's matches again on all cores, and passes on those
// that a Filter chooses, one by one and in order. Start with Query.Stream.
package matches

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
)

// Match is how one match went.
type Match struct {
	Number   int
	Case     string
	Lineup   []int          // by seat or side, an index into the game's bots
	Outcomes []rank.Outcome // by seat; all zero if the match has no scores
	Moves    []replay.Move  // with their messages and replies, if the query asks for them
	Failure  *game.Failure
	Ruling   *replay.Ruling
}

// HasScores is false if the referee failed, and there is no ruling.
func (m *Match) HasScores() bool { return m.Failure == nil || m.Ruling != nil }

// Encoder appends a match to dst. It is called from several goroutines at once, and must not keep the match.
type Encoder func(dst []byte, m *Match) []byte

// Query says which of a game's matches are wanted, and how much of them.
type Query struct {
	Filter
	Messages bool
	Limit    int // the most matches; 0 is no limit
	Jobs     int // 0 is one for each core
}

// batch is a run of matches that one job plays and encodes.
type batch struct {
	from, to int
	encoded  []byte
	ends     []int // of each chosen match in encoded
	done     chan struct{}
}

const (
	// A job's batches grow until they take about this long. Their size changes nothing that is written.
	batchTime = 4 * time.Millisecond
	// batchesAhead, for each job, may wait to be written.
	batchesAhead = 8
)

var errEnough = errors.New("the limit is reached")

// Stream writes the chosen matches of a settled game to w, and returns how many they were.
func (q Query) Stream(ctx context.Context, g *play.Loaded, encode Encoder, w io.Writer) (written int, _ error) {
	jobs := min(cmp.Or(q.Jobs, runtime.GOMAXPROCS(0)), g.Planned())
	if err := cmp.Or(g.CheckPlanned(), g.CheckRoom(ctx, jobs)); err != nil {
		return 0, err
	}
	queue := &batchQueue{matches: g.Planned(), inOrder: make(chan *batch, jobs*batchesAhead)}
	group, ctx := errgroup.WithContext(ctx)
	for range jobs {
		group.Go(func() error {
			p := &player{Query: q, game: g, job: g.NewJob(ctx), seating: g.Schedule.NewSeating(), encode: encode}
			defer p.job.Close()
			return p.playAll(ctx, queue)
		})
	}
	group.Go(func() error {
		for next := 0; next < queue.matches; {
			b, err := queue.nextDone(ctx)
			if err != nil {
				return err
			}
			if q.Limit > 0 {
				b.ends = b.ends[:min(len(b.ends), q.Limit-written)]
			}
			if len(b.ends) > 0 {
				if _, err := w.Write(b.encoded[:b.ends[len(b.ends)-1]]); err != nil {
					return err
				}
			}
			if written += len(b.ends); q.Limit > 0 && written == q.Limit {
				return errEnough
			}
			next = b.to
			queue.spare.Put(b)
		}
		return nil
	})
	if err := group.Wait(); !errors.Is(err, errEnough) {
		return written, err
	}
	return written, nil
}

// batchQueue hands out batches, and gives them to the writer in the same order.
type batchQueue struct {
	matches int
	inOrder chan *batch
	spare   sync.Pool

	mu   sync.Mutex
	next int
}

// take returns nil when no match is left, or ctx has ended. It waits while the writer is far behind.
func (q *batchQueue) take(ctx context.Context, size int) *batch {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.next == q.matches || ctx.Err() != nil {
		return nil
	}
	b, ok := q.spare.Get().(*batch)
	if !ok {
		b = new(batch)
	}
	*b = batch{from: q.next, to: min(q.next+size, q.matches), encoded: b.encoded[:0], ends: b.ends[:0], done: make(chan struct{})}
	select {
	case q.inOrder <- b:
		q.next = b.to
		return b
	case <-ctx.Done():
		return nil
	}
}

func (q *batchQueue) nextDone(ctx context.Context) (*batch, error) {
	select {
	case b := <-q.inOrder:
		select {
		case <-b.done:
			return b, nil
		case <-ctx.Done():
		}
	case <-ctx.Done():
	}
	return nil, ctx.Err()
}

// player is one job of a query.
type player struct {
	Query
	game    *play.Loaded
	job     *play.Job
	seating schedule.Seating
	encode  Encoder
	match   Match
}

func (p *player) playAll(ctx context.Context, queue *batchQueue) error {
	for size := 1; ; {
		b := queue.take(ctx, size)
		if b == nil {
			return nil
		}
		began := time.Now()
		for number := b.from; number < b.to; number++ {
			if chosen, err := p.play(number); err != nil {
				return err
			} else if chosen {
				b.encoded = p.encode(b.encoded, &p.match)
				b.ends = append(b.ends, len(b.encoded))
			}
		}
		close(b.done)
		if time.Since(began) < batchTime {
			size = min(2*size, queue.matches)
		} else {
			size = max(1, size/2)
		}
	}
}

// play leaves a chosen match in p.match.
func (p *player) play(number int) (chosen bool, err error) {
	m := &p.match
	if *m = (Match{Number: number, Lineup: p.seating.Lineup(number)}); !p.seats(m.Lineup) {
		return false, nil
	}
	var watch match.Watch
	if p.Messages {
		watch.Recording = &match.Recording{Messages: true, MovesOnly: true}
	}
	m.Outcomes, err = p.job.PlayMatch(number, m.Lineup, watch)
	m.Failure, m.Ruling, m.Case = p.job.Failure, p.job.Ruling, p.job.Case()
	if failure, failed := errors.AsType[*game.Failure](err); failed {
		m.Failure, m.Outcomes = failure, make([]rank.Outcome, len(m.Lineup))
	} else if err != nil {
		return false, err
	}
	if !p.ended(m) {
		return false, nil
	}
	if p.Messages {
		m.Moves = watch.Recording.Moves()
		described := p.game.Info().Manifest
		for _, move := range m.Moves {
			move.Spell(described)
		}
	}
	return true, nil
}
