package meter_test

import (
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// A generator writes each random program twice. The plain copy goes through
// the meter. The reference runs unmetered: it fixes every NaN at once, and adds
// up prices one instruction at a time.
type generator struct {
	*rand.Rand
	m *wasm.Module
	// ops are the instructions to choose from. With only a few, every way to combine them comes up.
	ops map[wasm.Type][]wasm.Op
	// copies is how many locals there are of each type. With many, the engine runs out of registers.
	copies int
	// tailCalls has some returns made by a tail call. The reference makes an ordinary one.
	tailCalls        bool
	function         uint32
	plain, reference []byte
	free             int
	labels           []wasm.Type // innermost last; void, or what a branch carries
}

const (
	void      wasm.Type = 0
	functions           = 5       // the buffer, the move, and three that they call
	oneCall             = 1 << 40 // the reference counts calls above its fuel
	replySize           = wasm.PageSize
)

// Globals: one of each of valueTypes, then these.
const (
	globalRef = iota + 5
	globalSteps
	globalFuel
)

// valueTypes, repeated, are also the locals of every function, after which the reference has scratch ones.
var valueTypes = []wasm.Type{wasm.I32, wasm.I64, wasm.F32, wasm.F64, wasm.V128}

// opsGiving lists the instructions that need no context, by their result.
var opsGiving = func() map[wasm.Type][]wasm.Op {
	ops := map[wasm.Type][]wasm.Op{}
	for op := range wasm.Op(wasm.OpCount) {
		if s := op.Signature(); s != nil && op != wasm.MemoryGrow && (op < wasm.MemoryInit || op >= wasm.SIMD) {
			result := append(slices.Clone(s.Results), void)[0]
			ops[result] = append(ops[result], op)
		}
	}
	return ops
}()

var interestingBits = []uint64{0, 1, 2, 7, 1 << 31, 1<<32 - 1, 1 << 63, 1<<64 - 1, 0x7f80_0000, 0xff80_0000, 0xffa0_0001, 0xbf80_0000,
	0x7ff0 << 48, 0xfff0 << 48, 0xfff4<<48 | 1, 0xbff0 << 48, 0x7f80_0000_ff80_0000}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) locals() int { return g.copies * len(valueTypes) }

// variable returns an instruction on a local or global that has one of valueTypes.
func (g *generator) variable(typeIndex int, choices ...wasm.Op) wasm.Instr {
	o := pick(g, choices...)
	if o == wasm.LocalGet || o == wasm.LocalSet || o == wasm.LocalTee {
		typeIndex += len(valueTypes) * g.IntN(g.copies)
	}
	return op(o, typeIndex)
}

func (g *generator) bits() uint64 {
	if g.IntN(4) == 0 {
		return g.Uint64()
	}
	return pick(g, interestingBits...)
}

func i32(n int) wasm.Instr { return wasm.Instr{Op: wasm.I32Const, Bits: uint64(n)} }

func op(o wasm.Op, indices ...int) wasm.Instr {
	indices = append(indices, 0, 0)
	return wasm.Instr{Op: o, A: uint32(indices[0]), B: uint32(indices[1])}
}

func (g *generator) onlyInReference(instrs ...wasm.Instr) {
	for _, in := range instrs {
		g.reference = wasm.AppendInstr(g.reference, in, nil)
	}
}

func (g *generator) count(fuel int64) {
	if fuel > 0 {
		g.onlyInReference(op(wasm.GlobalGet, globalFuel), wasm.Instr{Op: wasm.I64Const, Bits: uint64(fuel)}, op(wasm.I64Add), op(wasm.GlobalSet, globalFuel))
	}
}

func (g *generator) emit(instrs ...wasm.Instr) {
	for _, in := range instrs {
		g.emitWith(in, nil)
	}
}

func (g *generator) emitWith(in wasm.Instr, labels []uint32) {
	// Long rows of free instructions are charged, which the reference knows nothing of.
	if meter.Price(g.m, in) > 0 {
		g.free = 0
	} else if g.free++; g.free > 12 {
		g.free = 0
		g.emit(i32(0), op(wasm.Drop))
	}
	g.count(meter.Price(g.m, in))
	g.plain = wasm.AppendInstr(g.plain, in, labels)
	g.reference = append(wasm.AppendInstr(g.reference, in, labels), meter.CanonicaliseAlways(in.Op, uint32(g.locals())+1)...)
}

// small leaves an i32 that is nearly always at most mask.
func (g *generator) small(mask, depth int) {
	if g.value(wasm.I32, depth); g.IntN(200) > 0 {
		g.emit(i32(mask), op(0x71))
	}
}

