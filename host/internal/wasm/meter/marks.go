package meter

import "ludus/host/internal/wasm"

// ExportMarks is an i64 global, with Options.Marks. A write that begins at an
// address sets bit address / MarkBytes % 64, and only the host clears it. One
// store may run on into the next region, by less than MarkOverrun bytes.
const ExportMarks = reservedPrefix + "marks"

// The shape of the marks.
const (
	MarkBytes   = 1 << markShift
	MarkOverrun = 16

	markShift = 10
)

// Instructions that only marks need.
const (
	opI32ShrU wasm.Op = 0x76
	opI64LtU  wasm.Op = 0x54
	opI64Shl  wasm.Op = 0x86
	opI64Rotl wasm.Op = 0x89
)

func (r *rewriter) addMarks() {
	if r.options.Marks {
		r.marks = r.addVariable(wasm.I64)
		r.export(ExportMarks, wasm.KindGlobal, r.marks)
	}
}

func (r *rewriter) isMarks(global uint32) bool { return r.options.Marks && global == r.marks }

// markStore goes before an instruction, and does nothing unless that is a store.
func (r *rewriter) markStore(c *code, in wasm.Instr) {
	if !r.options.Marks || !in.Op.AccessesMemory() || len(in.Op.Signature().Results) > 0 {
		return
	}
	value, address := c.scratch(in.Op.Signature().Params[1], 0), c.scratch(wasm.I32, 1)
	c.set(value).indexed(wasm.LocalTee, address).i64(1).get(address)
	if in.B != 0 {
		c.i32(int32(in.B)).op(wasm.I32Add) // if this wraps, the store traps
	}
	c.i32(markShift).op(opI32ShrU, wasm.I64ExtendU, opI64Shl) // a shift counts modulo 64
	c.getGlobal(r.marks).op(wasm.I64Or).setGlobal(r.marks).get(value)
}

// markRange goes into the helper of an instruction, and does nothing unless that writes memory in bulk.
func (r *rewriter) markRange(c *code, in wasm.Instr) {
	if !r.options.Marks || in.Op != wasm.MemoryInit && in.Op != wasm.MemoryCopy && in.Op != wasm.MemoryFill {
		return
	}
	first := func() *code { return c.get(paramTo).op(wasm.I64ExtendU).i64(markShift).op(wasm.I64ShrU) }
	further := c.scratch(wasm.I64, 0) // regions after the first
	c.get(paramTo).op(wasm.I64ExtendU).get(paramCount).op(wasm.I64ExtendU, wasm.I64Add).i64(markShift).op(wasm.I64ShrU)
	first().op(wasm.I64Sub).set(further)

	c.i64(2).get(further).op(opI64Shl).i64(1).op(wasm.I64Sub)
	first().op(opI64Rotl)
	c.i64(-1).get(further).i64(64).op(opI64LtU, wasm.Select)
	c.getGlobal(r.marks).op(wasm.I64Or).setGlobal(r.marks)
}
