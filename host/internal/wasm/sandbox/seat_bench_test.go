package sandbox

import (
	"testing"

	"ludus/bots"
)

// BenchmarkSeat sets five moves and a reset against five moves on a new, unmetered instance.
func BenchmarkSeat(b *testing.B) {
	rust := func(b *testing.B, flags ...string) []byte {
		return compile(b, nil, "rustc", "--target=wasm32-unknown-unknown", append(flags, "-O", "--crate-type=cdylib", "testdata/bench/vote.rs")...)
	}
	b.Run("c", func(b *testing.B) {
		binary, _ := bots.Module("weakest-link", "sniper")
		benchmarkSeat(b, binary)
	})
	b.Run("rust", func(b *testing.B) { benchmarkSeat(b, rust(b)) })
	b.Run("rust-growing", func(b *testing.B) { benchmarkSeat(b, rust(b, "--cfg=grows")) })
	b.Run("go", func(b *testing.B) { benchmarkSeat(b, compileGo(b, "./testdata/bench/go")) })
}

func benchmarkSeat(b *testing.B, binary []byte) {
	const seats, moves = 20, 5
	m, pool, message, start := load(b, binary, testSpec()), NewPool(b.Context()), vote(0, 5), unmetered(b, binary)
	defer pool.Close()
	times := race(b, func() {
		for range seats {
			in, err := pool.Acquire(m, nil, nil)
			if err != nil {
				b.Fatal(err)
			}
			for range moves {
				if _, _, fault := in.Move(message); fault != nil {
					b.Fatal(fault)
				}
			}
			pool.Release(in)
		}
	}, func() {
		for range seats {
			instance, buffer := start()
			move := instance.ExportedFunction("weakest_link_v1")
			for range moves {
				instance.Memory().Write(buffer, message)
				if _, err := move.Call(b.Context(), uint64(len(message))); err != nil {
					b.Fatal(err)
				}
			}
			_ = instance.Close(b.Context())
		}
	})
	b.ReportMetric(times[0]/seats/1e3, "µs/seat")
	b.ReportMetric(times[1]/seats/1e3, "µs/instance")
	b.ReportMetric(times[1]/times[0], "x-faster")
}
