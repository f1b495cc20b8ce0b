package script_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
)

// BenchmarkPace gives the fuel of the work that each language does in a millisecond outside the sandbox.
func BenchmarkPace(b *testing.B) {
	const nodeReadline = `const lines = require("fs").readFileSync(0, "utf8").split("\n").slice(0, -1).reverse();
		globalThis.readline = () => lines.pop() ?? null; eval(require("fs").readFileSync("testdata/thoughts.js", "utf8"))`
	native, module := filepath.Join(b.TempDir(), "thoughts"), filepath.Join(b.TempDir(), "thoughts.wasm")
	testkit.Must(exec.CommandContext(b.Context(), testkit.Require(b, "clang"), "-O2", "-o", native, "testdata/thoughts.c").Output())
	testkit.Must(exec.CommandContext(b.Context(), "clang", "--target=wasm32-wasi", "-O2", "-o", module, "testdata/thoughts.c").Output())
	for _, c := range []struct {
		name, file string
		command    []string
		rounds     int
	}{
		{"c", module, []string{native}, 20_000},
		{"python", "testdata/thoughts.py", []string{"python3", "testdata/thoughts.py"}, 300},
		{"javascript", "testdata/thoughts.js", []string{"node", "-e", nodeReadline}, 10_000},
	} {
		b.Run(c.name, func(b *testing.B) {
			bot := testkit.Must(pack.Open(testkit.Must(pack.Canonical(c.file, testkit.Must(os.ReadFile(c.file))))))
			fuel := play(b, load(b, bot), 1, "fill", "search").Fuel
			milliseconds := func(rounds int) float64 {
				run := exec.CommandContext(b.Context(), testkit.Require(b, c.command[0]), c.command[1:]...)
				run.Stdin = strings.NewReader(strings.Repeat("fill\nsearch\n", rounds))
				if err := run.Run(); err != nil {
					b.Fatal(err)
				}
				return run.ProcessState.UserTime().Seconds() * 1e3
			}
			var most float64
			for b.Loop() {
				most = max(most, float64(fuel[0]+fuel[1])*float64(c.rounds)/(milliseconds(c.rounds)-milliseconds(0)))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(most/1e6, "Mfuel/native-ms")
		})
	}
}