// value leaves one value of a type, or none for void.
func (g *generator) value(t wasm.Type, depth int) {
	variable := slices.Index(valueTypes, t)
	depth--
	switch choice := g.IntN(20); {
	case t == void && choice < 14 && depth >= 0:
		g.statement(depth)
	case t == void && depth < 0:
	case depth < 0 || choice < 2:
		g.leaf(t, variable)
	case choice < 3:
		g.value(t, depth)
		g.emit(g.variable(variable, wasm.LocalTee))
	case choice < 4:
		g.value(t, depth)
		g.value(t, depth)
		g.value(wasm.I32, depth)
		g.emit(pick(g, op(wasm.Select), op(wasm.SelectTyped, int(t))))
	case choice < 6 && t == wasm.I32:
		g.query(depth)
	case choice < 17:
		g.operation(t, depth)
	default:
		g.construct(t, depth)
	}
}

func (g *generator) leaf(t wasm.Type, variable int) {
	if g.IntN(3) > 0 {
		g.emit(g.variable(variable, wasm.LocalGet, wasm.LocalGet, wasm.GlobalGet))
		return
	}
	in := wasm.Instr{Op: []wasm.Op{wasm.I32Const, wasm.I64Const, wasm.F32Const, wasm.F64Const, wasm.V128Const}[variable], Bits: g.bits()}
	if high := g.bits(); t == wasm.V128 {
		in.A, in.B = uint32(high), uint32(high>>32)
	} else if t == wasm.I32 {
		in.Bits = uint64(int32(in.Bits))
	}
	g.emit(in)
}

func (g *generator) operation(t wasm.Type, depth int) {
	in := wasm.Instr{Op: pick(g, g.ops[t]...)}
	for i, param := range in.Op.Signature().Params {
		if i == 0 && in.Op.AccessesMemory() {
			g.small(0xff, depth)
			in.B = 1024
		} else {
			g.value(param, depth)
		}
	}
	in.Lane = byte(g.IntN(2))
	g.emit(in)
}

func (g *generator) open(o wasm.Op, t wasm.Type) {
	in := wasm.Opening(o)
	if t != void {
		in.Bits = uint64(int64(t) - 0x80)
	}
	g.emit(in)
	if o == wasm.Loop {
		t = wasm.ExternRef // no branch carries one, so only the counted branch goes back
	}
	g.labels = append(g.labels, t)
}

func (g *generator) sequence(t wasm.Type, depth int) {
	for range g.IntN(3) {
		g.value(void, depth)
	}
	g.value(t, depth)
}

// mayRepeat leaves true three times in four, for the first 200 times in a match.
func (g *generator) mayRepeat() {
	const and, notEqual, below = 0x71, 0x47, 0x49
	g.emit(op(wasm.GlobalGet, globalSteps), i32(1), op(wasm.I32Add), op(wasm.GlobalSet, globalSteps))
	g.emit(op(wasm.GlobalGet, globalSteps), i32(3), op(and), i32(0), op(notEqual))
	g.emit(op(wasm.GlobalGet, globalSteps), i32(200), op(below), op(and))
}

func (g *generator) construct(t wasm.Type, depth int) {
	switch g.IntN(3) {
	case 0:
		g.open(wasm.Block, t)
	case 1:
		g.value(wasm.I32, depth)
		if g.open(wasm.If, t); t != void || g.IntN(2) == 0 {
			g.sequence(t, depth)
			g.emit(op(wasm.Else))
		}
	case 2:
		g.open(wasm.Loop, t)
		g.sequence(void, depth)
		g.mayRepeat()
		g.emit(op(wasm.BrIf, 0))
	}
	g.sequence(t, depth)
	g.emit(op(wasm.End))
	g.labels = g.labels[:len(g.labels)-1]
}

func (g *generator) statement(depth int) {
	variable := g.IntN(len(valueTypes))
	switch g.IntN(8) {
	case 0, 1, 2:
		g.value(valueTypes[variable], depth)
		g.emit(g.variable(variable, wasm.LocalSet, wasm.LocalSet, wasm.GlobalSet, wasm.Drop))
	case 3, 4:
		g.operation(void, depth)
	case 5:
		g.branch(depth)
	default:
		g.bulk(depth)
	}
}

func (g *generator) branch(depth int) {
	t := pick(g, g.labels...)
	if t == wasm.ExternRef {
		return
	}
	var fitting []uint32
	for i, carried := range slices.Backward(g.labels) {
		if carried == t {
			fitting = append(fitting, uint32(len(g.labels)-1-i))
		}
	}
	g.value(t, depth)
	switch g.IntN(6) {
	case 0:
		g.emit(op(wasm.Br, int(pick(g, fitting...))))
	case 1:
		g.small(3, depth)
		g.emitWith(op(wasm.BrTable, 0, 3), []uint32{pick(g, fitting...), pick(g, fitting...), pick(g, fitting...)})
	case 2:
		if t == wasm.I32 && g.function > 1 {
			if g.tailCalls && g.function < functions-1 {
				g.tailCall()
				break
			}
			g.emit(op(wasm.Return))
			break
		}
		fallthrough
	default:
		g.value(wasm.I32, depth)
		if g.emit(op(wasm.BrIf, int(pick(g, fitting...)))); t != void {
			g.emit(op(wasm.Drop))
		}
	}
}

