package cluster

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ludus/host/internal/play"
)

func TestBatchesCoverEachBlockOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var spans []play.Span
		unplayed := map[int]bool{}
		for at, n := 0, rapid.IntRange(0, 4).Draw(t, "spans"); n > 0; n-- {
			span := play.Span{From: at + rapid.IntRange(0, 5).Draw(t, "gap")}
			span.To = span.From + rapid.IntRange(0, 60).Draw(t, "length")
			for block := span.From; block < span.To; block++ {
				unplayed[block] = true
			}
			spans, at = append(spans, span), span.To
		}
		b := newBatcher(spans)
		for !b.done() {
			if rapid.IntRange(0, 9).Draw(t, "loss") == 9 {
				b.recall()
			}
			b.cut(rapid.IntRange(0, 5).Draw(t, "jobs"))
			out := slices.SortedFunc(maps.Keys(b.out), func(x, y play.Span) int { return x.From - y.From })
			batch := rapid.SampledFrom(out).Draw(t, "batch")
			for block := batch.From; block < batch.To; block++ {
				if !unplayed[block] {
					t.Fatalf("block %d was not asked for, or is played twice", block)
				}
				delete(unplayed, block)
			}
			b.finish(batch, time.Duration(rapid.Int64Range(0, 1e9).Draw(t, "took")), rapid.IntRange(0, 1e6).Draw(t, "bytes"))
		}
		if len(unplayed) > 0 {
			t.Fatalf("never played: %v", unplayed)
		}
	})
}

func TestBatchSize(t *testing.T) {
	for _, c := range []struct {
		name              string
		took              time.Duration
		bytes, left, want int
	}{
		{"a second's worth", 10 * time.Millisecond, 100, 1e6, 100},
		{"a slow block goes alone", time.Minute, 100, 1e6, 1},
		{"quick blocks fill a message", time.Microsecond, 4096, 1e6, 64},
		{"the end is shared out", 10 * time.Millisecond, 100, 80, 10},
		{"but not into crumbs", time.Millisecond, 100, 16, 10},
	} {
		b := newBatcher([]play.Span{{From: 1, To: 1 + c.left}})
		b.finish(play.Span{From: 0, To: 1}, c.took, c.bytes)
		if batch := b.cut(2)[0]; batch.To-batch.From != c.want {
			t.Errorf("%s: the batch is %v, want %d blocks", c.name, batch, c.want)
		}
	}
}

func TestOthersDoNotRunFarAheadOfAStuckBatch(t *testing.T) {
	const bytesEach = 1 << 20
	b := newBatcher([]play.Span{{From: 0, To: 10_000}})
	first := b.cut(1)
	for batches := first[1:]; len(batches) > 0; batches = b.cut(1) {
		b.finish(batches[0], time.Second, bytesEach)
	}
	if next := b.uncut[0].From; next != furthestAhead/bytesEach {
		t.Errorf("stopped at block %d", next)
	}
	b.finish(first[0], time.Second, bytesEach)
	if len(b.cut(1)) == 0 {
		t.Error("nothing follows the stuck batch")
	}
}
