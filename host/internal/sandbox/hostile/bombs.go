package hostile

import (
	"encoding/binary"
	"slices"
	"strings"

	"ludus/host/internal/meter/wasm"
)

func index(i int) string { return string(binary.AppendUvarint(nil, uint64(i))) }

// each joins the code for 0 to n-1.
func each(n int, code func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(code(i))
	}
	return all.String()
}

func types(t wasm.Type, n int) []wasm.Type { return slices.Repeat([]wasm.Type{t}, n) }

// bombs are small or regular modules that would keep the compiler busy for minutes, or fill the machine's memory.
func bombs() []Module {
	const tooHard = "has a function, number 1, that is too hard to compile"

	globalsTimesCalls := Bot(nil, strings.Repeat("\x10\x02", 100_000))
	globalsTimesCalls.Funcs = append(globalsTimesCalls.Funcs, wasm.Func{Type: 1, Body: []byte("\x00\x0b")})
	globalsTimesCalls.Globals = slices.Repeat([]wasm.Global{{Type: wasm.I32, Mutable: true, Init: wasm.Instr{Op: wasm.I32Const}}}, 2000)

	sharedSignature := Bot(nil, "")
	sharedSignature.Types = append(sharedSignature.Types, wasm.Signature{Params: types(wasm.V128, 128), Results: types(wasm.V128, 128)})
	sharedSignature.Funcs = append(sharedSignature.Funcs, slices.Repeat([]wasm.Func{{Type: 2, Body: []byte("\x00\x00\x0b")}}, 99_000)...)

	typesTimesFunctions := Bot(nil, "")
	typesTimesFunctions.Types = append(typesTimesFunctions.Types, make([]wasm.Signature, 9990)...)
	typesTimesFunctions.Funcs = append(typesTimesFunctions.Funcs, slices.Repeat([]wasm.Func{{Type: 1, Body: []byte("\x00\x0b")}}, 99_000)...)

	const many = 10_000
	touchLocals := each(many, func(i int) string { return "\x20" + index(i) + "\x21" + index(i+1) })
	nested := func(depth int, opening, inside string) string {
		return strings.Repeat(opening, depth) + inside + strings.Repeat("\x0b", depth)
	}

	// Every local is alive across the call, so each frame really holds them all.
	const wide = 1500
	derive := each(wide, func(i int) string { return "\x20\x00\x41\x03\x6c\x22\x00\xfd\x11\x21" + index(i+1) })
	store := each(wide, func(i int) string { return "\x41\x00\x20" + index(i+1) + "\xfd\x0b\x00" + index(16*i) })

	return []Module{
		refused("bomb-globals-times-calls", globalsTimesCalls.Encode(), tooHard),
		refused("bomb-locals-times-blocks", Bot(types(wasm.I32, many), strings.Repeat("\x02\x40\x20\x00\x0d\x00\x0b", 50_000)+touchLocals).Encode(), tooHard),
		refused("bomb-nested-loops", Bot(types(wasm.I32, 50), nested(19_000, "\x03\x40\x20\x00\x0d\x00", "")).Encode(), tooHard),
		refused("bomb-branch-tables", Bot(nil, strings.Repeat("\x02\x40\x20\x00\x0e"+index(60_000)+strings.Repeat("\x00", 60_001)+"\x0b", 30)).Encode(), tooHard),
		refused("bomb-shared-signature", sharedSignature.Encode(), "is too hard to compile"),
		refused("bomb-types-times-functions", typesTimesFunctions.Encode(), "is too hard to compile"),
		refused("bomb-nesting", Bot(nil, nested(500_000, "\x02\x40", "")).Encode(), "declares 20001 nested blocks; the limit is"),
		{"recursion-huge", Bot(types(wasm.V128, wide), derive+"\x41\x00\x10\x01\x1a"+store).Encode(), "trap", "stack limit reached"},
	}
}
