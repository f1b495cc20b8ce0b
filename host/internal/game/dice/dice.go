// Package dice derives every random stream of a contest from its seed.
//
// Results depend on each bit of this package. It therefore takes only ChaCha8,
// which has a specification, from the standard library, and makes its own
// ranges and shuffles.
package dice

import (
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// Scope says what a Source's number counts.
type Scope string

// The scopes that have streams.
const (
	Block Scope = "block"
	Match Scope = "match"
)

// Source names the family of streams that belongs to one block or match.
type Source struct {
	Seed   string
	Game   string
	Scope  Scope
	Number int
	// Case counts round a contest's cases, to the one that is played. No stream depends on it.
	Case int
}

// Stream returns a new stream for a purpose, such as "seat" 3 or "towers" 0.
func (s Source) Stream(purpose string, index int) *Stream {
	stream := new(Stream)
	stream.Reset(s, purpose, index)
	return stream
}

// Stream is a reusable sequence of random numbers. It derives its key at the
// first draw, so a stream that nobody uses costs next to nothing.
type Stream struct {
	source  Source
	purpose string
	index   int
	keyed   bool
	chacha  rand.ChaCha8
}

// Reset turns s into the start of source.Stream(purpose, index) without allocating.
func (s *Stream) Reset(source Source, purpose string, index int) {
	s.source, s.purpose, s.index, s.keyed = source, purpose, index, false
}

// deriveKey prefixes each text with its length, so that no two names share a key.
func (s *Stream) deriveKey() {
	var scratch [192]byte
	name := scratch[:0]
	for _, text := range [...]string{s.source.Seed, s.source.Game, string(s.source.Scope), s.purpose} {
		name = binary.LittleEndian.AppendUint64(name, uint64(len(text)))
		name = append(name, text...)
	}
	name = binary.LittleEndian.AppendUint64(name, uint64(s.source.Number))
	name = binary.LittleEndian.AppendUint64(name, uint64(s.index))
	s.chacha.Seed(sha256.Sum256(name))
	s.keyed = true
}

// Uint64 returns the next 64 bits.
func (s *Stream) Uint64() uint64 {
	if !s.keyed {
		s.deriveKey()
	}
	return s.chacha.Uint64()
}

// Float64 returns a uniform draw from [0, 1).
func (s *Stream) Float64() float64 {
	// The conversion keeps the scaling from fusing with a caller's addition.
	return float64(float64(s.Uint64()>>11) * 0x1p-53)
}

// IntN returns a uniform draw from [0, n), by Lemire's method. n must be positive.
func (s *Stream) IntN(n int) int {
	bound := uint64(n)
	draw, low := bits.Mul64(s.Uint64(), bound)
	if low < bound {
		for biased := -bound % bound; low < biased; {
			draw, low = bits.Mul64(s.Uint64(), bound)
		}
	}
	return int(draw)
}

// Permute fills order with a uniformly drawn permutation of its indices.
func (s *Stream) Permute(order []int) {
	for i := range order {
		j := s.IntN(i + 1)
		order[i] = order[j]
		order[j] = i
	}
}
