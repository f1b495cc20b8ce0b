package sandbox

import (
	"fmt"
	"slices"
	"testing"

	"ludus/bots"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

// loadMarked loads a distinct copy of a module, with marks or without.
func loadMarked(b *testing.B, binary []byte, spec Spec, marked bool) *Image {
	defer func(usual func(*wasm.Module, bool) bool) { marksPay = usual }(marksPay)
	marksPay = func(*wasm.Module, bool) bool { return marked }
	return load(b, fmt.Appendf(slices.Clip(binary), "\x00\x06\x05%5t", marked), spec)
}

// BenchmarkReset times a seat of five moves under each way of restoring memory that this system has.
func BenchmarkReset(b *testing.B) {
	b.Run("c", func(b *testing.B) {
		binary, _ := bots.Module("weakest-link", "sniper")
		benchmarkReset(b, binary)
	})
	b.Run("rust", func(b *testing.B) {
		benchmarkReset(b, compile(b, nil, "rustc", "--target=wasm32-unknown-unknown", "-O", "--crate-type=cdylib", "testdata/bench/vote.rs"))
	})
	b.Run("go", func(b *testing.B) { benchmarkReset(b, compileGo(b, "./testdata/bench/go")) })
	b.Run("20MiB", func(b *testing.B) { benchmarkReset(b, fixture(b, "heavy")) })
}

func benchmarkReset(b *testing.B, binary []byte) {
	const seats, moves = 10, 5
	var names []string
	var rivals []func()
	add := func(name string, method memory.Method, marked bool) {
		spec, message := heavySpec(testSpec()), vote(0, 5)
		spec.method = method
		s := sitAt(b, loadMarked(b, binary, spec, marked))
		names, rivals = append(names, name), append(rivals, func() {
			for range seats {
				for range moves {
					if _, _, fault := s.Move(message); fault != nil {
						b.Fatal(fault)
					}
				}
				s.pool.Release(s.Instance)
				s.Instance, _ = s.pool.Acquire(s.module, nil, nil)
			}
		})
	}
	for method := memory.Best(); method <= memory.Compare; method++ {
		add(methodNames[method], method, false)
	}
	if m, _ := wasm.Decode(binary); m.CodeSize() <= meter.MaxMarkedCode {
		add("marks", memory.Compare, true)
	}
	for i, time := range race(b, rivals...) {
		b.ReportMetric(time/seats/1e3, "µs/"+names[i])
	}
}

// BenchmarkMarking times kernels with marks over the same without.
func BenchmarkMarking(b *testing.B) {
	binary := compile(b, nil, "clang", "--target=wasm32", "-O2", "-nostdlib", "-mbulk-memory", "-Wl,--no-entry", "testdata/bench/kernels.c")
	kernels := []struct {
		name string
		size int
	}{{"sieve", 18}, {"matrix", 64}, {"playouts", 50}}
	var rivals []func()
	for _, kernel := range kernels {
		spec, message := testSpec(), make([]byte, kernel.size)
		spec.Export, spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch = kernel.name, MaxFuel, MaxFuel
		for _, marked := range []bool{false, true} {
			s := sitAt(b, loadMarked(b, binary, spec, marked))
			rivals = append(rivals, func() { s.reply(message) })
		}
	}
	times := race(b, rivals...)
	for i, kernel := range kernels {
		b.ReportMetric(times[2*i+1]/times[2*i], "x-"+kernel.name)
	}
}
