package script

import (
	"errors"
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
	for _, language := range []pack.Language{pack.JavaScript, pack.Python} {
		t.Run(string(language), func(t *testing.T) {
			if language == pack.Python {
				testkit.OnlyInCI(t)
			}
			r, err := DefaultStore().Default(t.Context(), language)
			if errors.As(err, new(*Missing)) {
				testkit.Missing(t, "the Python runtime")
			} else if err != nil {
				t.Fatal(err)
			}
			options := meter.Options{Prices: meter.PriceTable(2), MaxPages: 1024, MeasuredFrame: r.frame, ForImages: true}
			metered := testkit.Must(meter.Rewrite(testkit.Must(wasm.Decode(r.module)), options))
			largest := slices.Max(enginetest.Frames(t, metered.Binary))
			if t.Logf("the largest frame has %d bytes", largest); largest > r.frame {
				t.Errorf("it counts for %d", r.frame)
			}
		})
	}
}
