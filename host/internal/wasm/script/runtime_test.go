package script

import (
	"errors"
	"testing"

	"ludus/host/internal/blob"
	"ludus/host/internal/testkit"
)

// forEachRuntime gives this release's runtimes.
func forEachRuntime(t *testing.T, test func(*testing.T, *Runtime)) {
	t.Run("javascript", func(t *testing.T) { test(t, testkit.Must(javaScript())) })
	for _, kind := range pythonKinds {
		t.Run(string(kind), func(t *testing.T) {
			r, err := DefaultStore().python(t.Context(), kind)
			if errors.As(err, new(*Missing)) {
				testkit.Missing(t, "the runtime that is made from "+string(kind))
			} else if err != nil {
				t.Fatal(err)
			}
			test(t, r)
		})
	}
}

// A change to an interpreter or its glue needs a new line in measuredFrames.
// For the full Python, this also shows that scripts/build-python gives the same code on this machine.
func TestThisReleasesInterpretersAreMeasured(t *testing.T) {
	forEachRuntime(t, func(t *testing.T, r *Runtime) {
		if r.frame == 0 {
			t.Errorf("%s is not in measuredFrames", blob.Hash(r.module))
		}
	})
}
