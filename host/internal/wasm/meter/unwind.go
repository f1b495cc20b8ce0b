package meter

import (
	"slices"

	"ludus/host/internal/wasm"
)

// unwinder writes one function of a lowered module. A try of either form becomes:
//
//	block $done
//	  block $caught
//	    ...; call; global.get $thrown; br_if $caught; ...; br $done
//	  end
//	  block; br_if 0, for another tag; take the values; clear $thrown; the handler, or a branch to it; end
//	  br to the next $caught out
//	end
//
// The whole of the function's code is in one more $caught, after which it returns zeros.
type unwinder struct {
	*lowering
	c      *code
	body   *wasm.Body
	scopes []scope
	level  uint32 // how many constructs are open in the lowered code
}

// scope is an open construct of the source.
type scope struct {
	opening wasm.Instr // or, in a handler of the older form, its catch or catch_all
	// Levels in the lowered code: of its label, and of where a throw inside it goes.
	label, caught uint32
}

// lowerFunction returns nil if the result would be too long.
func (l *lowering) lowerFunction(function uint32, body *wasm.Body) []byte {
	signature := l.out.Signature(function)
	c := &code{params: len(signature.Params), locals: lowerTypes(body.Locals[len(signature.Params):])}
	u := unwinder{lowering: l, c: c, body: body, scopes: []scope{{caught: 1}}}
	unwinds := l.throwers.reached[function] || slices.ContainsFunc(body.Instrs, isTry)
	if unwinds {
		u.open(wasm.Opening(wasm.Block))
	}
	for i, in := range body.Instrs[:len(body.Instrs)-1] {
		if i == 0 || !body.Instrs[i-1].Tail { // which stands for its return too
			u.write(in)
		}
		if len(c.bytes) > wasm.MaxBodySize {
			return nil
		}
	}
	if unwinds {
		c.op(wasm.Return, wasm.End).i32(mark(function, body)).call(l.leave)
		for _, t := range signature.Results {
			c.instr(zeroOf(t))
		}
	}
	return c.finish()
}

func isTry(in wasm.Instr) bool { return in.Op == wasm.Try || in.Op == wasm.TryTable }

// mark names a function as the thrower. That is the first that an exception leaves, but
// those that can do nothing else, such as __cxa_throw and longjmp, rank below their callers.
func mark(function uint32, body *wasm.Body) int32 {
	const onlyThrows, ordinary = 1, 2
	rank, depth := int32(onlyThrows), uint32(0)
	for i, in := range body.Instrs {
		ends := i == len(body.Instrs)-1 && (i == 0 || !throwsOrJumps(body.Instrs[i-1].Op))
		if ends || in.Op == wasm.Return || in.Op == wasm.Loop || slices.Contains(targets(body, in), depth) {
			rank = ordinary
		}
		if in.Op >= wasm.Block && in.Op <= wasm.If || isTry(in) {
			depth++
		} else if in.Op == wasm.End {
			depth--
		}
	}
	return rank<<rankShift | int32(function)<<throwerShift
}

func throwsOrJumps(op wasm.Op) bool { return jumps(op) || op >= wasm.Throw && op <= wasm.ThrowRef }

func (u *unwinder) open(in wasm.Instr) {
	u.c.instr(lowerInstr(in))
	u.level++
}

func (u *unwinder) close() {
	u.c.op(wasm.End)
	u.level--
}

func (u *unwinder) scope(depth uint32) *scope { return &u.scopes[len(u.scopes)-1-int(depth)] }

func (u *unwinder) branch(op wasm.Op, level uint32) { u.c.indexed(op, u.level-level) }

