package meter

import (
	"slices"

	"ludus/host/internal/meter/wasm"
)

// rewriteFunction writes r.body again, with what r.plan says that it pays.
func (r *rewriter) rewriteFunction(index uint32) []byte {
	body, plan, signature := &r.body, &r.plan, r.source.Signature(index)
	c := &code{params: len(signature.Params), locals: slices.Clone(body.Locals[len(signature.Params):])}

	if r.options.Profile {
		c.i32(int32(index)).call(r.enterFunc())
	}
	if plan.frame > 0 {
		c.add(r.stack, -plan.frame)
	}
	r.pay(c, plan.runs[0], plan.frame > 0)
	// A block around the code catches its returns, and keeps every label's depth.
	hasEpilogue := plan.frame > 0 || r.options.Profile
	if hasEpilogue {
		c.instr(wasm.OpeningOf(wasm.Block, r.typeIndex(wasm.Signature{Results: signature.Results})))
	}

	runs, depth := plan.runs[1:], uint32(0)
	for i, in := range body.Instrs {
		if len(runs) > 0 && runs[0].start == i {
			r.pay(c, runs[0], false)
			runs = runs[1:]
		}
		switch in.Op {
		case wasm.Block, wasm.Loop, wasm.If:
			depth++
		case wasm.End:
			depth--
		case wasm.Return:
			if hasEpilogue {
				in = wasm.Instr{Op: wasm.Br, A: depth}
			}
		}
		if i < len(body.Instrs)-1 || hasEpilogue {
			c.bytes = wasm.AppendInstr(c.bytes, r.substitute(in), body.Labels)
		}
		if s := exposedNaN(body, in); s != noShape {
			c.canonicalise(s)
		}
	}

	if plan.frame > 0 {
		c.add(r.stack, plan.frame)
	}
	if r.options.Profile {
		c.call(r.leaveFunc())
	}
	return c.finish()
}

func (r *rewriter) pay(c *code, run run, checkStack bool) {
	if run.cost > 0 {
		c.add(r.fuel, -run.cost)
	}
	if run.check {
		c.getGlobal(r.fuel)
		if checkStack {
			c.getGlobal(r.stack).op(wasm.I64Or) // negative if either is
		}
		r.refuelIfNegative(c)
	}
}

func (r *rewriter) refuelIfNegative(c *code) {
	c.i64(0).op(wasm.I64LtS).open(wasm.If).call(r.refuelFunc()).op(wasm.End)
}

// substitute returns what stands for an instruction in the metered module.
func (r *rewriter) substitute(in wasm.Instr) wasm.Instr {
	switch {
	case in.Op == wasm.Call:
		in.A = r.moved(in.A)
	case in.Op == wasm.RefFunc:
		return wasm.Instr{Op: wasm.GlobalGet, A: r.reference(in.A)}
	case needsHelper(in.Op):
		return wasm.Instr{Op: wasm.Call, A: r.helper(in)}
	}
	return in
}

// reference returns a global that refers to a function, because the engine
// keeps an allocation for every ref.func that it executes.
func (r *rewriter) reference(function uint32) uint32 {
	global, ok := r.references[function]
	if !ok {
		global = r.addGlobal(wasm.Global{Type: wasm.FuncRef, Init: wasm.Instr{Op: wasm.RefFunc, A: r.moved(function)}})
		r.references[function] = global
	}
	return global
}
