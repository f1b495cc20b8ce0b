package sandbox

import (
	"errors"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

// freePages of start-up memory cost no upkeep.
const freePages = 16

// startState is what start-up left outside memory.
type startState struct {
	restore api.Function // nil if the module has no other state
	globals []uint64
	clock   int64
	dates   dates
	// upkeep is taken from every match's fuel. It pays for putting back the
	// memory and tables that a bot could dirty for much less.
	upkeep int64

	scratch []uint64
	resized bool // the host has changed the memory's size, and is telling the engine
}

func (in *Instance) save() error {
	s := &in.startState
	s.clock, s.dates = in.clock, in.dates
	s.upkeep = max(0, in.MemorySize()/wasm.PageSize-freePages) * meter.PricePerPage
	if save := in.sandboxed.ExportedFunction(meter.ExportSave); save != nil {
		results, err := save.Call(in.callContext)
		if err != nil {
			return err
		}
		s.upkeep += int64(uint32(results[0])) * meter.PricePerTableEntry
		s.globals, s.scratch = results[1:], make([]uint64, len(results)-1)
		s.restore = in.sandboxed.ExportedFunction(meter.ExportRestore)
	}
	if in.program != nil {
		s.upkeep += in.program.stackUpkeep()
	} else {
		in.stackSize = 0 // start-up ran on stacks of its own
	}
	return nil
}

// adopt gives the instance an image's memory in place of its own, and shares what pages it can.
func (in *Instance) adopt(image *memory.Image) error {
	if err := in.memory.Adopt(image); err != nil {
		return err
	}
	in.takeMarks()
	return in.tellEngineOfMemory()
}

// takeMarks returns where the bot's code has written since the last call.
func (in *Instance) takeMarks() uint64 {
	if in.marks == nil {
		return memory.AllMarks
	}
	marks := in.marks.Get()
	in.marks.Set(0)
	return marks
}

// tellEngineOfMemory relies on the engine taking whatever buffer a growth is answered with. It cannot shrink a memory.
func (in *Instance) tellEngineOfMemory() error {
	in.startState.resized = true
	_, ok := in.sandboxed.Memory().Grow(1)
	in.startState.resized = false
	if !ok {
		return errors.New("the engine did not take the restored memory")
	}
	return nil
}

// reset undoes a match, whether or not it ended in a trap.
func (in *Instance) reset() error {
	in.random, in.peeked.rest, in.log.sink, in.Tick = nil, nil, nil, nil // an idle instance may outlive them by far
	if in.onLoan {
		defer in.returnMemory()
	}
	if in.program != nil {
		if err := in.rewind(); err != nil {
			return err
		}
	}
	if in.onLoan {
		return in.restoreGlobals()
	}
	size := in.MemorySize()
	if err := in.memory.Restore(in.takeMarks()); err != nil {
		return err
	}
	if in.MemorySize() != size {
		if err := in.tellEngineOfMemory(); err != nil {
			return err
		}
	}
	return in.restoreGlobals()
}

// restoreGlobals restores the tables too.
func (in *Instance) restoreGlobals() error {
	s := &in.startState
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
	in.clock, in.dates, in.leapDue = in.startState.clock, in.startState.dates, !in.module.spec.Format1
	in.bank = in.module.fullBank
	in.allowance = max(0, in.module.spec.Limits.FuelPerMatch-in.startState.upkeep)
	in.setStackTaken(0)
	if in.module.spec.Profile {
		in.profile = newProfile()
	}
	if in.module.files != nil {
		in.descriptors = append(in.descriptors[:0], in.module.state.Descriptors...)
	}
	if in.program != nil {
		in.seatProgram()
	}
}
