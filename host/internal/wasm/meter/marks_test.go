package meter

import (
	"maps"
	"slices"
	"testing"

	"ludus/host/internal/wasm"
)

func TestReentrantFunctions(t *testing.T) {
	const indirect = "\x41\x00\x11\x00\x00"
	m := &wasm.Module{
		Types: []wasm.Signature{{}}, Tables: []wasm.Table{{Type: wasm.FuncRef}},
		Elements: []wasm.Element{{Mode: wasm.Passive, Type: wasm.FuncRef, Items: []wasm.Instr{{Op: wasm.RefFunc, A: 4}, {Op: wasm.RefFunc, A: 6}}}},
		Exports:  []wasm.Export{{Name: "referred to by code alone", Index: 7}},
	}
	for _, body := range []string{
		0: "\x10\x01\x10\x02" + indirect, // only reaches cycles
		1: "\x10\x01",
		2: "\x10\x03", 3: "\x10\x02\x10\x06",
		4: "\x10\x05", 5: indirect,
		6: "\xd2\x07\x1a", // is only reached by them
		7: indirect,
	} {
		m.Funcs = append(m.Funcs, wasm.Func{Body: wasm.EncodeBody(nil, []byte(body+"\x0b"))})
	}
	decoded, err := wasm.Decode(m.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := slices.Sorted(maps.Keys(reentrantFunctions(decoded))), []uint32{1, 2, 3, 4, 5, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
