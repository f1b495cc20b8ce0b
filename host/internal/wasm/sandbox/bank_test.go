package sandbox

import (
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
)

func TestTheBank(t *testing.T) {
	const move = 30_000
	for _, c := range []struct {
		name  string
		moves []float64 // how many moves' worth each asks for
		match int64
		fault string
		spent float64 // by the last
	}{
		{name: "it begins full", moves: []float64{10.9}, spent: 10.9},
		{name: "and no fuller", moves: []float64{0, 0, 0, 11.1}, fault: reasonBankFuel, spent: 11},
		{name: "it runs down", moves: []float64{6, 5, 2.5}, fault: reasonBankFuel, spent: 2},
		{name: "unused fuel refills it", moves: []float64{10.9, 0.5, 0.5, 0, 2.9}, spent: 2.9},
		{name: "used fuel does not", moves: []float64{10.9, 0.99, 0.99, 1.5}, fault: reasonBankFuel, spent: 1.12},
		{name: "the match's limit holds", moves: []float64{1, 9}, match: 5 * move, fault: reasonMatchFuel, spent: 4},
	} {
		spec := testSpec()
		spec.Limits.FuelPerMove, spec.Limits.FuelBank = move, 10
		if c.match > 0 {
			spec.Limits.FuelPerMatch = c.match
		}
		s := sit(t, fixture(t, "worker"), spec)
		for range 2 {
			var fuel int64
			var fault *Fault
			for _, share := range c.moves {
				if fault != nil {
					t.Fatalf("%s: too soon: %+v", c.name, fault)
				}
				_, fuel, fault = s.Move(work(uint32(share*move/fuelPerRound), 1))
			}
			if off := float64(fuel)/move - c.spent; off > 0.03 || off < -0.03 || (fault == nil) != (c.fault == "") || fault != nil && !strings.HasPrefix(fault.Reason, c.fault) {
				t.Errorf("%s: %d fuel, and %+v", c.name, fuel, fault)
			}
			s.nextMatch()
		}
	}
}

func TestTheGaugeLeavesOutTheBank(t *testing.T) {
	spec := testSpec()
	spec.Limits.FuelBank = 10
	// It reads the gauge until that says 0, and then once more.
	const drain = "\x03\x40\x10\x00\x50\x45\x0d\x00\x0b" + "\x41\x80\x08\x10\x00\x37\x00\x00\x41\x08\x0f"
	s := sit(t, importing(hostile.Bot(nil, drain), importNamed("ludus.fuel")).Encode(), spec)
	for range 12 {
		if reply, fuel := s.reply(nil); le.Uint64(reply) != 0 || fuel < spec.Limits.FuelPerMove || fuel > spec.Limits.FuelPerMove+200 {
			t.Fatalf("%d left after %d", le.Uint64(reply), fuel)
		}
	}
}

func TestTheLargestLimitsDoNotOverflowTheBank(t *testing.T) {
	spec := testSpec()
	spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch, spec.Limits.FuelBank = MaxFuel, MaxFuel, 1<<10
	sit(t, fixture(t, "worker"), spec).reply(work(1000, 1))
}

// A book of slices is much for Go's collector to go through, and it does so within a single move.
func TestAGoBotWithABookNeedsTheBank(t *testing.T) {
	binary := compile(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "go", "build", "./testdata/programs/book")
	for bank, wantFault := range map[int64]bool{0: true, 10: false} {
		spec := testSpec()
		spec.Limits.FuelBank = bank
		s := sit(t, binary, spec)
		var fault *Fault
		var total int64
		const moves = 150
		for i := 0; i < moves && fault == nil; i++ {
			var fuel int64
			_, fuel, fault = s.Move([]byte("{}"))
			total += fuel
		}
		if (fault != nil) != wantFault || total > moves*spec.Limits.FuelPerMove/4 {
			t.Errorf("with a bank of %d: %d fuel, and %+v", bank, total, fault)
		}
	}
}
