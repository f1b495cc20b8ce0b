package meter

import "ludus/host/internal/wasm"

// builder adds to a module.
type builder struct {
	out   *wasm.Module
	types map[string]uint32
}

func (b *builder) typeIndex(signature wasm.Signature) uint32 {
	key := signature.String()
	index, ok := b.types[key]
	if !ok {
		index = uint32(len(b.out.Types))
		b.types[key] = index
		b.out.Types = append(b.out.Types, signature)
	}
	return index
}

func (b *builder) addFunction(signature wasm.Signature, body []byte) uint32 {
	b.out.Funcs = append(b.out.Funcs, wasm.Func{Type: b.typeIndex(signature), Body: body})
	return uint32(len(b.out.Funcs) - 1)
}

func (b *builder) addGlobal(g wasm.Global) uint32 {
	b.out.Globals = append(b.out.Globals, g)
	return uint32(len(b.out.Globals) - 1)
}

// addVariable adds a mutable global that starts at zero.
func (b *builder) addVariable(t wasm.Type) uint32 {
	return b.addGlobal(wasm.Global{Type: t, Mutable: true, Init: zeroOf(t)})
}

var constants = map[wasm.Type]wasm.Op{
	wasm.I32: wasm.I32Const, wasm.I64: wasm.I64Const, wasm.F32: wasm.F32Const, wasm.F64: wasm.F64Const, wasm.V128: wasm.V128Const,
}

func zeroOf(t wasm.Type) wasm.Instr {
	if op, ok := constants[t]; ok {
		return wasm.Instr{Op: op}
	}
	return wasm.Instr{Op: wasm.RefNull, A: uint32(t)}
}

func (b *builder) export(name string, kind wasm.Kind, index uint32) {
	b.out.Exports = append(b.out.Exports, wasm.Export{Name: name, Kind: kind, Index: index})
}
