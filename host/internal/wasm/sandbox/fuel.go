package sandbox

import (
	"errors"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm/meter"
)

// DefaultPrices is the price table of a contest that names none.
const DefaultPrices = 2

// KnownPrices reports whether there is a price table with this number.
func KnownPrices(number int) bool { return meter.PriceTable(number) != nil }

// priceTable returns nil if there is no such table.
func (s *Spec) priceTable() *meter.Table {
	if s.Prices == 0 {
		return meter.PriceTable(PriceVersion)
	}
	return meter.PriceTable(s.Prices)
}

func (in *Instance) prices() *meter.Table { return in.module.spec.priceTable() }

// fuelSlice is how much a bot may burn before it comes back to the host. Go
// cannot interrupt compiled code, so this bounds how long a bot holds up
// the garbage collector, or a cancellation.
const fuelSlice = 1 << 19

// fuelTank is the host's side of the meter's two counters.
type fuelTank struct {
	fuelCounter, stackCounter api.MutableGlobal

	allowance    int64 // left for the match, or for start-up, before the call in progress
	budget       int64 // of the call in progress
	reserve      int64 // the part of the budget not yet in the counter
	clock        int64 // nanoseconds before the call in progress: fuel spent, and sleeps
	stackGranted int64
}

func (t *fuelTank) fill(budget int64) {
	t.budget = budget
	t.pour(budget)
}

// pour puts one slice of what is left into the counter.
func (t *fuelTank) pour(left int64) {
	slice := min(left, fuelSlice)
	t.reserve = left - slice
	t.fuelCounter.Set(uint64(slice))
}

// left is negative once the call in progress has overdrawn.
func (t *fuelTank) left() int64 { return t.reserve + int64(t.fuelCounter.Get()) }

func (t *fuelTank) spent() int64 { return t.budget - max(0, t.left()) }

// errOverdrawn only unwinds the bot. Instance.call sees the overdraft in the counter.
var errOverdrawn = errors.New("out of fuel")

// pay charges for an import's work, before the work is done.
func (in *Instance) pay(fuel int64) {
	counter := int64(in.fuelCounter.Get()) - fuel
	in.fuelCounter.Set(uint64(counter))
	if counter < 0 {
		in.refuel()
	}
}

// refuel is called when a counter has gone below zero.
func (in *Instance) refuel() {
	left := in.left()
	if left < 0 {
		panic(errOverdrawn)
	}
	// The stack is granted in steps only so that a pool knows how large it has been.
	if counter := int64(in.stackCounter.Get()); counter < 0 {
		used := in.stackGranted - counter
		if used > in.prices().MaxStack {
			panic(trap("stack limit reached"))
		}
		in.stackGranted = min(used*3/2, in.prices().MaxStack)
		in.stackCounter.Set(uint64(in.stackGranted - used))
	}
	if err := in.ctx.Err(); err != nil {
		panic(hostFailure{err})
	}
	in.pour(left)
}
