package cluster

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ludus/host/internal/play"
)

// A batch should take long enough to hide its trip over the network, and be
// short enough that little is lost with a worker.
const (
	longestBatch  = time.Second
	shortestBatch = 10 * time.Millisecond
	largestBatch  = 256 << 10 // bytes of outcome
)

// furthestAhead bounds, in bytes of outcome, the blocks that wait in memory
// for an earlier one, whose worker may be dead.
const furthestAhead = 256 << 20

// batcher cuts blocks into batches, in order, and knows which are still out.
// It sizes them by how long earlier ones took, which changes no result.
type batcher struct {
	uncut []play.Span
	out   map[play.Span]bool

	// Sums over the finished batches.
	blocks, bytes int
	took          time.Duration
}

func newBatcher(spans []play.Span) *batcher {
	uncut := slices.DeleteFunc(slices.Clone(spans), func(span play.Span) bool { return span.From >= span.To })
	return &batcher{uncut: uncut, out: map[play.Span]bool{}}
}

func (b *batcher) done() bool { return len(b.uncut) == 0 && len(b.out) == 0 }

// cut returns enough new batches for each job to have one in hand and one waiting.
func (b *batcher) cut(jobs int) (batches []play.Span) {
	window := 2 * max(jobs, 1)
	oldest := math.MaxInt
	for batch := range b.out {
		oldest = min(oldest, batch.From)
	}
	for len(b.out) < window && len(b.uncut) > 0 && b.uncut[0].From-oldest < furthestAhead/b.bytesEach() {
		span := &b.uncut[0]
		batch := play.Span{From: span.From, To: min(span.To, span.From+b.size(window))}
		if span.From = batch.To; span.From == span.To {
			b.uncut = b.uncut[1:]
		}
		b.out[batch] = true
		batches = append(batches, batch)
	}
	return batches
}

// size shrinks towards the end, so that all jobs finish together.
func (b *batcher) size(window int) int {
	if b.blocks == 0 {
		return 1
	}
	left := 0
	for _, span := range b.uncut {
		left += span.To - span.From
	}
	each := max(b.took/time.Duration(b.blocks), time.Microsecond)
	share := max(left/(2*window), int(shortestBatch/each))
	return max(1, min(share, int(longestBatch/each), largestBatch/b.bytesEach()))
}

func (b *batcher) bytesEach() int { return max(1, b.bytes/max(1, b.blocks)) }

func (b *batcher) finish(batch play.Span, took time.Duration, bytes int) {
	delete(b.out, batch)
	b.blocks += batch.To - batch.From
	b.bytes += bytes
	b.took += took
}

// recall takes back the batches that are out, to be cut again.
func (b *batcher) recall() {
	for batch := range b.out {
		b.uncut = append(b.uncut, batch)
	}
	clear(b.out)
	slices.SortFunc(b.uncut, func(x, y play.Span) int { return cmp.Compare(x.From, y.From) })
}
