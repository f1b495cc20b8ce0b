package sandbox

import (
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm/meter"
)

// DefaultPrices is the price table of a contest that names none.
const DefaultPrices = 2

// KnownPrices reports whether there is a price table with this number.
func KnownPrices(number int) bool { return meter.PriceTable(number) != nil }

// priceTable returns nil if there is no such table.
func (s *Spec) priceTable() *meter.Table { return meter.PriceTable(s.Prices) }

func (in *Instance) prices() *meter.Table { return in.module.spec.priceTable() }

// fuelSlice is how much a bot may burn before it comes back to the host. Go
// cannot interrupt compiled code, so this bounds how long a bot holds up
// the garbage collector, or a cancellation.
const fuelSlice = 1 << 19

// fuelTank is the host's side of the meter's two counters.
type fuelTank struct {
	fuelCounter, stackCounter api.MutableGlobal

	allowance int64 // left for the match, or for start-up, before the call in progress
	bank      int64 // what the next move may use after its own fuel
	budget    int64 // of the call in progress
	borrowed  int64 // the part of the budget that is from the bank
	reserve   int64 // the part of the budget not yet in the counter
	clock     int64 // nanoseconds before the call in progress: fuel spent, and sleeps
	stackSize int64 // bytes granted so far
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

// gauge is what a bot is told that it has left. It leaves out the bank, so that a search that runs it down does not drain that.
func (t *fuelTank) gauge() uint64 { return uint64(max(0, t.left()-t.borrowed)) }

// fullBank is what a seat's bank begins with, and the most that it holds.
func (l *Limits) fullBank() int64 {
	if l.FuelBank > l.FuelPerMatch/max(1, l.FuelPerMove) {
		return l.FuelPerMatch // no move could use more
	}
	return l.FuelBank * l.FuelPerMove
}

func (t *fuelTank) spent() int64 { return t.budget - max(0, t.left()) }

// stackTaken is what the calls in progress have taken from the stack counter, in its own units.
func (t *fuelTank) stackTaken() int64 {
	return meter.StackCounter(t.stackSize) - int64(t.stackCounter.Get())
}

// setStackTaken takes 0 for an empty stack, or else what stackTaken gave.
func (t *fuelTank) setStackTaken(taken int64) {
	t.stackCounter.Set(uint64(meter.StackCounter(t.stackSize) - taken))
}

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
	if int64(in.stackCounter.Get()) < 0 {
		in.grantStack()
	}
	if in.Tick != nil {
		in.Tick()
	}
	if err := in.ctx.Err(); err != nil {
		panic(hostFailure{err})
	}
	in.pour(left)
}

// grantStack gives more room, or traps. It goes in steps only so that a pool knows how large the stack has been.
func (in *Instance) grantStack() {
	taken, table := in.stackTaken(), in.prices()
	bytes, calls := meter.ReadStack(taken)
	if bytes > table.MaxStack {
		reason := "stack limit reached"
		if table.Number >= 2 {
			reason += fmt.Sprintf(": %d nested calls need more than the %d MiB that frames may take", calls, table.MaxStack>>20)
		}
		panic(trap(reason))
	}
	in.stackSize = min(bytes*3/2, table.MaxStack)
	in.setStackTaken(taken)
}
