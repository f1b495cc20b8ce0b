package meter

import (
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"ludus/host/internal/wasm"
)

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

// MaxMarkedCode is the most code, in bytes, that Options.Marks may be used on.
//
// Marks add values to a frame that its estimate does not count. A function that
// can be on the stack twice therefore just sets all marks, which takes no value.
// The others add a few bytes for each of their code, which the engine's stack has to spare.
const MaxMarkedCode = 512 << 10

// marking is what Options.Marks adds to the rewriter.
type marking struct {
	marks     uint32 // the global
	reentrant map[uint32]bool
}

func (r *rewriter) addMarks() {
	if r.options.Marks {
		r.marks, r.reentrant = r.addVariable(wasm.I64), reentrantFunctions(r.source)
		r.export(ExportMarks, wasm.KindGlobal, r.marks)
	}
}

// reentrantFunctions returns those that may call themselves, by any route.
func reentrantFunctions(m *wasm.Module) map[uint32]bool {
	const anyReference = -1 // a node between every indirect call and every function that has a reference
	reentrant, calls := map[uint32]bool{}, simple.NewDirectedGraph()
	note := func(function simple.Node, in wasm.Instr) {
		switch target := simple.Node(in.A); {
		case in.Op == wasm.RefFunc:
			calls.SetEdge(calls.NewEdge(simple.Node(anyReference), target))
		case in.Op == wasm.CallIndirect:
			calls.SetEdge(calls.NewEdge(function, simple.Node(anyReference)))
		case in.Op == wasm.Call && target == function:
			reentrant[in.A] = true
		case in.Op == wasm.Call:
			calls.SetEdge(calls.NewEdge(function, target))
		}
	}
	for in := range m.Constants {
		note(anyReference, *in)
	}
	var body wasm.Body
	for function := m.ImportedFuncs(); function < len(m.Funcs); function++ {
		if m.ReadBody(uint32(function), &body) != nil {
			break // Rewrite comes to it too, and says what is wrong
		}
		for _, in := range body.Instrs {
			note(simple.Node(function), in)
		}
	}
	for _, component := range topo.TarjanSCC(calls) {
		for _, node := range component {
			if len(component) > 1 && node.ID() != anyReference {
				reentrant[uint32(node.ID())] = true
			}
		}
	}
	return reentrant
}

func (r *rewriter) isMarks(global uint32) bool { return r.options.Marks && global == r.marks }

// markStore goes before an instruction, and does nothing unless that is a store.
func (r *rewriter) markStore(c *code, in wasm.Instr) {
	if !r.options.Marks || !in.Op.AccessesMemory() || len(in.Op.Signature().Results) > 0 {
		return
	}
	if r.reentrant[r.function] {
		c.i64(-1).setGlobal(r.marks)
		return
	}
	value, address := c.scratch(in.Op.Signature().Params[1], 0), c.scratch(wasm.I32, 1)
	c.set(value).indexed(wasm.LocalTee, address).i64(1).get(address)
	if in.B != 0 {
		c.i32(int32(in.B)).op(wasm.I32Add) // if this wraps, the store traps
	}
	c.i32(markShift).op(wasm.I32ShrU, wasm.I64ExtendU, wasm.I64Shl) // a shift counts modulo 64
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

	c.i64(2).get(further).op(wasm.I64Shl).i64(1).op(wasm.I64Sub)
	first().op(wasm.I64Rotl)
	c.i64(-1).get(further).i64(64).op(wasm.I64LtU, wasm.Select)
	c.getGlobal(r.marks).op(wasm.I64Or).setGlobal(r.marks)
}
