package meter

import (
	"slices"

	"ludus/host/internal/wasm"
)

// The stack is counted in bytes, by an estimate of each frame that depends on
// the code alone. The engine's compiler may spill any value that it computes,
// and gives each a place of its own. Its stack can always reach 50 million
// bytes, which leaves room above a table's MaxStack and one more frame.
const (
	maxFrame = 8 << 20
	// A function that calls nothing takes no room if it is no larger, since there can be only one on the stack.
	maxFreeFrame = 16 << 10
	// Table 1's least frame keeps every match within the 2,000 calls that the interpreter can nest.
	minRoughFrame = 16 << 10
)

// The stack counter holds the room that is left in its high bits, and the calls in progress in the rest.
const (
	depthBits = 18
	stackUnit = 8 // bytes
)

// StackCounter returns the value of ExportStack that gives this much room.
func StackCounter(bytes int64) int64 { return bytes / stackUnit << depthBits }

// ReadStack returns the bytes and the calls that have taken an amount from ExportStack.
func ReadStack(taken int64) (bytes, calls int64) {
	calls = -taken & (1<<depthBits - 1)
	return (taken + calls) >> depthBits * stackUnit, calls
}

// stackTaken is what a call takes from the stack counter.
func (p *plan) stackTaken() int64 { return StackCounter(p.frame) - 1 }

func (p *plan) setFrame(size int64) {
	if p.frame = 0; size > maxFreeFrame || p.calls {
		p.frame = (size + stackUnit - 1) / stackUnit * stackUnit
	}
}

// roughFrame is table 1's estimate. It takes every variable that a construct sets to be merged.
func (p *plan) roughFrame(m *wasm.Module, body *wasm.Body) int64 {
	slots, slotSize := int64(len(body.Locals)+body.MaxHeight)+p.survey.merged+p.survey.movesBack, int64(8)
	for _, t := range body.Locals {
		if t == wasm.V128 {
			slotSize = 16
		}
	}
	for _, in := range body.Instrs {
		if signature, isCall := callSignature(m, in); isCall {
			slots += 2 * int64(len(signature.Params)+len(signature.Results))
		} else if in.Op >= wasm.SIMD || in.Op == wasm.GlobalGet || in.Op == wasm.Select || in.Op == wasm.SelectTyped {
			slots += 2
		} else if in.Op > wasm.GlobalSet {
			slots++
		}
	}
	return max(slots*slotSize, minRoughFrame)
}

// What a frame holds on arm64, where it is larger than on amd64.
const (
	pointerSize = 8
	// The return address, the frame's size, eight saved registers, two of the engine's pointers, and padding.
	frameBase = 32 + 8*16 + 2*pointerSize + 16
	// A function with floats or vectors may save these registers too.
	floatRegisters = 13 * 16
)

func sizeOf(types ...wasm.Type) (size int64) {
	for _, t := range types {
		switch t {
		case wasm.I32, wasm.F32:
			size += 4
		case wasm.V128:
			size += 16
		default:
			size += 8
		}
	}
	return size
}

// frameSize adds up the values of one function.
type frameSize struct {
	bytes  int64
	floats int64 // how many of the values are floats or vectors
}

func (f *frameSize) hold(types ...wasm.Type) {
	f.bytes += sizeOf(types...)
	for _, t := range types {
		if isFloat(t) {
			f.floats++
		}
	}
}

// closeFrame is table 2's estimate. It needs the merges that flow finds.
func (p *plan) closeFrame(m *wasm.Module, function uint32, body *wasm.Body) int64 {
	f := frameSize{bytes: frameBase + pointerSize*int64(len(p.runs))} // the fuel counter has a value in each run
	f.hold(m.Signature(function).Params...)
	f.hold(m.Signature(function).Results...)
	var arguments int64
	knowsMemory := false
	for i, in := range body.Instrs {
		if j := p.joins[i]; j.exists {
			// On each way back to a loop's head, every move goes through a place of its own.
			f.bytes += j.mergedBytes * (1 + j.waysBack)
			if j.tightLoop {
				f.bytes += 3 * j.mergedBytes // for the loop that refuels it
			}
			knowsMemory = false
		}
		if signature, isCall := callSignature(m, in); isCall {
			arguments = max(arguments, 16*int64(len(signature.Params)+len(signature.Results)))
			knowsMemory = false
		}
		if needsHelper(in.Op) || in.Op == wasm.Else {
			knowsMemory = false
		}
		if in.Op.AccessesMemory() {
			f.bytes += pointerSize
			if !knowsMemory {
				f.bytes += 2 * pointerSize // the memory's address and size are loaded afresh
			}
			knowsMemory = true
		}
		f.holdResults(m, body, in)
	}
	for _, t := range body.Locals {
		if isFloat(t) {
			f.floats++
		}
	}
	// The interpreter keeps every local and operand.
	return max(f.bytes+arguments+min(3*16*f.floats, floatRegisters), 8*int64(len(body.Locals)+body.MaxHeight))
}

// holdResults makes room for what an instruction computes.
func (f *frameSize) holdResults(m *wasm.Module, body *wasm.Body, in wasm.Instr) {
	switch signature, isCall := callSignature(m, in); {
	case isCall:
		f.hold(signature.Results...)
		if in.Op == wasm.CallIndirect {
			f.bytes += 2 * pointerSize
		}
	case in.Op == wasm.GlobalGet:
		f.hold(m.Globals[in.A].Type)
	case in.Op == wasm.Select, in.Op == wasm.SelectTyped:
		f.hold(wasm.Type(in.A))
		if isFloatSelect(in) {
			f.bytes += 3 * sizeOf(wasm.Type(in.A))
		}
	case isRemainder(in.Op):
		f.hold(slices.Repeat(in.Op.Signature().Results, 3)...)
	case in.Op.Signature() != nil:
		f.hold(in.Op.Signature().Results...)
		if fragile[in.Op] {
			f.hold(in.Op.Signature().Params...)
		}
		if exposedNaN(body, in) != noShape {
			f.hold(in.Op.Signature().Results...)
		}
	case in.Op > wasm.GlobalSet:
		f.bytes += pointerSize
	}
}
