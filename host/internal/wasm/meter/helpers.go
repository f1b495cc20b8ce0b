package meter

import "ludus/host/internal/wasm"

const maxHelpers = 1000

// helpers are the functions that stand in for table and bulk memory
// instructions. They charge by the operand, and they keep in globals what the
// engine could not undo: that a table has grown or a segment is dropped.
type helpers struct {
	helperIndex map[wasm.Instr]uint32
	helperOrder []wasm.Instr

	written map[uint32]bool // tables that code can change
	// slack has a global for each table that can grow: how many entries at its
	// end are left over from an earlier match. They are null, and out of bounds.
	slack map[uint32]uint32
	// dropped has a global for each passive segment that code can drop, under the instruction that does so.
	dropped map[wasm.Instr]uint32
}

func newHelpers() helpers {
	return helpers{
		helperIndex: map[wasm.Instr]uint32{}, written: map[uint32]bool{},
		slack: map[uint32]uint32{}, dropped: map[wasm.Instr]uint32{},
	}
}

func needsHelper(op wasm.Op) bool {
	return op == wasm.TableGet || op == wasm.TableSet || op == wasm.MemoryGrow || op >= wasm.MemoryInit && op <= wasm.TableFill
}

// helper returns the function for an instruction. Its body has to wait until
// all the code has been seen.
func (r *rewriter) helper(in wasm.Instr) uint32 {
	in = wasm.Instr{Op: in.Op, A: in.A, B: in.B} // without its place in the code
	if index, ok := r.helperIndex[in]; ok {
		return index
	}
	switch in.Op {
	case wasm.MemoryGrow:
		r.grows = true
	case wasm.DataDrop, wasm.ElemDrop:
		if r.isPassive(in) {
			r.dropped[in] = r.addVariable(wasm.I32)
		}
	case wasm.TableGrow:
		r.slack[in.A] = r.addVariable(wasm.I32)
		fallthrough
	case wasm.TableSet, wasm.TableFill, wasm.TableCopy, wasm.TableInit:
		r.written[in.Table()] = true
	}
	r.helperIndex[in] = r.addFunction(r.helperSignature(in), nil)
	r.helperOrder = append(r.helperOrder, in)
	return r.helperIndex[in]
}

func (r *rewriter) isPassive(drop wasm.Instr) bool {
	if drop.Op == wasm.DataDrop {
		return r.source.Data[drop.A].Mode == wasm.Passive
	}
	return r.source.Elements[drop.A].Mode == wasm.Passive
}

func (r *rewriter) helperSignature(in wasm.Instr) wasm.Signature {
	switch {
	case in.Op.Signature() != nil:
		return *in.Op.Signature()
	case in.Op == wasm.DataDrop || in.Op == wasm.ElemDrop:
		return wasm.Signature{}
	}
	return r.source.TableSignature(in)
}

func (r *rewriter) writeHelpers() {
	for _, in := range r.helperOrder {
		c := &code{params: len(r.helperSignature(in).Params)}
		switch in.Op {
		case wasm.MemoryGrow:
			r.growMemory(c)
		case wasm.TableGrow:
			r.growTable(c, in.A)
		case wasm.TableSize:
			r.tableSize(c, in.A)
		case wasm.DataDrop, wasm.ElemDrop:
			if global, ok := r.dropped[in]; ok {
				c.i32(1).setGlobal(global)
			}
		default:
			r.guard(c, in)
			r.markRange(c, in)
			for param := range uint32(c.params) {
				c.get(param)
			}
			c.instr(in)
		}
		r.out.Funcs[r.helperIndex[in]].Body = c.finish()
	}
}

// The parameters of the bulk instructions.
const (
	paramTo = iota
	paramFrom
	paramCount
)

// guard charges for an access and checks what the engine cannot.
func (r *rewriter) guard(c *code, in wasm.Instr) {
	switch in.Op {
	case wasm.TableGet, wasm.TableSet:
		r.guardRange(c, in.A, paramTo, func() { c.i32(1) })
		return
	case wasm.MemoryInit, wasm.MemoryCopy, wasm.MemoryFill:
		r.payFor(c, paramCount, bytesPerFuelLog2, wasm.I64ShrU)
	default:
		r.payFor(c, paramCount, PricePerTableEntry, wasm.I64Mul)
		r.guardRange(c, in.Table(), paramTo, func() { c.get(paramCount) })
	}
	switch in.Op {
	case wasm.TableCopy:
		r.guardRange(c, in.B, paramFrom, func() { c.get(paramCount) })
	case wasm.MemoryInit:
		r.guardSegment(c, wasm.Instr{Op: wasm.DataDrop, A: in.A})
	case wasm.TableInit:
		r.guardSegment(c, wasm.Instr{Op: wasm.ElemDrop, A: in.A})
	}
}

