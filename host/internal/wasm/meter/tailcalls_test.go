package meter_test

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"testing"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox"
)

// A tail call gives the result of a call and a return, and costs the same.
func TestGeneratedTailCalls(t *testing.T) {
	t.Parallel()
	tried := uint64(0)
	for seed := uint64(0); tried < sample(20); seed++ {
		g := newGenerator(seed, seed%4 == 0)
		g.tailCalls = true
		plain, reference := g.modules(func(g *generator) {
			for function := 2; function < functions-1; function++ {
				g.emit(op(wasm.GlobalGet, 0), op(wasm.Call, function), op(wasm.GlobalSet, 0))
			}
		})
		m, _ := wasm.Version2.Decode(plain)
		if m.ReadBody(2, new(wasm.Body)) == nil && m.ReadBody(3, new(wasm.Body)) == nil {
			continue // it has none
		}
		tried++
		got, want := playMetered(t, plain, 2, sandbox.Compiler, false), playUnmetered(t, reference)
		if interpreted := playMetered(t, plain, 2, sandbox.Interpreter, seed%2 == 0); !slices.Equal(got, interpreted) || !slices.Equal(withoutFuel(got), withoutFuel(want)) {
			t.Fatalf("seed %d: compiled, interpreted and unmetered differ:\n%v\n%v\n%v", seed, got, interpreted, want)
		}
		if w := want[0]; g.copies == 1 && meter.LandingPrice(m) == 0 && w.Trap == "" && got[0].Fuel != w.byTable2() {
			t.Errorf("seed %d: %d fuel, and %d by the reference", seed, got[0].Fuel, w.byTable2())
		}
	}
}

// Each signature fills the registers that a tail call may use, or has one value too many.
func TestTailCallsKeepTheirArguments(t *testing.T) {
	t.Parallel()
	for _, short := range []string{"iIiIiI", "iIiIiIi", "iIiIiIiI", "fFvfFvfF", "fFvfFvfFv", "iIiIiIfFvfFvfF"} {
		for _, call := range []wasm.Instr{op(wasm.ReturnCall, 3), op(wasm.ReturnCallIndirect, 1)} {
			signature := wasm.ParseSignature(short + ">" + short)
			g := newGenerator(0, false)
			write := func(instrs ...wasm.Instr) (code []byte) {
				for _, in := range append(instrs, op(wasm.End)) {
					code = wasm.AppendInstr(code, in, nil)
				}
				return wasm.EncodeBody(signature.Params, code)
			}
			// The move loads values, sends them through both functions, and stores them after the first ones.
			var load, pass, store []wasm.Instr
			data := wasm.Data{Offset: i32(0)}
			for i, typ := range signature.Params {
				variable := slices.Index(valueTypes, typ)
				data.Bytes = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data.Bytes, g.Uint64()), g.Uint64())
				load, pass = append(load, i32(16*i), op(loads[variable])), append(pass, op(wasm.LocalGet, i))
				store = append([]wasm.Instr{op(wasm.LocalSet, 1+i), i32(1024 + 16*i), op(wasm.LocalGet, 1+i), op(stores[variable])}, store...)
			}
			tail := slices.Clone(pass)
			if call.Op == wasm.ReturnCallIndirect {
				tail = append(tail, i32(0))
			}
			m := &wasm.Module{
				Types: []wasm.Signature{wasm.ParseSignature("i>i"), signature},
				Funcs: []wasm.Func{
					{Body: write(i32(0))}, {Body: write(slices.Concat(load, []wasm.Instr{op(wasm.Call, 2)}, store, []wasm.Instr{i32(replySize)})...)},
					{Type: 1, Body: write(append(tail, call)...)}, {Type: 1, Body: write(pass...)},
				},
				Tables:   []wasm.Table{{Type: wasm.FuncRef, Bounds: wasm.Bounds{Min: 1}}},
				Elements: []wasm.Element{{Type: wasm.FuncRef, Offset: i32(0), Items: []wasm.Instr{op(wasm.RefFunc, 3)}}},
				Memories: []wasm.Memory{{Bounds: wasm.Bounds{Min: 1}}}, Data: []wasm.Data{data},
				Exports: []wasm.Export{{Name: "memory", Kind: wasm.KindMemory}, {Name: "ludus_buffer"}, {Name: "move", Index: 1}},
			}
			want := make([]byte, replySize)
			copy(want, data.Bytes)
			for i, typ := range signature.Params {
				copy(want[1024+16*i:], data.Bytes[16*i:][:[]int{4, 8, 4, 8, 16}[slices.Index(valueTypes, typ)]])
			}
			for _, engine := range []sandbox.Engine{sandbox.Compiler, sandbox.Interpreter} {
				if got := playMetered(t, m.Encode(), 2, engine, false)[0]; got.Memory != sha256.Sum256(want) {
					t.Errorf("%s by %#x on engine %d: other values came back; trap %q", short, call.Op, engine, got.Trap)
				}
			}
		}
	}
}
