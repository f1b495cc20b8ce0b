package sandbox

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm/sandbox/memory"
)

// Instance is a bot in a seat. It belongs to one goroutine.
type Instance struct {
	// Tick, if set, is called for each slice of fuel that a move takes, until the match ends. No lock is held, so it may wait.
	Tick func()

	module    *Image
	sandboxed api.Module
	memory    *memory.Memory // nil while a patched bot is idle
	onLoan    bool           // the memory is the base's
	move      api.Function
	buffer    int // its address

	program     *program // nil for a module with a move function
	descriptors []descriptor

	// ctx ends the instance's work. callContext is what the engine passes on to imports.
	ctx         context.Context
	callContext context.Context
	arguments   [1]uint64

	fuelTank
	dates   dates
	leapDue bool // the match has not yet read a clock
	host    Host // of a referee
	random  Random
	peeked  putBack
	side    rand.ChaCha8
	log     logger
	profile *profile

	startUp    StartUp
	startState startState
	marks      api.MutableGlobal // nil if the code keeps none
	thrown     api.MutableGlobal // nil if it has no exceptions

	lease
}

// callContext carries an instance to its imports. It holds no values, since the
// engine asks for some on every call.
type callContext struct {
	context.Context
	instance *Instance
}

const (
	reasonMoveFuel  = "used up the fuel for one move"
	reasonBankFuel  = reasonMoveFuel + ", and its bank"
	reasonMatchFuel = "used up the fuel for the match"
)

var (
	faultCancelled = &Fault{Kind: FaultCancelled, Reason: "cancelled"}
	faultLength    = &Fault{Kind: FaultIllegal, Reason: "returned a reply length that does not fit the buffer"}
)

// Move gives the bot a message. The reply points into the bot's memory, and
// lasts until its next move. A program's message and reply are lines, without
// their ends. After a fault that is not FaultIllegal, the instance is good only for Pool.Release.
func (in *Instance) Move(message []byte) (reply []byte, fuel int64, fault *Fault) {
	if in.ctx.Err() != nil {
		return nil, 0, faultCancelled
	}
	if in.program != nil {
		return in.moveProgram(message)
	}
	size := in.module.spec.BufferSize
	if len(message) > size {
		return nil, 0, &Fault{Kind: FaultCancelled, Reason: fmt.Sprintf("the game sent a message of %d bytes, and its buffer holds %d", len(message), size)}
	}
	copy(in.bytes(uint32(in.buffer), uint64(len(message))), message)
	in.arguments[0] = uint64(len(message))

	if fuel, fault = in.callMove(in.move); fault != nil {
		return nil, fuel, fault
	}
	length := uint32(in.arguments[0])
	if length > uint32(size) {
		return nil, fuel, faultLength
	}
	end := in.buffer + int(length)
	return in.memory.Bytes[in.buffer:end:end], fuel, nil
}

func (in *Instance) callMove(function callable) (fuel int64, fault *Fault) {
	limits := &in.module.spec.Limits
	most := limits.FuelPerMove + in.bank
	budget := min(most, in.allowance)
	in.borrowed = max(0, budget-limits.FuelPerMove)
	fuel, fault = in.call(function, budget)
	in.bank = min(most-fuel, in.module.fullBank)
	if fault != nil && fault.Kind == FaultFuel {
		fault.Reason = in.module.spec.outOfFuel(budget < most)
	}
	return fuel, fault
}

func (s *Spec) outOfFuel(forMatch bool) string {
	reason, span, limit := reasonMoveFuel, "move", s.Limits.FuelPerMove
	if forMatch {
		reason, span, limit = reasonMatchFuel, "match", s.Limits.FuelPerMatch
	} else if s.Limits.FuelBank > 0 {
		reason = reasonBankFuel
	}
	if s.InTime != nil && !s.Format1 {
		reason += fmt.Sprintf("; a %s may take it %s", span, s.InTime(limit))
	}
	return reason
}

// callable is an api.Function or a *program.
type callable interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

// call runs a function on in.arguments, and takes what it used from the allowance.
func (in *Instance) call(function callable, budget int64) (fuel int64, fault *Fault) {
	in.fill(budget)
	err := function.CallWithStack(in.callContext, in.arguments[:])
	budget, left := in.budget, in.left() // see NextStep
	if left < 0 {
		left, fault = 0, &Fault{Kind: FaultFuel, Reason: reasonMoveFuel, Stack: in.module.stackOf(err)}
	} else if err != nil {
		fault = in.module.explain(err)
	}
	if thrown := in.takeThrown(); thrown != 0 && (fault == nil || fault.Kind == FaultTrap) {
		fault, err = in.module.explainThrown(thrown, err), nil
	}
	if in.profile != nil {
		in.profile.endCall(budget-left, in.program != nil)
	}
	if fault != nil && in.program != nil {
		in.retell(fault, err)
	}
	in.log.endCall(fault != nil)
	in.allowance -= budget - left
	in.clock += budget - left
	return budget - left, fault
}

// MemorySize returns the present size of the bot's memory, in bytes.
func (in *Instance) MemorySize() int64 { return int64(len(in.memory.Bytes)) }

// bytes returns part of the bot's memory for an import, or traps. The host writes
// to that memory in no other way, so that the reset knows of every write.
func (in *Instance) bytes(address uint32, length uint64) []byte {
	end := uint64(address) + length
	if end > uint64(len(in.memory.Bytes)) {
		panic(trap(fmt.Sprintf("gave an import a bad pointer: %d bytes at %#x, in a memory of %d", length, address, len(in.memory.Bytes))))
	}
	in.memory.Mark(uint64(address), end)
	return in.memory.Bytes[address:end]
}

func (in *Instance) freeMemory() {
	if in.onLoan {
		in.returnMemory()
	} else if in.memory != nil {
		in.memory.Free()
	}
}

func (in *Instance) close() {
	if in.program != nil {
		in.program.stop()
		in.program = nil
	}
	_ = in.sandboxed.Close(context.Background()) // fails only for files and sockets
	in.freeMemory()
	// A pool may remember it for long, and should hold nothing large by that.
	in.sandboxed, in.move, in.marks, in.thrown, in.profile, in.fuelTank, in.startState = nil, nil, nil, nil, nil, fuelTank{}, startState{}
}
