package sandbox

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"ludus/host/internal/testkit"
)

// compile runs a compiler with "-o FILE" after its first argument, and returns the file.
func compile(t testing.TB, env []string, program, first string, rest ...string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "bot.wasm")
	command := exec.Command(testkit.Require(t, program), slices.Concat([]string{first, "-o", out}, rest)...)
	command.Env = append(os.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	binary, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func compileGo(t testing.TB, dir string) []byte {
	return compile(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "go", "build", "-buildmode=c-shared", dir)
}

// race times rivals in turn until the benchmark ends, and returns the median time of each.
func race(b *testing.B, rivals ...func()) []float64 {
	times := make([][]float64, len(rivals))
	for b.Loop() {
		for i, rival := range rivals {
			start := benchClock()
			rival()
			times[i] = append(times[i], float64(benchClock()-start))
		}
	}
	medians := make([]float64, len(rivals))
	for i, t := range times {
		slices.Sort(t)
		medians[i] = t[len(t)/2]
	}
	b.ReportMetric(0, "ns/op")
	return medians
}

// unmetered compiles a module on plain wazero. The function that it returns
// starts a new instance, and gives the address of its buffer.
func unmetered(b *testing.B, binary []byte) func() (api.Module, uint32) {
	ctx := b.Context()
	runtime := wazero.NewRuntime(ctx)
	b.Cleanup(func() { _ = runtime.Close(ctx) })
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	compiled, err := runtime.CompileModule(ctx, binary)
	if err != nil {
		b.Fatal(err)
	}
	return func() (api.Module, uint32) {
		instance, err := runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize"))
		if err != nil {
			b.Fatal(err)
		}
		address, err := instance.ExportedFunction("ludus_buffer").Call(ctx, 80)
		if err != nil {
			b.Fatal(err)
		}
		return instance, uint32(address[0])
	}
}

func BenchmarkMetering(b *testing.B) {
	b.Run("c", func(b *testing.B) {
		benchmarkKernels(b, compile(b, nil, "clang", "--target=wasm32", "-O2", "-nostdlib", "-mbulk-memory", "-Wl,--no-entry", "testdata/bench/kernels.c"))
	})
	b.Run("go", func(b *testing.B) { benchmarkKernels(b, compileGo(b, "./testdata/bench/go")) })
}

func benchmarkKernels(b *testing.B, binary []byte) {
	plain, address := unmetered(b, binary)()
	kernels := []struct {
		name string
		size int
	}{{"recursion", 25}, {"sieve", 18}, {"matrix", 64}, {"playouts", 50}}
	var rivals []func()
	for _, kernel := range kernels {
		spec := testSpec()
		spec.Export = kernel.name
		spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch = MaxFuel, MaxFuel
		s, function, message := sit(b, binary, spec), plain.ExportedFunction(kernel.name), make([]byte, kernel.size)
		rivals = append(rivals, func() {
			if _, err := function.Call(b.Context(), uint64(kernel.size)); err != nil {
				b.Fatal(err)
			}
		}, func() {
			want, _ := plain.Memory().Read(address, 4)
			if got, _ := s.reply(message); !bytes.Equal(got, want) {
				b.Fatalf("%s gives %x metered and %x unmetered", kernel.name, got, want)
			}
		})
	}
	times, product := race(b, rivals...), 1.0
	for i, kernel := range kernels {
		ratio := times[2*i+1] / times[2*i]
		b.ReportMetric(ratio, "x-"+kernel.name)
		product *= ratio
	}
	b.ReportMetric(math.Pow(product, 1/float64(len(kernels))), "x-geomean")
}
