package meter

import "ludus/host/internal/wasm"

// A Body gives a tail call as a call and a return, and it is priced and planned
// as those. So a function that makes one looks at the counters on entry, and has
// paid in full and given back its frame before it goes.
//
// The engine replaces the frame only if all the values travel in registers, and
// processors differ in how many those are. Beyond the least, on every processor,
// the call stays an ordinary one and counts on the stack.
const (
	integerArguments = 6
	floatArguments   = 8
)

// replacesFrame reports whether an instruction is a tail call that the metered code makes as one.
func (r *rewriter) replacesFrame(in wasm.Instr) bool {
	if !in.Tail || in.Op == wasm.Call && in.A < r.imported {
		return false
	}
	signature, _ := callSignature(r.source, in)
	return fitRegisters(signature.Params) && fitRegisters(signature.Results)
}

func fitRegisters(types []wasm.Type) bool {
	floats := 0
	for _, t := range types {
		if isFloat(t) {
			floats++
		}
	}
	return floats <= floatArguments && len(types)-floats <= integerArguments
}

// tailCall leaves the function by way of a call.
func (r *rewriter) tailCall(c *code, in wasm.Instr) {
	if r.plan.exit.check {
		r.pay(c, r.plan.exit)
	}
	r.leave(c)
	in = r.substitute(in)
	in.Op += wasm.ReturnCall - wasm.Call
	c.instr(in)
}