func (u *unwinder) write(in wasm.Instr) {
	switch c, top := u.c, u.scope(0); in.Op {
	case wasm.Block, wasm.Loop, wasm.If:
		u.open(in)
		u.scopes = append(u.scopes, scope{in, u.level, top.caught})
	case wasm.Try, wasm.TryTable:
		u.open(wasm.Instr{Op: wasm.Block, Bits: in.Bits})
		u.open(wasm.OpeningOf(wasm.Block, u.typeIndex(wasm.Signature{Params: lowerTypes(u.source.BlockSignature(in).Params)})))
		u.scopes = append(u.scopes, scope{in, u.level - 1, u.level})
	case wasm.Catch, wasm.CatchAll:
		u.beginHandler(in)
	case wasm.End:
		u.end()
	case wasm.Br, wasm.BrIf:
		u.branch(in.Op, u.scope(in.A).label)
	case wasm.BrTable:
		for i := in.A; i < in.B; i++ {
			u.body.Labels[i] = u.level - u.scope(u.body.Labels[i]).label
		}
		c.bytes = wasm.AppendInstr(c.bytes, in, u.body.Labels)
	case wasm.Call, wasm.CallIndirect:
		if in.Tail { // what it throws passes this function's handlers by
			in.Op += wasm.ReturnCall - wasm.Call
		}
		if c.instr(in); !in.Tail && u.throwers.mayThrow(in) {
			c.getGlobal(u.thrown)
			u.branch(wasm.BrIf, top.caught)
		}
	case wasm.Throw:
		u.throw(in.A)
		u.branch(wasm.Br, top.caught)
	case wasm.Rethrow:
		c.get(u.kept(in.A))
		fallthrough
	case wasm.ThrowRef:
		c.call(u.raise)
		u.branch(wasm.Br, top.caught)
	default:
		c.instr(lowerInstr(in))
	}
}

func (u *unwinder) throw(tag uint32) {
	for _, global := range slices.Backward(u.carriers(tag)) {
		u.c.setGlobal(global)
	}
	thrown := 1 + int32(tag)
	if isWide(u.source.Payload(tag)) {
		thrown |= wideAndLoose
	}
	u.c.i32(thrown).setGlobal(u.thrown)
}

// kept returns the local in which a handler of the older form holds its exception.
func (u *unwinder) kept(depth uint32) uint32 {
	return u.c.scratch(wasm.I64, len(u.scopes)-int(depth))
}

// catch opens a block that other exceptions leave, and gives the clause what it takes.
func (u *unwinder) catch(clause wasm.Clause) {
	if u.open(wasm.Opening(wasm.Block)); !clause.All {
		u.c.getGlobal(u.thrown).i32(tagMask).op(wasm.I32And).i32(1+int32(clause.Tag)).op(wasm.I32Ne).indexed(wasm.BrIf, 0)
		for _, global := range u.carriers(clause.Tag) {
			u.c.getGlobal(global)
		}
	}
	if clause.Ref {
		u.c.call(u.keep)
	}
	u.c.i32(0).setGlobal(u.thrown)
}

// finish ends the code inside a try, or one of its handlers.
func (u *unwinder) finish(try scope) {
	u.branch(wasm.Br, try.label)
	u.close()
}

func (u *unwinder) beginHandler(in wasm.Instr) {
	try, rethrown := u.scope(0), in.B != 0
	u.finish(*try)
	try.opening, try.caught = in, u.scope(1).caught
	if u.catch(wasm.Clause{All: in.Op == wasm.CatchAll, Ref: rethrown, Tag: in.A}); rethrown {
		u.c.set(u.kept(0))
	}
}

func (u *unwinder) end() {
	s := *u.scope(0)
	u.scopes = u.scopes[:len(u.scopes)-1]
	if u.level > s.label { // it is a try
		u.finish(s)
		next := u.scope(0)
		if s.opening.Op == wasm.TryTable {
			u.tryClauses(s.opening)
		} else if s.opening.Op == wasm.Try && s.opening.A > 0 {
			next = u.scope(s.opening.A - 1)
		}
		u.branch(wasm.Br, next.caught)
	}
	u.close()
}

func (u *unwinder) tryClauses(table wasm.Instr) {
	for clause := range table.Clauses(u.body.Labels) {
		u.catch(clause)
		u.branch(wasm.Br, u.scope(clause.Label).label)
		u.close()
	}
}
