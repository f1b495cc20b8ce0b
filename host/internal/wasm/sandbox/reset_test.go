package sandbox

import (
	"bytes"
	"slices"
	"testing"

	"ludus/host/internal/testkit/hostile"
)

func TestThousandthMatchIsLikeTheFirst(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		s := sit(t, hostile.Named(t, "stateful").Binary, spec)
		_, firstFuel := s.reply(vote(0, 5))
		// The check itself can fail: here the state is spoilt.
		if reply, _ := s.reply(vote(0, 5)); !bytes.Equal(reply, words(0)) {
			t.Fatalf("the bot did not notice its own changes: %v", reply)
		}
		for match := range 1000 {
			if s.nextMatch(); match%2 == 0 {
				if _, _, fault := s.Move(vote(0, 9)); fault == nil || fault.Reason != "unreachable" {
					t.Fatalf("match %d: fault %v", match, fault)
				}
			} else if reply, fuel := s.reply(vote(0, 5)); !bytes.Equal(reply, words(5)) || fuel != firstFuel {
				t.Fatalf("match %d: reply %v for %d fuel", match, reply, fuel)
			}
		}
	})
}

func TestStartUpIsFixedAndTheHostsSideIsReset(t *testing.T) {
	const startDraw, startClock, moveDraw, moveClock, order = 0, 8, 16, 24, 32
	s := sit(t, fixture(t, "start-up"), testSpec())
	first, fuel := s.reply(nil)
	first = slices.Clone(first)
	if le.Uint32(first[order:]) != 123 {
		t.Errorf("start-up ran in the order %d", le.Uint32(first[order:]))
	}
	if le.Uint64(first[moveDraw:]) != seatStream().Uint64() || le.Uint64(first[startDraw:]) == seatStream().Uint64() {
		t.Error("moves must draw from the seat's stream, and start-up from another")
	}
	if le.Uint64(first[moveClock:]) <= le.Uint64(first[startClock:]) {
		t.Error("the clock did not go on from start-up")
	}
	if second, _ := s.reply(nil); le.Uint64(second[moveClock:]) != le.Uint64(first[moveClock:])+uint64(fuel) {
		t.Error("the clock does not follow fuel")
	}

	s.nextMatch()
	for _, other := range []*table{s, sit(t, fixture(t, "start-up"), testSpec())} {
		if again, _ := other.reply(nil); !bytes.Equal(again, first) {
			t.Errorf("got %x, then %x", first, again)
		}
	}
}

func TestSeatsShareNothing(t *testing.T) {
	m := load(t, hostile.Named(t, "stateful").Binary, testSpec())
	for _, s := range []*table{sitAt(t, m), sitAt(t, m)} {
		if reply, _ := s.reply(vote(0, 5)); !bytes.Equal(reply, words(5)) {
			t.Error("a seat saw another's changes")
		}
	}
}

func TestMatchesAllocateNothing(t *testing.T) {
	for _, binary := range [][]byte{hostile.Named(t, "stateful").Binary, fixture(t, "start-up")} {
		m, pool, stream, message := load(t, binary, testSpec()), NewPool(t.Context()), seatStream(), vote(0, 5)
		allocations := testing.AllocsPerRun(100, func() {
			in, _ := pool.Acquire(m, stream, nil)
			if _, _, fault := in.Move(message); fault != nil {
				t.Fatal(fault)
			}
			pool.Release(in)
		})
		if pool.Close(); allocations > 0 {
			t.Errorf("%v allocations a match", allocations)
		}
	}
}
