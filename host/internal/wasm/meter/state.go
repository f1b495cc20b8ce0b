package meter

import (
	"maps"
	"slices"

	"ludus/host/internal/wasm"
)

// shadow is a table that holds what another one is restored to.
type shadow struct{ index, of uint32 }

// addSaveAndRestore adds ExportSave and ExportRestore. The values of globals
// go out to the host and come back; a table goes to a shadow table.
func (r *rewriter) addSaveAndRestore() {
	var globals []uint32
	var types []wasm.Type
	isSlack := slices.Collect(maps.Values(r.slack))
	for i, g := range r.out.Globals {
		if index := uint32(i); g.Mutable && index != r.fuel && index != r.stack && !r.isMarks(index) && !slices.Contains(isSlack, index) {
			globals, types = append(globals, index), append(types, g.Type)
		}
	}
	if len(globals)+len(r.written) == 0 {
		return
	}

	save, restore := new(code).i32(0), &code{params: len(globals)}
	for _, table := range slices.Sorted(maps.Keys(r.written)) {
		r.shadows = append(r.shadows, shadow{index: uint32(len(r.out.Tables)), of: table})
		shadow := uint32(len(r.out.Tables))
		r.out.Tables = append(r.out.Tables, wasm.Table{Type: r.out.Tables[table].Type})
		null := wasm.Instr{Op: wasm.RefNull, A: uint32(r.out.Tables[table].Type)}

		save.instr(null).indexed(wasm.TableSize, table).indexed(wasm.TableGrow, shadow).op(wasm.Drop)
		save.copyTable(shadow, table, shadow).indexed(wasm.TableSize, shadow).op(wasm.I32Add)

		restore.copyTable(table, shadow, shadow)
		if slack, ok := r.slack[table]; ok {
			restore.indexed(wasm.TableSize, shadow).instr(null)
			r.tableSize(restore, table).indexed(wasm.TableSize, shadow).op(wasm.I32Sub).indexed(wasm.TableFill, table)
			restore.indexed(wasm.TableSize, table).indexed(wasm.TableSize, shadow).op(wasm.I32Sub).setGlobal(slack)
		}
	}
	for param, global := range globals {
		save.getGlobal(global)
		restore.get(uint32(param)).setGlobal(global)
	}
	r.export(ExportSave, wasm.KindFunc, r.addFunction(wasm.Signature{Results: append([]wasm.Type{wasm.I32}, types...)}, save.finish()))
	r.export(ExportRestore, wasm.KindFunc, r.addFunction(wasm.Signature{Params: types}, restore.finish()))
}

// copyTable copies the first entries of a table, as many as another one has.
func (c *code) copyTable(to, from, sizeOf uint32) *code {
	return c.i32(0).i32(0).indexed(wasm.TableSize, sizeOf).instr(wasm.Instr{Op: wasm.TableCopy, A: to, B: from})
}
