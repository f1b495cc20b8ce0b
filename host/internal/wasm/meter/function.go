package meter

import (
	"slices"

	"ludus/host/internal/wasm"
)

// rewriteFunction writes r.body again, with what r.plan says that it pays.
func (r *rewriter) rewriteFunction(index uint32) []byte {
	body, plan, signature := &r.body, &r.plan, r.source.Signature(index)
	c := &code{params: len(signature.Params), locals: slices.Clone(body.Locals[len(signature.Params):])}

	if r.options.Profile {
		c.i32(int32(index)).call(r.enterFunc())
	}
	// A small function that calls itself is a tight loop in all but name, so it too refuels out of line.
	entry, outOfLine := plan.runs[0], plan.recurses && plan.frame <= minRoughFrame
	if outOfLine {
		c.open(wasm.Loop).open(wasm.Block)
	}
	if plan.frame == 0 {
		r.pay(c, entry)
	} else {
		c.take(r.stack, plan.stackTaken()).take(r.fuel, entry.cost)
		c.getGlobal(r.fuel).getGlobal(r.stack).op(wasm.I64Or) // negative if either is
		if outOfLine {
			c.isNegative().indexed(wasm.BrIf, 0)
		} else {
			r.refuelIfNegative(c)
		}
	}

	// A block around the code leads all its branches out to one place.
	c.instr(wasm.OpeningOf(wasm.Block, r.typeIndex(wasm.Signature{Results: signature.Results})))
	r.rewriteCode(c)

	r.pay(c, plan.exit)
	r.leave(c)
	if outOfLine {
		c.op(wasm.Return, wasm.End).call(r.refuelFunc()).give(r.stack, plan.stackTaken()).give(r.fuel, entry.cost)
		c.indexed(wasm.Br, 0).op(wasm.End, wasm.Unreachable)
	}
	return c.finish()
}

func (r *rewriter) leave(c *code) {
	if r.plan.frame > 0 {
		c.give(r.stack, r.plan.stackTaken())
	}
	if r.options.Profile {
		c.call(r.leaveFunc())
	}
}

// label is an open construct of the source.
type label struct {
	level uint32 // how many constructs are around it in the metered code
	// For a loop with the refuelling outside: where it begins, and what its first run pays.
	opening  int
	loopCost int64
}

func (r *rewriter) rewriteCode(c *code) {
	body, runs := &r.body, r.plan.runs[1:]
	labels := []label{{}}
	var masks masks
	newDepth := func(depth uint32) uint32 {
		return labels[len(labels)-1].level - labels[len(labels)-1-int(depth)].level
	}
	for i, in := range body.Instrs {
		if len(runs) > 0 && runs[0].start == i {
			r.pay(c, runs[0])
			runs = runs[1:]
		}
		risky := masks.follow(body, i)
		switch top := labels[len(labels)-1]; in.Op {
		case wasm.Block, wasm.Loop, wasm.If:
			if r.plan.joins[i].tightLoop {
				r.openTightLoop(c, in, runs[0].cost)
				labels, runs = append(labels, label{top.level + tightLoopLevels, i, runs[0].cost}), runs[1:]
				continue
			}
			labels = append(labels, label{level: top.level + 1})
		case wasm.End:
			labels = labels[:len(labels)-1]
			if len(labels) > 0 && top.level-labels[len(labels)-1].level == tightLoopLevels {
				r.closeTightLoop(c, top)
				continue
			}
		case wasm.Call, wasm.CallIndirect:
			if r.replacesFrame(in) {
				r.tailCall(c, in)
				continue
			}
		case wasm.Return:
			if r.plan.exit.check {
				in = wasm.Instr{Op: wasm.Br, A: top.level}
			} else {
				r.leave(c)
			}
		case wasm.Br, wasm.BrIf:
			in.A = newDepth(in.A)
		case wasm.BrTable:
			for j := in.A; j < in.B; j++ {
				body.Labels[j] = newDepth(body.Labels[j])
			}
		}
		r.markStore(c, in)
		c.writeSafely(r.substitute(in), body, i, risky)
		if s := exposedNaN(body, in); s != noShape {
			c.canonicalise(s)
		}
	}
}

func (r *rewriter) pay(c *code, run run) {
	c.take(r.fuel, run.cost)
	if run.check {
		r.refuelIfNegative(c.getGlobal(r.fuel))
	}
}

// The engine settles which values are in registers after an if by its first arm, so the call goes in the second.
func (r *rewriter) refuelIfNegative(c *code) {
	c.i64(0).op(wasm.I64GeS).open(wasm.If).op(wasm.Else).call(r.refuelFunc()).op(wasm.End)
}

// A call inside a loop, however rarely made, has the compiler keep the loop's
// variables in memory. So a loop with no call of its own is left to refuel:
//
//	block $done; loop $retry; block $empty
//	  loop; pay; br_if $empty; ...; end; br $done
//	end; refuel; take the payment back; br $retry; end; unreachable; end
const tightLoopLevels = 4

func (r *rewriter) openTightLoop(c *code, loop wasm.Instr, cost int64) {
	c.instr(wasm.Instr{Op: wasm.Block, Bits: loop.Bits}).open(wasm.Loop).open(wasm.Block).instr(loop)
	c.take(r.fuel, cost).getGlobal(r.fuel).isNegative().indexed(wasm.BrIf, 1)
}

func (r *rewriter) closeTightLoop(c *code, loop label) {
	c.op(wasm.End).indexed(wasm.Br, 2).op(wasm.End)
	// If the loop's own values outlived the call, the engine would store them in every round.
	if r.plan.joins[loop.opening].merged > 0 {
		for local := range r.plan.flow.mergedAtLoop(loop.opening) {
			c.copyOf(local, r.body.Locals[local]).set(local)
		}
	}
	c.call(r.refuelFunc()).give(r.fuel, loop.loopCost).indexed(wasm.Br, 0).op(wasm.End, wasm.Unreachable, wasm.End)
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