func (g *generator) tailCall() {
	call, tail := op(wasm.Call, int(g.function)+1), wasm.ReturnCall
	if g.IntN(2) == 0 {
		g.emit(i32(g.IntN(8)))
		call, tail = op(wasm.CallIndirect), wasm.ReturnCallIndirect
	}
	before := g.plain
	g.emit(call, op(wasm.Return))
	call.Op = tail
	g.plain = wasm.AppendInstr(before, call, nil)
}

func (g *generator) funcRef() {
	g.emit(pick(g, op(wasm.RefNull, int(wasm.FuncRef)), op(wasm.RefFunc, 0), op(wasm.RefFunc, functions-1), op(wasm.GlobalGet, globalRef)))
}

// query leaves an i32 from a call, a table or the memory's size.
func (g *generator) query(depth int) {
	table, amount := g.IntN(2), g.IntN(3)
	growth := func(in wasm.Instr, price int) {
		g.emit(i32(amount), in)
		g.onlyInReference(op(wasm.LocalTee, g.locals()), i32(-1), op(0x47), wasm.Opening(wasm.If))
		g.count(int64(amount * price))
		g.onlyInReference(op(wasm.End), op(wasm.LocalGet, g.locals()))
	}
	switch choice := g.IntN(8); {
	case choice == 0:
		g.emit(op(wasm.TableSize, table))
	case choice == 1:
		g.funcRef()
		growth(op(wasm.TableGrow, table), meter.PricePerTableEntry)
	case choice == 2:
		growth(op(wasm.MemoryGrow), meter.PricePerPage)
	case choice == 7:
		g.mayRepeat()
		g.emit(wasm.Opening(wasm.If), i32(0), op(wasm.Call, int(g.function)), op(wasm.LocalSet, 0), op(wasm.End), op(wasm.LocalGet, 0))
	case choice == 3 || g.function == functions-1:
		g.emit(i32(g.IntN(9)), op(wasm.TableGet, table), op(wasm.RefIsNull))
	case choice == 4:
		g.value(wasm.I32, depth)
		g.emit(i32(g.IntN(9)), op(wasm.CallIndirect, 0, table))
	default:
		g.value(wasm.I32, depth)
		g.emit(op(wasm.Call, int(g.function)+1+g.IntN(functions-1-int(g.function))))
	}
}

func (g *generator) bulk(depth int) {
	table, segment, entries, bytes := g.IntN(2), g.IntN(2), g.IntN(3), g.IntN(4)*9
	switch g.IntN(12) {
	case 0:
		g.emit(op(pick(g, wasm.DataDrop, wasm.ElemDrop), segment))
	case 1:
		g.emit(i32(1024+g.IntN(256)), i32(g.IntN(2)), i32(bytes), op(wasm.MemoryInit, segment))
		g.count(int64(bytes / 8))
	case 2, 3, 4:
		g.small(0x7ff, depth)
		g.small(0x7ff, depth)
		g.emit(i32(bytes), op(pick(g, wasm.MemoryCopy, wasm.MemoryFill)))
		g.count(int64(bytes / 8))
	case 5:
		g.funcRef()
		g.emit(op(wasm.GlobalSet, globalRef))
	case 6, 7:
		g.emit(i32(g.IntN(9)))
		g.funcRef()
		g.emit(op(wasm.TableSet, table))
	case 8:
		g.emit(i32(g.IntN(9)))
		g.funcRef()
		g.emit(i32(entries), op(wasm.TableFill, table))
		g.count(int64(entries))
	default:
		g.emit(i32(g.IntN(9)), i32(g.IntN(2)), i32(entries), op(pick(g, wasm.TableCopy, wasm.TableInit), segment, table))
		g.count(int64(entries))
	}
}

// loads and stores have an instruction for each of valueTypes.
var (
	loads  = []wasm.Op{0x28, 0x29, 0x2a, 0x2b, wasm.SIMD}
	stores = []wasm.Op{0x36, 0x37, 0x38, 0x39, wasm.SIMD + 0x0b}
)

// localsAddress is where memory starts with random bytes.
const localsAddress = 4096