// payFor charges a parameter, scaled by an operation with a constant.
func (r *rewriter) payFor(c *code, param uint32, constant int64, scale wasm.Op) {
	c.getGlobal(r.fuel).get(param).op(wasm.I64ExtendU).i64(constant).op(scale, wasm.I64Sub).setGlobal(r.fuel)
	r.refuelIfNegative(c.getGlobal(r.fuel))
}

// spoilIf puts a position out of all bounds if the top of the stack is true,
// so that the instruction itself traps, in the engine's usual words.
func (c *code) spoilIf(position uint32) {
	c.open(wasm.If).i32(-1).set(position).op(wasm.End)
}

func (r *rewriter) guardRange(c *code, table, position uint32, pushCount func()) {
	if _, ok := r.slack[table]; !ok {
		return
	}
	c.get(position).op(wasm.I64ExtendU)
	pushCount()
	c.op(wasm.I64ExtendU, wasm.I64Add)
	r.tableSize(c, table).op(wasm.I64ExtendU, wasm.I64GtU).spoilIf(position)
}

// guardSegment makes a dropped segment act as an empty one.
func (r *rewriter) guardSegment(c *code, drop wasm.Instr) {
	if global, ok := r.dropped[drop]; ok {
		c.getGlobal(global)
	} else if !r.isPassive(drop) {
		c.i32(1)
	} else {
		return
	}
	c.open(wasm.If).get(paramFrom, paramCount).op(wasm.I32Or).spoilIf(paramFrom)
	c.op(wasm.End)
}

func (r *rewriter) tableSize(c *code, table uint32) *code {
	c.indexed(wasm.TableSize, table)
	if slack, ok := r.slack[table]; ok {
		c.getGlobal(slack).op(wasm.I32Sub)
	}
	return c
}

// failPast returns -1 if the size on the stack, grown by a parameter, passes a limit.
func (c *code) failPast(param, limit uint32) {
	c.op(wasm.I64ExtendU).get(param).op(wasm.I64ExtendU, wasm.I64Add).i64(int64(limit)).op(wasm.I64GtU)
	c.open(wasm.If).i32(-1).op(wasm.Return, wasm.End)
}

func (r *rewriter) growMemory(c *code) {
	const pages = 0
	c.op(wasm.MemorySize).failPast(pages, r.maxPages)
	r.payFor(c, pages, PricePerPage, wasm.I64Mul)
	c.get(pages).op(wasm.MemoryGrow)
}

// tableLimit shares the entries that no table starts with among those that can grow.
func (r *rewriter) tableLimit(table uint32) uint32 {
	spare := uint32(wasm.MaxTableEntries)
	for _, t := range r.source.Tables {
		spare -= t.Min
	}
	t := r.source.Tables[table]
	limit := t.Min + spare/uint32(len(r.slack))
	if t.HasMax {
		return min(limit, t.Max)
	}
	return limit
}

func (r *rewriter) growTable(c *code, table uint32) {
	const value, count = 0, 1
	slack, oldSize := r.slack[table], c.scratch(wasm.I32, 0)
	r.tableSize(c, table).indexed(wasm.LocalTee, oldSize).failPast(count, r.tableLimit(table))
	r.payFor(c, count, PricePerTableEntry, wasm.I64Mul)

	c.get(count).getGlobal(slack).op(wasm.I32GtU).open(wasm.If)
	c.get(value, count).getGlobal(slack).op(wasm.I32Sub).indexed(wasm.TableGrow, table)
	c.i32(-1).op(wasm.I32Eq).open(wasm.If).i32(-1).op(wasm.Return, wasm.End)
	c.get(count).setGlobal(slack).op(wasm.End)

	c.getGlobal(slack).get(count).op(wasm.I32Sub).setGlobal(slack)
	c.get(oldSize, value, count).indexed(wasm.TableFill, table).get(oldSize)
}
