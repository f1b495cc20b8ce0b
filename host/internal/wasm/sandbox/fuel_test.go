package sandbox

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

func work(rounds, calls uint32) []byte { return words(rounds, calls) }

// By docs/fuel.md: a round pays for sub, gt and br_if.
const fuelPerRound = 3

func TestFuelIsExactAcrossSlices(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		const rounds = 5 * fuelSlice / fuelPerRound
		s := sit(t, fixture(t, "worker"), spec)
		_, least := s.reply(work(1, 1))
		_, needed := s.reply(work(1+rounds, 1))
		if needed-least != rounds*fuelPerRound {
			t.Errorf("%d rounds cost %d", rounds, needed-least)
		}

		spec.Limits.FuelPerMove = needed
		if _, fuel := sit(t, fixture(t, "worker"), spec).reply(work(1+rounds, 1)); fuel != needed {
			t.Errorf("with just enough, it used %d of %d", fuel, needed)
		}
		spec.Limits.FuelPerMove--
		if _, fuel, fault := sit(t, fixture(t, "worker"), spec).Move(work(1+rounds, 1)); fault == nil || fault.Reason != reasonMoveFuel || fuel != needed-1 {
			t.Errorf("one short of %d, it used %d with fault %v", needed, fuel, fault)
		}
	})
}

func fuelOf(t *testing.T, bot *wasm.Module) int64 {
	_, fuel := sit(t, bot.Encode(), testSpec()).reply(nil)
	return fuel
}

func TestOnlyAFewInstructionsInARowAreFree(t *testing.T) {
	const paid = "\x41\x00\x1a"
	for name, pair := range map[string]string{"constants": "\x41\x00\x42\x00", "moves": "\x20\x00\x21\x00", "loops": "\x03\x40\x0b"} {
		passing := func(pairs int) int64 {
			return fuelOf(t, hostile.Bot(nil, "\x02\x40"+paid+strings.Repeat(pair, pairs)+"\x0c\x00\x0b"))
		}
		if none, few, many := passing(0), passing(8), passing(508); few != none || many != none+1000 {
			t.Errorf("0, 16 and 1,016 %s cost %d, %d and %d", name, none, few, many)
		}
	}
}

func TestJumpsCostMoreInALargeModule(t *testing.T) {
	const yes, no, forward = "\x41\x01", "\x41\x00", "\x0d\x00"
	for code, landings := range map[string]int64{
		"":                                  0,
		"\x02\x40" + yes + forward + "\x0b": 1, "\x02\x40" + no + forward + "\x0b": 0,
		yes + "\x04\x40\x0b": 0, no + "\x04\x40\x0b": 1,
		yes + "\x04\x40\x05\x0b": 1, no + "\x04\x40\x05\x0b": 1,
		"\x03\x40\x20\x00\x45\x22\x00\x0d\x00\x0b": 0, // goes round twice
		no + "\x10\x00\x1a":                        2,
	} {
		small := fuelOf(t, hostile.Bot(nil, code))
		for padding, price := range map[int]int64{10 << 10: 0, 36 << 10: 3, 1 << 20: 20} {
			bot := hostile.Bot(nil, code)
			bot.Funcs = append(bot.Funcs, wasm.Func{Type: 1, Body: []byte("\x00" + strings.Repeat("\x01", padding) + "\x0b")})
			// The move itself is a call, which counts as two.
			if more := fuelOf(t, bot) - small; more != (2+landings)*price {
				t.Errorf("%x costs %d more beside %d bytes of code", code, more, padding)
			}
		}
	}
}

// The first deep move is interrupted for more stack again and again, and the second is not.
func TestFuelIsExactAcrossGrantsOfStack(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		s := sit(t, fixture(t, "worker"), spec)
		_, first := s.reply(work(1, 1500))
		if _, second := s.reply(work(1, 1500)); first != second {
			t.Errorf("%d fuel, then %d", first, second)
		}
	})
}

