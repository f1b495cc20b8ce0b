package script

import (
	"errors"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
)

// A change to an interpreter or its glue needs a new line in measuredFrames.
func TestThisReleasesInterpretersAreMeasured(t *testing.T) {
	for _, language := range []pack.Language{pack.JavaScript, pack.Python} {
		r, err := DefaultStore().Default(t.Context(), language)
		if errors.As(err, new(*Missing)) {
			testkit.Missing(t, "the Python runtime")
		} else if err != nil {
			t.Fatal(err)
		}
		if r.frame == 0 {
			t.Errorf("%s: %s is not in measuredFrames", language, blob.Hash(r.module))
		}
	}
}
