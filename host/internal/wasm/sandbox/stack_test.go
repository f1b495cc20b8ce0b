package sandbox

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

func specUnder(prices int, engine Engine) Spec {
	spec := testSpec()
	spec.Prices, spec.Engine = prices, engine
	return spec
}

// overflow returns the fault of the worker's deepest move, and how many of its calls of descend got to run.
func overflow(t *testing.T, s *table) (*Fault, uint32) {
	_, _, fault := s.Move(work(1, 1<<30))
	if fault == nil {
		t.Fatal("no fault")
	}
	if want := slices.Repeat([]string{"descend"}, maxFrames); fault.Kind != FaultTrap || !slices.Equal(fault.Stack, want) {
		t.Errorf("the fault is %+v", fault)
	}
	depth := le.Uint32(s.memory.Bytes)
	s.nextMatch()
	return fault, depth
}

func TestStackLimitOfTable1(t *testing.T) {
	for _, engine := range engines {
		s := sit(t, fixture(t, "worker"), specUnder(1, engine))
		for range 2 {
			s.reply(work(1, 1599))
			s.nextMatch()
			if fault, depth := overflow(t, s); fault.Reason != "stack limit reached" || depth != 1599 {
				t.Fatalf("reached depth %d with fault %v", depth, fault)
			}
		}
	}
}

func TestStackLimitOfTable2(t *testing.T) {
	const deepest = 97_541 // the same on every processor
	s := sit(t, fixture(t, "worker"), specUnder(2, Compiler))
	for range 2 {
		s.reply(work(1, deepest))
		s.nextMatch()
		// The move function and the call that finds no room count too.
		want := fmt.Sprintf("stack limit reached: %d nested calls need more than the 32 MiB that frames may take", deepest+2)
		if fault, depth := overflow(t, s); fault.Reason != want || depth != deepest {
			t.Fatalf("reached depth %d with fault %v", depth, fault)
		}
	}
}

func TestInterpreterGivesNoResultWhereItCannotFollow(t *testing.T) {
	s := sit(t, fixture(t, "worker"), specUnder(2, Interpreter))
	if _, _, fault := s.Move(work(1, 2500)); fault == nil || fault.Kind != FaultCancelled || !strings.Contains(fault.Reason, "use the compiler") {
		t.Errorf("got %+v", fault)
	}
	s.nextMatch()
	_, want := sit(t, fixture(t, "worker"), specUnder(2, Compiler)).reply(work(1, 1900))
	if _, fuel := s.reply(work(1, 1900)); fuel != want {
		t.Errorf("the next match used %d fuel, and %d on the compiler", fuel, want)
	}
}

func TestFloodFillNests50000Deep(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		binary := compile(t, nil, "clang", "--target=wasm32", level, "-nostdlib", "-Wl,--no-entry,-z,stack-size=4194304", "testdata/flood-fill.c")
		spec := specUnder(2, Compiler)
		spec.Limits.FuelPerMove = 1e9
		// Unoptimised, the function is no longer small.
		side := map[string]uint32{"-O0": 100, "-O2": 224}[level]
		if reply, _ := sit(t, binary, spec).reply(words(side)); le.Uint32(reply) != side*side {
			t.Errorf("%s filled %d cells", level, le.Uint32(reply))
		}
	}
}

func TestMeasuredFrameReplacesALargerEstimate(t *testing.T) {
	const unused, recurse = "\x20\x00\x45\x1a", "\x41\x00\x10\x01\x1a"
	bot := hostile.Bot([]wasm.Type{wasm.I32}, strings.Repeat(unused, 20_000)+recurse).Encode()
	spec := specUnder(2, Compiler)
	spec.Limits.FuelPerMove = 1e9
	for measured, calls := range map[int64]string{0: " 418 ", 16 << 10: " 2049 "} {
		spec.MeasuredFrame = measured
		if _, _, fault := sit(t, bot, spec).Move(nil); fault == nil || !strings.Contains(fault.Reason, calls) {
			t.Errorf("with frames measured at %d: %+v", measured, fault)
		}
	}
}
