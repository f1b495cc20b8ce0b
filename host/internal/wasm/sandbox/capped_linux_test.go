//go:build !race

package sandbox

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm/sandbox/cache"
)

const cappedVariable = "LUDUS_TEST_CAPPED"

// Every hostile module meets the default limits, one after another, in a process that the kernel holds to 1 GiB.
func TestHostileModulesUnderAMemoryCap(t *testing.T) {
	testkit.OnlyInCI(t)
	if os.Getenv(cappedVariable) == "" {
		t.Parallel()
		capped := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -d 1048576 && exec "$0" -test.v -test.run "$1"`, os.Args[0], t.Name())
		capped.Env = append(os.Environ(), cappedVariable+"=1", cache.Variable+"="+t.TempDir())
		if output, err := capped.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+"/endless-loop") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	spec := testSpec()
	spec.Trusted = false
	for _, h := range hostile.All(t) {
		t.Run(h.Name, func(t *testing.T) {
			if got := meet(t, h.Binary, spec); got.Kind != h.Outcome {
				t.Errorf("got %s, want %s", got.Kind, h.Outcome)
			}
		})
	}
}
