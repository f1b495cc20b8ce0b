package dice

import (
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"testing"
)

var source = Source{Seed: "1", Game: "g", Scope: Match, Number: 2}

// Stored results replay only while the derivation stays as documented.
func TestDerivation(t *testing.T) {
	const pad = "\x00\x00\x00\x00\x00\x00\x00"
	name := "\x01" + pad + "1" + "\x01" + pad + "g" + "\x05" + pad + "match" + "\x04" + pad + "seat" + "\x02" + pad + "\x03" + pad
	want := rand.NewChaCha8(sha256.Sum256([]byte(name)))
	stream := source.Stream("other", 0)
	stream.Uint64()
	stream.Reset(source, "seat", 3)
	for i := range 100 {
		if got, want := stream.Uint64(), want.Uint64(); got != want {
			t.Fatalf("draw %d is %x, want %x", i, got, want)
		}
	}
}

func TestPermutationsAreEquallyLikely(t *testing.T) {
	const draws, permutations = 48000, 24
	stream := source.Stream("test", 0)
	counts := map[[4]int]float64{}
	for range draws {
		var order [4]int
		stream.Permute(order[:])
		counts[order]++
	}
	if len(counts) != permutations {
		t.Fatalf("saw %d orders, want %d", len(counts), permutations)
	}
	const expected = draws / permutations
	for order, count := range counts {
		if math.Abs(count-expected) > 4*math.Sqrt(expected) {
			t.Errorf("%v came %v times, want about %d", order, count, expected)
		}
	}
}

func TestResetAllocatesNothing(t *testing.T) {
	var stream Stream
	if n := testing.AllocsPerRun(10, func() { stream.Reset(source, "seat", 0); stream.Float64() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
