package script

import (
	"slices"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/enginetest"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/pack"
)

// The stack count trusts measuredFrames. CI runs this on arm64 too.
func TestNoFrameIsLargerThanMeasured(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, r *Runtime) {
		if r.Language == pack.Python {
			testkit.OnlyInCI(t)
		}
		bulk := meter.Bulk{Factor: float64(DefaultFuelFactor(r.Language)), Shares: r.bulk}
		options := meter.Options{Prices: meter.PriceTable(2), MaxPages: 1024, MeasuredFrame: r.frame, Bulk: bulk, ForImages: true}
		metered := testkit.Must(meter.Rewrite(testkit.Must(wasm.Decode(r.module)), options))
		largest := slices.Max(enginetest.Frames(t, metered.Binary))
		if t.Logf("the largest frame has %d bytes", largest); largest > r.frame {
			t.Errorf("it counts for %d", r.frame)
		}
	})
}
