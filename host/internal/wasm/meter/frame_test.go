package meter_test

import (
	"testing"

	"ludus/host/internal/testkit/enginetest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// checkFrames holds table 2's estimates against the compiler's frames, and returns the highest share that one takes.
func checkFrames(t *testing.T, name any, binary []byte) (highest float64) {
	m, err := wasm.Decode(binary)
	if err != nil {
		return 0
	}
	metered, err := meter.Rewrite(m, meter.Options{Prices: meter.PriceTable(2), MaxPages: 1024})
	if err != nil {
		return 0
	}
	native := enginetest.Frames(t, metered.Binary)
	for i, estimate := range meter.Frames(m) {
		if native[i] > estimate {
			t.Errorf("%v: function %d takes %d bytes, and counts for %d", name, i, native[i], estimate)
		}
		highest = max(highest, float64(native[i])/float64(estimate))
	}
	return highest
}

func TestNoFrameIsLargerThanItsEstimate(t *testing.T) {
	t.Parallel()
	var highest float64
	for _, h := range hostile.All(t) {
		if h.Outcome != "refused" {
			highest = max(highest, checkFrames(t, h.Name, h.Binary))
		}
	}
	for seed := range sample(60) {
		plain, _ := newGenerator(seed, seed%3 > 0).modules((*generator).randomMove)
		highest = max(highest, checkFrames(t, seed, plain))
	}
	if t.Logf("the fullest frame takes %.2f of its estimate", highest); highest < 0.5 {
		t.Error("no module comes near its estimate, so this shows little")
	}
}

func TestStackCounterHoldsBytesAndCalls(t *testing.T) {
	for _, c := range []struct{ frame, calls int64 }{{0, 0}, {184, 1}, {184, 182_362}, {16 << 10, 1601}, {8 << 20, 5}} {
		if bytes, calls := meter.ReadStack(c.calls * (meter.StackCounter(c.frame) - 1)); bytes != c.frame*c.calls || calls != c.calls {
			t.Errorf("%v reads as %d bytes in %d calls", c, bytes, calls)
		}
	}
}
