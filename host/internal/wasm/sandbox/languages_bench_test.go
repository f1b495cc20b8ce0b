package sandbox_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// Slow code takes the second size.
var kernels = []struct {
	name  string
	sizes [2]int
}{{"recursion", [2]int{25, 18}}, {"sieve", [2]int{18, 13}}, {"matrix", [2]int{64, 20}}, {"playouts", [2]int{50, 2}}}

// contender is the kernels in one language, under one price table.
type contender struct {
	name   string
	bot    *pack.Bot
	slow   int
	prices int
}

func contenders(b *testing.B) (all []contender) {
	const source = "testdata/bench/kernels"
	compiled := func(name string, slow int, module []byte) {
		all = append(all, contender{name, &pack.Bot{Module: module}, slow, 1}, contender{name, &pack.Bot{Module: module}, slow, 2})
	}
	for slow, level := range []string{"2", "0"} {
		debug := []string{"", "debug-"}[slow]
		compiled(debug+"c", slow, sandbox.Compile(b, nil, "clang", "--target=wasm32", "-O"+level, "-nostdlib", "-mbulk-memory", "-Wl,--no-entry", source+".c"))
		compiled(debug+"rust", slow, sandbox.Compile(b, nil, "rustc", "--target=wasm32-unknown-unknown", "--edition=2021", "-Copt-level="+level, "--crate-type=cdylib", source+".rs"))
	}
	compiled("go", 0, sandbox.CompileGo(b, "./testdata/bench/go"))
	for _, extension := range []string{".js", ".py"} {
		bot := testkit.Must(pack.Open(testkit.Must(pack.Canonical(source+extension, testkit.Must(os.ReadFile(source+extension))))))
		all = append(all, contender{string(bot.Language), bot, 1, 2}) // table 1 runs no scripts
	}
	return all
}

// mover returns a function that runs a kernel once, and leaves its fuel in a place.
func (c contender) mover(b *testing.B, kernel string, size int, fuel *int64) func() {
	spec := sandbox.Spec{Prices: c.prices, Limits: sandbox.DefaultLimits(), Export: kernel, BufferSize: 80, Trusted: true}
	spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch = sandbox.MaxFuel, sandbox.MaxFuel
	var runtime *script.Runtime
	message := make([]byte, size)
	if c.bot.Language != "" {
		runtime, message = scripttest.Runtime(b, c.bot.Language), fmt.Append(nil, kernel, " ", size)
	}
	image, pool := testkit.Must(script.Load(b.Context(), c.bot, runtime, spec)), sandbox.NewPool(b.Context())
	in := testkit.Must(pool.Acquire(image, rand.NewPCG(1, 2), nil))
	b.Cleanup(func() {
		pool.Release(in)
		pool.Close()
		image.Close()
	})
	return func() {
		var fault *sandbox.Fault
		if _, *fuel, fault = in.Move(message); fault != nil {
			b.Fatal(c.name, kernel, fault)
		}
	}
}

// BenchmarkLanguages gives the time that a unit of fuel buys in each language, as a geometric mean over the kernels.
func BenchmarkLanguages(b *testing.B) {
	all := contenders(b)
	var movers []func()
	fuel := make([]int64, len(all)*len(kernels))
	for _, c := range all {
		for _, kernel := range kernels {
			movers = append(movers, c.mover(b, kernel.name, kernel.sizes[c.slow], &fuel[len(movers)]))
		}
	}
	times := sandbox.Race(b, movers...)
	for i, c := range all {
		product := 1.0
		for k := i * len(kernels); k < (i+1)*len(kernels); k++ {
			product *= times[k] / float64(fuel[k])
		}
		b.ReportMetric(math.Pow(product, 1/float64(len(kernels))), fmt.Sprintf("ns/fuel-%s-table%d", c.name, c.prices))
	}
}
