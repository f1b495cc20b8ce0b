package sandbox

import (
	"errors"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// freePages of start-up memory cost no upkeep.
const freePages = 16

// startState is what start-up left outside memory.
type startState struct {
	restore api.Function // nil if the module has no other state
	globals []uint64
	clock   int64
	// upkeep is taken from every match's fuel. It pays for putting back the
	// memory and tables that a bot could dirty for much less.
	upkeep int64

	scratch   []uint64
	shrinking bool
}

func (in *Instance) save() error {
	s := &in.startState
	s.clock = in.clock
	s.upkeep = max(0, in.MemorySize()/wasm.PageSize-freePages) * meter.PricePerPage
	if save := in.guest.ExportedFunction(meter.ExportSave); save != nil {
		results, err := save.Call(in.callContext)
		if err != nil {
			return err
		}
		s.upkeep += int64(uint32(results[0])) * meter.PricePerTableEntry
		s.globals, s.scratch = results[1:], make([]uint64, len(results)-1)
		s.restore = in.guest.ExportedFunction(meter.ExportRestore)
	}
	in.stackSize = 0 // start-up ran on stacks of its own
	return in.memory.Snapshot()
}

// reset undoes a match, whether or not it ended in a trap.
func (in *Instance) reset() error {
	s := &in.startState
	if in.memory.Restore() {
		// The engine cannot shrink a memory, but it takes whatever buffer a growth is answered with.
		s.shrinking = true
		_, ok := in.guest.Memory().Grow(1)
		s.shrinking = false
		if !ok {
			return errors.New("the engine did not take the restored memory")
		}
	}
	if s.restore == nil {
		return nil
	}
	copy(s.scratch, s.globals)
	return s.restore.CallWithStack(in.callContext, s.scratch)
}

// seat gives a reset instance the host's side of a new match.
func (in *Instance) seat(random Random, log Log) {
	in.random = random
	in.log.begin(log)
	in.clock = in.startState.clock
	in.allowance = max(0, in.module.spec.Limits.FuelPerMatch-in.startState.upkeep)
	in.setStackTaken(0)
	if in.module.spec.Profile {
		in.profile = newProfile()
	}
}

// footprint estimates the bytes of RAM that an idle instance holds.
func (in *Instance) footprint() int64 {
	const engineState = 128 << 10
	// The engine doubles its stack as it fills, and never gives it back.
	return engineState + int64(in.memory.Resident()) + 2*in.stackSize + in.module.metered.InstanceSize
}
