package meter

import (
	"slices"

	"ludus/host/internal/wasm"
)

// The compiler of wazero v1.12.0 gets four things wrong, so a metered module
// has none of them. What stands in has the same results, traps and fuel, and is
// the same on every processor.

// writeSafely writes what stands for the instruction at a place in the source.
// It is risky if masks has found it so.
func (c *code) writeSafely(in wasm.Instr, body *wasm.Body, at int, risky bool) {
	switch {
	case isRemainder(in.Op):
		c.remainder(in.Op, body.Instrs[at-1])
	case isFloatSelect(in):
		c.floatSelect(wasm.Type(in.A))
	case fragile[in.Op]:
		c.onCopies(in)
	case risky:
		c.op(in.Op).i32(0).op(wasm.I32Ne)
	default:
		c.bytes = wasm.AppendInstr(c.bytes, in, body.Labels)
	}
}

func isRemainder(op wasm.Op) bool {
	return op == wasm.I32RemS || op == wasm.I32RemU || op == wasm.I64RemS || op == wasm.I64RemU
}

// remainder writes x - x/y*y. On arm64 the engine loses the quotient inside its
// own remainder when registers run out (wazero's pull request 2508).
func (c *code) remainder(op wasm.Op, previous wasm.Instr) {
	const toDivision = wasm.I32RemS - wasm.I32DivS
	t, constant, eq, mul, sub := wasm.I32, wasm.I32Const, wasm.I32Eq, wasm.I32Mul, wasm.I32Sub
	if op >= wasm.I64RemS {
		t, constant, eq, mul, sub = wasm.I64, wasm.I64Const, wasm.I64Eq, wasm.I64Mul, wasm.I64Sub
	}
	x, y := c.scratch(t, 0), c.scratch(t, 1)
	c.set(y).set(x)
	minusOne := wasm.Instr{Op: constant, Bits: 1<<64 - 1}
	if signed := op == wasm.I32RemS || op == wasm.I64RemS; signed && (previous.Op != constant || previous.Bits == minusOne.Bits) {
		// Dividing by -1 can overflow, and dividing by 1 leaves the same remainder.
		c.instr(wasm.Instr{Op: constant, Bits: 1}).get(y, y).instr(minusOne).op(eq, wasm.Select).set(y)
	}
	c.get(x, x, y).op(op-toDivision).get(y).op(mul, sub)
}

func isFloatSelect(in wasm.Instr) bool {
	return (in.Op == wasm.Select || in.Op == wasm.SelectTyped) && isFloat(wasm.Type(in.A))
}

// isFloat reports whether values of a type live in the processor's vector registers.
func isFloat(t wasm.Type) bool { return t == wasm.F32 || t == wasm.F64 || t == wasm.V128 }

// floatSelect chooses between the operands' bits. On amd64 the engine can lose
// the second operand of its own select (wazero's pull request 2535).
func (c *code) floatSelect(t wasm.Type) {
	if t == wasm.V128 {
		c.op(wasm.I32Eqz).i32(1).op(wasm.I32Sub, wasm.I32x4Splat).onCopies(wasm.Instr{Op: wasm.V128Bitselect})
		return
	}
	toBits, fromBits := bitsOf(t)
	condition, second := c.scratch(wasm.I32, 0), c.scratch(t, 0)
	c.set(condition).set(second).op(toBits).get(second).op(toBits).get(condition).op(wasm.Select, fromBits)
}

// bitsOf returns the instructions that turn a float into an integer with the same bits, and back.
func bitsOf(t wasm.Type) (to, from wasm.Op) {
	if t == wasm.F64 {
		return wasm.I64FromF64Bits, wasm.F64FromBits
	}
	return wasm.I32FromF32Bits, wasm.F32FromBits
}

// fragile has the instructions whose machine code, on amd64 or arm64, reads an
// operand while a partial result waits in a register. Fetching that operand from
// the frame can push the partial result out, and an older one then comes back.
var fragile = func() (table [wasm.OpCount]bool) {
	for _, op := range []wasm.Op{0x98, 0xa6, 0xb5, 0xba} { // copysign, and floats from an unsigned i64
		table[op] = true
	}
	for _, op := range []wasm.Op{
		0x14, 0x1f, 0x20, 0x21, 0x22, // float lanes
		0x52, 0x62, 0xba, 0xd5, // bitselect, popcnt, dot, i64x2.mul
		0x65, 0x66, 0x85, 0x86, // narrow
		0xe8, 0xe9, 0xf4, 0xf5, // min and max
		0xfb, 0xff, // floats from unsigned integers
	} {
		table[wasm.SIMD+op] = true
	}
	return table
}()

// onCopies gives an instruction copies of its operands, which are too new to have left their registers.
func (c *code) onCopies(in wasm.Instr) {
	params := in.Op.Signature().Params
	for i, t := range slices.Backward(params) {
		c.set(c.scratch(t, i))
	}
	for i, t := range params {
		c.copyOf(c.scratch(t, i), t)
	}
	c.instr(in)
}

// masks finds the comparisons of order that may be between zero and the result
// of an and. If a branch takes such a comparison, the engine makes one machine
// instruction of it and the and, whose flags are right only for equality. One
// more test of the comparison's result keeps them apart.
type masks struct {
	// For instructions, whether an operand may be such a result; and likewise for locals.
	takers, locals map[uint32]bool
	lost           bool // one has become a block's parameter, so any operand may be it
}

// follow is called for each instruction in turn, and reports whether this is such a comparison.
func (m *masks) follow(body *wasm.Body, at int) bool {
	if m.takers == nil {
		m.takers, m.locals = map[uint32]bool{}, map[uint32]bool{}
	}
	in := body.Instrs[at]
	takes, gives := m.lost || len(m.takers) > 0 && m.takers[uint32(at)], false
	switch op := in.Op; {
	case op == wasm.I32And, op == wasm.I64And:
		gives = true
	case op == wasm.LocalGet:
		gives = m.locals[in.A]
	case op == wasm.LocalSet, op == wasm.LocalTee:
		if gives = takes; takes {
			m.locals[in.A] = true
		}
	case op >= wasm.I32Shl && op <= wasm.I32ShrU, op >= wasm.I64Shl && op <= wasm.I64ShrU:
		// The engine drops a shift by nothing.
		amount := body.Instrs[at-1]
		gives = takes && (!isIntegerConstant(amount) || amount.Bits%32 == 0)
	case op >= wasm.I32LtS && op <= wasm.I32GeU, op >= wasm.I64LtS && op <= wasm.I64GeU:
		second := body.Instrs[at-1]
		return takes && (!isIntegerConstant(second) || second.Bits == 0)
	case op == wasm.Block:
		m.lost = m.lost || takes
	case op >= wasm.Loop && op <= wasm.CallIndirect && len(m.locals) > 0:
		m.locals = map[uint32]bool{} // the engine joins no instructions across these
	}
	if gives {
		m.takers[uint32(in.User)] = true
	}
	return false
}

func isIntegerConstant(in wasm.Instr) bool { return in.Op == wasm.I32Const || in.Op == wasm.I64Const }