// keepAlive has all the copies of the locals hold values that the engine cannot know, from before some code until after it.
func (g *generator) keepAlive(write func()) {
	for local := len(valueTypes); local < g.locals(); local++ {
		g.emit(i32(localsAddress+16*local), op(loads[local%len(loads)]), op(wasm.LocalSet, local))
	}
	write()
	for local := len(valueTypes); local < g.locals(); local++ {
		g.emit(i32(localsAddress+16*local), op(wasm.LocalGet, local), op(stores[local%len(stores)]))
	}
}

// report ends the move function: it stores the globals where the reply shows them.
func (g *generator) report() {
	for i, store := range stores {
		g.emit(i32(16*i), op(wasm.GlobalGet, i), op(store))
	}
	g.emit(i32(replySize))
}

func (g *generator) randomMove() {
	for range 6 {
		g.construct(void, 1+g.IntN(4))
	}
}

func newGenerator(seed uint64, crowded bool) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), ops: maps.Clone(opsGiving), copies: 1}
	if crowded {
		g.copies = 4 + g.IntN(20)
	}
	if g.IntN(2) == 0 {
		for _, t := range valueTypes {
			g.ops[t] = []wasm.Op{pick(g, opsGiving[t]...), pick(g, opsGiving[t]...), pick(g, opsGiving[t]...), pick(g, opsGiving[t]...)}
		}
	}
	return g
}

// modules writes a program. The reference counts by table 1.
func (g *generator) modules(writeMove func(*generator)) (plain, reference []byte) {
	table := wasm.Table{Type: wasm.FuncRef, Bounds: wasm.Bounds{Min: 8, Max: 12, HasMax: true}}
	items := slices.Repeat([]wasm.Instr{op(wasm.RefFunc, 0), op(wasm.RefFunc, functions-1)}, 4)
	m := &wasm.Module{
		Types:    []wasm.Signature{wasm.ParseSignature("i>i")},
		Funcs:    make([]wasm.Func, functions),
		Tables:   []wasm.Table{table, table},
		Memories: []wasm.Memory{{Bounds: wasm.Bounds{Min: 1, Max: 4, HasMax: true}}},
		// Only passive segments are used by code, since the engine does not drop active ones as it should.
		Elements: []wasm.Element{
			{Mode: wasm.Passive, Type: wasm.FuncRef, Items: items}, {Mode: wasm.Passive, Type: wasm.FuncRef, Items: items[:3]},
			{Type: wasm.FuncRef, Offset: i32(0), Items: items}, {Type: wasm.FuncRef, Table: 1, Offset: i32(0), Items: items},
		},
		Data: []wasm.Data{{Mode: wasm.Passive, Bytes: slices.Repeat([]byte{0xff, 0xfe}, 20)}, {Mode: wasm.Passive, Bytes: []byte("twenty-eight bytes of text..")}},
		Exports: []wasm.Export{
			{Name: "memory", Kind: wasm.KindMemory}, {Name: "ludus_buffer"}, {Name: "move", Index: 1},
			{Name: "counted", Kind: wasm.KindGlobal, Index: globalFuel},
		},
	}
	for i, init := range []wasm.Instr{i32(1), op(wasm.I64Const), op(wasm.F32Const), op(wasm.F64Const), op(wasm.V128Const), op(wasm.RefFunc), i32(0), op(wasm.I64Const)} {
		m.Globals = append(m.Globals, wasm.Global{Type: append(valueTypes, wasm.FuncRef, wasm.I32, wasm.I64)[i], Mutable: true, Init: init})
	}
	start := wasm.Data{Offset: i32(localsAddress)}
	for range 2 * g.locals() {
		start.Bytes = binary.LittleEndian.AppendUint64(start.Bytes, pick(g, g.bits(), g.Uint64()))
	}
	m.Data = append(m.Data, start)
	counting := *m
	counting.Funcs = slices.Clone(m.Funcs)

	g.m = m
	locals := slices.Repeat(valueTypes, g.copies)[1:]
	for g.function = range functions {
		g.plain, g.reference, g.labels = nil, nil, nil
		g.count(oneCall + int64(g.locals()))
		switch g.function {
		case 0:
			g.emit(i32(0))
		case 1:
			g.keepAlive(func() { writeMove(g) })
			g.report()
		default:
			g.labels = []wasm.Type{wasm.I32}
			g.keepAlive(func() { g.sequence(wasm.I32, 1+g.IntN(5)) })
		}
		g.emit(op(wasm.End))
		m.Funcs[g.function].Body = wasm.EncodeBody(locals, g.plain)
		counting.Funcs[g.function].Body = wasm.EncodeBody(append(locals, wasm.I32, wasm.F32, wasm.F64, wasm.V128), g.reference)
	}
	return m.Encode(), counting.Encode()
}
