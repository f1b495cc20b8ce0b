package meter

import (
	"slices"

	"ludus/host/internal/wasm"
)

// A function reference is an address inside one instance. To carry it to
// another, the host names it by its origin: its place in a list of all the
// references that an instance is born with. Code can make no others.
//
// These exports exist, with Options.ForImages, if code can change a table or a
// global that holds a reference. They number the lists: 0 is the origins, and
// from 1 come the tables that ExportSave puts aside and ExportRestore reads.
const (
	// ExportGather fills list 0, and returns how many lists there are. It is called before any other function.
	ExportGather = reservedPrefix + "gather"
	ExportLength = reservedPrefix + "length" // (list: i32) -> i32
	ExportGet    = reservedPrefix + "get"    // (list, index: i32) -> funcref
	// ExportExtend and ExportSet fill a list on an instance that has not called ExportSave.
	ExportExtend = reservedPrefix + "extend" // (list, length: i32)
	ExportSet    = reservedPrefix + "set"    // (list, index: i32, funcref)
)

// ExportProbe does nothing, with Options.ForImages. In Output.Shell it traps.
const ExportProbe = reservedPrefix + "probe"

func (r *rewriter) prepareForImages() {
	r.dropActiveData()
	r.export(ExportProbe, wasm.KindFunc, r.addFunction(wasm.Signature{}, new(code).finish()))
	holdsReference := func(g wasm.Global) bool { return g.Mutable && g.Type == wasm.FuncRef }
	if len(r.shadows) > 0 || slices.ContainsFunc(r.out.Globals, holdsReference) {
		r.addLists(r.addGather())
	}
}

// dropActiveData keeps every segment that code names at its index. An active one acts as an empty one anyway.
func (r *rewriter) dropActiveData() {
	var named uint32
	for _, in := range r.helperOrder {
		if in.Op == wasm.MemoryInit {
			named = max(named, in.A+1)
		}
	}
	r.out.Data = slices.Clone(r.out.Data[:named])
	for i, d := range r.out.Data {
		if d.Mode == wasm.Active {
			r.out.Data[i] = wasm.Data{Mode: wasm.Passive}
		}
	}
}

// addGather returns the table of origins. Its first entry is null.
func (r *rewriter) addGather() (origins uint32) {
	origins = uint32(len(r.out.Tables))
	c, count := new(code), uint32(1)
	add := func(in wasm.Instr, length uint32) {
		c.i32(int32(count)).i32(0).i32(int32(length)).instr(in)
		count += length
	}
	for i, t := range r.source.Tables {
		if t.Type == wasm.FuncRef {
			add(wasm.Instr{Op: wasm.TableCopy, A: origins, B: uint32(i)}, t.Min)
		}
	}
	seen := map[uint32]bool{}
	for _, in := range r.helperOrder {
		if in.Op != wasm.TableInit || seen[in.A] {
			continue
		}
		seen[in.A] = true
		if e := r.out.Elements[in.A]; e.Mode == wasm.Passive && e.Type == wasm.FuncRef {
			add(wasm.Instr{Op: wasm.TableInit, A: in.A, B: origins}, uint32(len(e.Items)))
		}
	}
	for i, g := range r.out.Globals {
		if g.Type == wasm.FuncRef {
			c.i32(int32(count)).getGlobal(uint32(i)).indexed(wasm.TableSet, origins)
			count++
		}
	}
	r.out.Tables = append(r.out.Tables, wasm.Table{Type: wasm.FuncRef, Bounds: wasm.Bounds{Min: count}})
	r.export(ExportGather, wasm.KindFunc, r.addFunction(wasm.ParseSignature(">i"), c.i32(int32(1+len(r.shadows))).finish()))
	return origins
}

func (r *rewriter) addLists(origins uint32) {
	const paramList, paramIndex, paramReference = 0, 1, 2
	length, get, extend, set := &code{params: 1}, &code{params: 2}, &code{params: 2}, &code{params: 3}
	for number, s := range slices.Concat([]shadow{{index: origins, of: origins}}, r.shadows) {
		ifChosen := func(c *code) *code { return c.get(paramList).i32(int32(number)).op(wasm.I32Eq).open(wasm.If) }
		kind := r.out.Tables[s.index].Type
		null := wasm.Instr{Op: wasm.RefNull, A: uint32(kind)}

		ifChosen(length).indexed(wasm.TableSize, s.index).op(wasm.Return, wasm.End)
		ifChosen(extend)
		for _, table := range []uint32{s.index, s.of} {
			extend.instr(null).get(paramIndex).indexed(wasm.TableSize, table).op(wasm.I32Sub).indexed(wasm.TableGrow, table).op(wasm.Drop)
		}
		extend.op(wasm.End)
		if kind == wasm.FuncRef { // no import gives an externref, so all of those are null
			ifChosen(get).get(paramIndex).indexed(wasm.TableGet, s.index).op(wasm.Return, wasm.End)
			ifChosen(set).get(paramIndex, paramReference).indexed(wasm.TableSet, s.index).op(wasm.End)
		}
	}
	place, reference := []wasm.Type{wasm.I32, wasm.I32}, []wasm.Type{wasm.FuncRef}
	get.instr(wasm.Instr{Op: wasm.RefNull, A: uint32(wasm.FuncRef)})
	r.export(ExportLength, wasm.KindFunc, r.addFunction(wasm.ParseSignature("i>i"), length.i32(0).finish()))
	r.export(ExportGet, wasm.KindFunc, r.addFunction(wasm.Signature{Params: place, Results: reference}, get.finish()))
	r.export(ExportExtend, wasm.KindFunc, r.addFunction(wasm.Signature{Params: place}, extend.finish()))
	r.export(ExportSet, wasm.KindFunc, r.addFunction(wasm.Signature{Params: slices.Concat(place, reference)}, set.finish()))
}

func (r *rewriter) shell() []byte {
	shell, trap := *r.out, new(code).op(wasm.Unreachable).finish()
	shell.Funcs = slices.Clone(shell.Funcs)
	for i := range shell.Funcs {
		shell.Funcs[i].Body = trap
	}
	return shell.Encode()
}