func TestFuelFaultSaysWhere(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		_, _, fault := sit(t, fixture(t, "worker"), spec).Move(work(1<<30, 2))
		if fault == nil || fault.Kind != FaultFuel || !slices.Equal(fault.Stack, []string{"spin", "descend", "descend", "move"}) {
			t.Errorf("got %v", fault)
		}
	})
}

func TestMatchBudget(t *testing.T) {
	spec := testSpec()
	_, each := sit(t, fixture(t, "worker"), spec).reply(work(100, 1))
	spec.Limits.FuelPerMatch = 2*each + 10
	s := sit(t, fixture(t, "worker"), spec)
	for range 2 {
		s.reply(work(100, 1))
		s.reply(work(100, 1))
		if _, fuel, fault := s.Move(work(100, 1)); fault == nil || fault.Reason != reasonMatchFuel || fuel != 10 {
			t.Errorf("the third move used %d with fault %v", fuel, fault)
		}
		s.nextMatch()
	}
}

func TestLargeMemoryPaysUpkeepFromTheMatch(t *testing.T) {
	spec := testSpec()
	spec.Limits.FuelPerMatch = 5_000_000
	bot := hostile.Bot(nil, "\x03\x40\x0c\x00\x0b")
	for pages, upkeep := range map[uint32]int64{1: 0, 16: 0, 17: meter.PricePerPage, 1024: 1008 * meter.PricePerPage} {
		bot.Memories[0].Min = pages
		if _, fuel, _ := sit(t, bot.Encode(), spec).Move(nil); fuel != spec.Limits.FuelPerMatch-upkeep {
			t.Errorf("with %d pages, %d fuel was left for moves", pages, fuel)
		}
	}
}

func TestSpinningBotYieldsToCollectorAndCancellation(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch = MaxFuel, MaxFuel
		for _, name := range []string{"endless-loop", "call-tree", "log-flood", "fill-loop", "random-flood"} {
			ctx, cancel := context.WithCancel(t.Context())
			pool := NewPool(ctx)
			in, err := pool.Acquire(load(t, hostile.Named(t, name).Binary, spec), seatStream(), nil)
			if err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(10*time.Millisecond, func() {
				runtime.GC() // needs every goroutine to stop
				cancel()
			})
			if _, _, fault := in.Move(nil); fault == nil || fault.Kind != FaultCancelled {
				t.Errorf("%s ended with %v", name, fault)
			}
			pool.Release(in)
			pool.Close()
		}
	})
}

func TestProfileAccountsForAllFuel(t *testing.T) {
	spec := testSpec()
	_, plain := sit(t, fixture(t, "worker"), spec).reply(work(1000, 2))
	spec.Profile = true
	s := sit(t, fixture(t, "worker"), spec)
	if _, fuel := s.reply(work(1000, 2)); fuel != plain {
		t.Errorf("profiling changed %d fuel to %d", plain, fuel)
	}
	samples := s.Profile()
	if last := samples[len(samples)-1]; !slices.Equal(last.Stack, []string{"spin", "descend", "descend", "move"}) || last.Fuel != 1+1000*fuelPerRound {
		t.Errorf("the innermost sample is %v", last)
	}

	s.Move(work(1<<30, 1))
	var total int64
	for _, sample := range s.Profile() {
		total += sample.Fuel
	}
	if total != plain+spec.Limits.FuelPerMove {
		t.Errorf("after an overdraft, the samples add up to %d", total)
	}
	if s.nextMatch(); len(s.Profile()) > 0 {
		t.Error("a new match has samples")
	}
}

// The module traps if its remainder is wrong, as wazero's own is on arm64.
func TestRemainderAmongManyLiveValues(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		const want = 677 // what stands in for the remainder costs no more
		if _, fuel := sit(t, fixture(t, "remainder"), spec).reply(vote(0, 5)); spec.Prices == 1 && fuel != want {
			t.Errorf("it used %d fuel, not %d", fuel, want)
		}
	})
}
