package sandbox

import (
	"context"
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"ludus/host/internal/wasm/sandbox/memory"
)

// Instance is a bot in a seat. It belongs to one goroutine.
type Instance struct {
	module *Image
	guest  api.Module
	memory *memory.Memory
	move   api.Function
	buffer int // its address

	// ctx ends the instance's work. callContext is what the engine passes on to imports.
	ctx         context.Context
	callContext context.Context
	arguments   [1]uint64

	fuelTank
	random  Random
	log     logger
	profile *profile

	startUp    StartUp
	startState startState
	released   uint64 // when, by its pool's count
}

// callContext carries an instance to its imports. It holds no values, since the
// engine asks for some on every call.
type callContext struct {
	context.Context
	instance *Instance
}

const (
	reasonMoveFuel  = "used up the fuel for one move"
	reasonMatchFuel = "used up the fuel for the match"
)

var (
	faultCancelled = &Fault{Kind: FaultCancelled, Reason: "cancelled"}
	faultLength    = &Fault{Kind: FaultIllegal, Reason: "returned a reply length that does not fit the buffer"}
)

// Move gives the bot a message. The reply points into the bot's memory, and
// lasts until its next move. After a fault that is not FaultIllegal, the
// instance is good only for Pool.Release.
func (in *Instance) Move(message []byte) (reply []byte, fuel int64, fault *Fault) {
	if in.ctx.Err() != nil {
		return nil, 0, faultCancelled
	}
	size := in.module.spec.BufferSize
	copy(in.memory.Bytes[in.buffer:in.buffer+size], message)
	in.arguments[0] = uint64(len(message))

	budget := min(in.module.spec.Limits.FuelPerMove, in.allowance)
	fuel, fault = in.call(in.move, budget)
	if fault != nil {
		if fault.Kind == FaultFuel && budget < in.module.spec.Limits.FuelPerMove {
			fault.Reason = reasonMatchFuel
		}
		return nil, fuel, fault
	}
	length := uint32(in.arguments[0])
	if length > uint32(size) {
		return nil, fuel, faultLength
	}
	end := in.buffer + int(length)
	return in.memory.Bytes[in.buffer:end:end], fuel, nil
}

// call runs a function on in.arguments, and takes what it used from the allowance.
func (in *Instance) call(function api.Function, budget int64) (fuel int64, fault *Fault) {
	in.fill(budget)
	err := function.CallWithStack(in.callContext, in.arguments[:])
	left := in.left()
	if left < 0 {
		left, fault = 0, &Fault{Kind: FaultFuel, Reason: reasonMoveFuel, Stack: in.module.stackOf(err)}
	} else if err != nil {
		fault = in.module.explain(err)
	}
	if in.profile != nil {
		in.profile.endCall(budget - left)
	}
	in.log.endCall(fault != nil)
	in.allowance -= budget - left
	in.clock += budget - left
	return budget - left, fault
}

// MemorySize returns the present size of the bot's memory, in bytes.
func (in *Instance) MemorySize() int64 { return int64(len(in.memory.Bytes)) }

// bytes returns part of the bot's memory for an import, or traps.
func (in *Instance) bytes(address uint32, length uint64) []byte {
	end := uint64(address) + length
	if end > uint64(len(in.memory.Bytes)) {
		panic(trap(fmt.Sprintf("gave an import a bad pointer: %d bytes at %#x, in a memory of %d", length, address, len(in.memory.Bytes))))
	}
	return in.memory.Bytes[address:end]
}

func (in *Instance) close() {
	if in.guest != nil {
		_ = in.guest.Close(context.Background()) // fails only for files and sockets
	}
	in.memory.Free()
}
