//go:build unix

package script_test

import (
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

var kernels = []string{"fill", "search", "integers", "parse", "playouts", "patterns", "routes", "bitboards"}

// BenchmarkKernels times the same Python on the quick runtime, on the full one, and natively.
// Each figure is the least of its rounds, since a busy machine only ever adds time.
func BenchmarkKernels(b *testing.B) {
	bot := botOf(py, string(testkit.Must(os.ReadFile("testdata/kernels.py"))))
	pool := sandbox.NewPool(b.Context())
	defer pool.Close()
	images := map[string]*sandbox.Image{}
	for name, runtime := range map[string]*script.Runtime{"quick": scripttest.QuickPython(b), "full": scripttest.FullPython(b)} {
		images[name] = loadOn(b, runtime, bot, roomySpec(py))
	}
	watch, fuel, answers := stopwatch{}, map[string]int64{}, map[string]string{}
	for b.Loop() {
		for _, kernel := range kernels {
			for name, image := range images {
				in := testkit.Must(pool.Acquire(image, seatStream(), nil))
				for range 3 {
					watch.time(name+kernel, func() {
						reply, used, fault := in.Move([]byte(kernel))
						if fault != nil || answers[kernel] != "" && answers[kernel] != string(reply) {
							b.Fatalf("%s on %s: %s, %v", kernel, name, reply, fault)
						}
						answers[kernel], fuel[name+kernel] = string(reply), used
					})
				}
				pool.Release(in)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	var gain, slowdown, dearer float64
	b.Log(strings.TrimSpace(string(testkit.Must(nativePython(b, "-V").Output()))), "is the native one. Times are in ms, and fuel in millions")
	for _, kernel := range kernels {
		quick, full, native := milliseconds(slices.Min(watch["quick"+kernel])), milliseconds(slices.Min(watch["full"+kernel])), nativeTime(b, kernel, answers[kernel])
		b.Logf("%-9s quick %6.1f  full %5.1f  native %4.1f  fuel %5d and %4d", kernel, quick, full, native, fuel["quick"+kernel]/1e6, fuel["full"+kernel]/1e6)
		dearer += math.Log(full / float64(fuel["full"+kernel]) / (quick / float64(fuel["quick"+kernel])))
		gain, slowdown = gain+math.Log(quick/full), slowdown+math.Log(full/native)
	}
	b.ReportMetric(math.Exp(gain/float64(len(kernels))), "x-quicker")
	b.ReportMetric(math.Exp(slowdown/float64(len(kernels))), "x-native")
	b.ReportMetric(math.Exp(dearer/float64(len(kernels))), "x-time-per-fuel")
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func nativePython(b *testing.B, arguments ...string) *exec.Cmd {
	return exec.CommandContext(b.Context(), testkit.Require(b, "python3"), arguments...)
}

// nativeTime sets many rounds against one, which leaves out the start.
func nativeTime(b *testing.B, kernel, want string) float64 {
	const rounds = 100
	run := func(times int) time.Duration {
		python := nativePython(b, "testdata/kernels.py")
		python.Stdin = strings.NewReader(strings.Repeat(kernel+"\n", times))
		if got := string(testkit.Must(python.Output())); got != strings.Repeat(want+"\n", times) {
			b.Fatalf("%s gives %s in the sandbox, and natively %.20s", kernel, want, got)
		}
		return python.ProcessState.UserTime() + python.ProcessState.SystemTime()
	}
	return milliseconds(run(rounds+1)-run(1)) / rounds
}
