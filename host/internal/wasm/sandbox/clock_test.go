package sandbox

import (
	"math/rand/v2"
	"testing"
	"time"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
)

func TestEachMatchHasItsOwnDate(t *testing.T) {
	spec := testSpec()
	// readings returns the first of a clock in some matches, after a start-up that read it or not.
	readings := func(clock uint32, readInStartUp bool) (seconds, instants map[uint64]bool) {
		m, pool := load(t, hostile.Bot(nil, "").Encode(), spec), NewPool(t.Context())
		defer pool.Close()
		seconds, instants = map[uint64]bool{}, map[uint64]bool{}
		for match := range uint64(40) {
			seed := match % 20
			m.instances[0].startState.dates.Read[min(clock, 1)] = readInStartUp
			in := testkit.Must(pool.Acquire(m, rand.NewPCG(seed, 0), nil))
			now := in.now(clock)
			seconds[now/uint64(time.Second)], instants[now] = true, true
			if in.now(clock) != now || in.random.Uint64() != rand.NewPCG(seed, 0).Uint64() {
				t.Error("reading the clock moved it, or the seat's stream")
			}
			pool.Release(in)
		}
		return seconds, instants
	}
	for _, c := range []struct {
		name                      string
		clock                     uint32
		read, referee, format1    bool
		wantSeconds, wantInstants int
	}{
		{"the wall clock", wallClock, false, false, false, 20, 20},
		{"another", lastClock, false, false, false, 20, 20},
		{"one that start-up read", wallClock, true, false, false, 1, 20},
		{"a referee's that start-up read", wallClock, true, true, false, 20, 20},
		{"format 1", wallClock, false, true, true, 1, 1},
	} {
		spec.Referee, spec.Format1 = c.referee, c.format1
		if seconds, instants := readings(c.clock, c.read); len(seconds) != c.wantSeconds || len(instants) != c.wantInstants {
			t.Errorf("%s: 20 matches, each played twice, began in %d seconds and at %d instants", c.name, len(seconds), len(instants))
		}
	}
}
