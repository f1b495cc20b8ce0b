package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"math/rand/v2"
	"slices"
)

// Start-up runs before there is a match, so its clock and its random numbers are always the same, and so
// would be a generator that it seeds from them. A launcher therefore tells of a script's generators, and the
// host fills them anew for each match. An other start, with another date and other numbers, shows which ones to fill.

// generator is the state of a random number generator, in a script's memory.
type generator struct {
	address, length uint32
	unseeded        bool    // it was given no seed, and so is meant to vary
	seed            seedSum // otherwise, of its state when it was seeded
	words           []byte  // to set along with it: each an address and a value, of 4 bytes
}

type seedSum [sha256.Size]byte

// noteGenerator takes a generator's address, its length and whether it is unseeded, each in 4 bytes, and then
// its words. That replaces what was said of this address before. A length of 0 says that the generator is gone.
func (in *Instance) noteGenerator(data []byte) {
	const header, mostWords, mostGenerators = 12, 8, 1024
	if len(data) < header || len(data) > header+8*mostWords || len(data)%8 != header%8 {
		return
	}
	g := generator{address: le.Uint32(data), length: le.Uint32(data[4:]), unseeded: le.Uint32(data[8:]) != 0, words: slices.Clone(data[header:])}
	g.seed = sha256.Sum256(in.paidBytes(g.address, g.length))
	known := &in.program.first.generators
	in.pay(int64(len(*known)))
	*known = slices.DeleteFunc(*known, func(old generator) bool { return old.address == g.address })
	if g.length > 0 && len(*known) < mostGenerators {
		*known = append(*known, g)
	}
}

// findFixedSeeds finds the generators whose seeds owe nothing to chance, such as Random(42).
func (m *Image) findFixedSeeds(ctx context.Context, first *Instance) error {
	if first.program == nil || m.spec.otherStart || !slices.ContainsFunc(first.program.first.generators, func(g generator) bool { return !g.unseeded }) {
		return nil
	}
	other := m.withOtherStart()
	defer other.Close()
	if err := other.findBase(); err != nil {
		return err
	}
	in, err := other.blank(ctx)
	if err != nil {
		return err
	}
	defer in.close()
	if err := in.startFromScratch(); err != nil && !errors.As(err, new(*Refusal)) {
		return err
	}
	otherSeeds := map[seedSum]bool{}
	for _, g := range in.program.first.generators {
		otherSeeds[g.seed] = true
	}
	m.fixedSeeds = map[seedSum]bool{}
	for _, g := range first.program.first.generators {
		m.fixedSeeds[g.seed] = otherSeeds[g.seed]
	}
	return nil
}

func (m *Image) withOtherStart() *Image {
	other := &Image{code: m.share(), spec: m.spec, files: m.files, fullBank: m.fullBank, fixedSeeds: m.fixedSeeds}
	other.spec.otherStart = true
	return other
}

// OtherStart returns the bot as its start-up would leave it on another date, with other random numbers.
// If that plays a match differently, then the bot has drawn once for all matches what it may have meant to vary.
// It returns nil if start-up reads neither, or fails with those.
func (m *Image) OtherStart(ctx context.Context) (*Image, error) {
	if !m.state.SawChance {
		return nil, nil
	}
	other := m.withOtherStart()
	if err := other.loadState(ctx); err != nil {
		if other.Close(); errors.As(err, new(*Refusal)) {
			return nil, nil
		}
		return nil, err
	}
	return other, nil
}

// startStream is what start-up draws from.
func startStream() Random { return rand.NewChaCha8([32]byte{}) }

// sawChance reports whether the start-up that has just ended read a clock or drew a number.
func (in *Instance) sawChance() bool {
	return in.dates.Read != [2]bool{} || in.random.Uint64() != startStream().Uint64()
}

// reseed fills a script's generators as a match begins.
func (in *Instance) reseed() {
	generators := in.program.first.generators
	if len(generators) == 0 {
		return
	}
	side := in.sideStream(forGenerators)
	own := in.random
	in.random = side
	for i := range generators {
		if g := &generators[i]; g.unseeded || !in.module.fixedSeeds[g.seed] {
			in.draw(in.bytes(g.address, uint64(g.length)))
			for word := range slices.Chunk(g.words, 8) {
				copy(in.bytes(le.Uint32(word), 4), word[4:])
			}
		}
	}
	in.random = own
}

// The uses of side streams.
const forGenerators, forClocks = 0, 1

// sideStream expands the next number of the seat's stream, and puts that back,
// so that the bot goes on to draw the numbers that any other in its seat would. It lasts until the next call.
func (in *Instance) sideStream(use byte) Random {
	in.peeked.first, in.peeked.drawn = in.random.Uint64(), false
	if in.random != &in.peeked {
		in.peeked.rest, in.random = in.random, &in.peeked
	}
	seed := [32]byte{8: use}
	le.PutUint64(seed[:], in.peeked.first)
	in.side.Seed(seed)
	return &in.side
}

// putBack is a stream whose first number has been looked at.
type putBack struct {
	first uint64
	drawn bool
	rest  Random
}

func (p *putBack) Uint64() uint64 {
	if p.drawn {
		return p.rest.Uint64()
	}
	p.drawn = true
	return p.first
}
