package hostile

import (
	"encoding/binary"
	"slices"
	"strings"

	"ludus/host/internal/wasm"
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

	// The meter gives each of these segments a global.
	const segments = 990
	dropsTimesCalls := Bot(nil, strings.Repeat("\x10\x02", 15_000))
	drops := each(segments, func(i int) string { return "\xfc\x09" + index(i) })
	dropsTimesCalls.Funcs = append(dropsTimesCalls.Funcs, wasm.Func{Type: 1, Body: []byte("\x00" + drops + "\x0b")})
	dropsTimesCalls.Data = slices.Repeat([]wasm.Data{{Mode: wasm.Passive}}, segments)

	const operands = 9000
	operandsTimesBlocks := strings.Repeat("\x20\x00\x67", operands) + strings.Repeat("\x20\x00\x04\x40\x0b", 10_000) + strings.Repeat("\x6a", operands-1) + "\x1a"

	// Each branch moves all of these variables.
	const moved = 200
	change := each(moved, func(i int) string { return "\x20" + index(i+1) + "\x41\x01\x6a\x21" + index(i+1) })
	read := each(moved, func(i int) string { return "\x41\x00\x20" + index(i+1) + "\x36\x00\x00" })
	labelsTimesVariables := "\x02\x40\x20\x00\x0d\x00" + change + "\x20\x00\x0e" + index(30_000) + strings.Repeat("\x00", 30_001) + "\x0b" + read
	// On the way back to a loop, the compiler gives every move its own place in the frame. This nests 1,000 deep.
	const recurse = "\x20\x00\x41\xe8\x07\x48\x04\x40\x20\x00\x41\x01\x6a\x10\x01\x1a\x0b"
	rotate := "\x20\x01" + each(moved-1, func(i int) string { return "\x20" + index(i+2) + "\x21" + index(i+1) }) + "\x21" + index(moved)
	waysBack := recurse + change + "\x03\x40" + rotate + strings.Repeat("\x20\x00\x45\x0d\x00", 200) + "\x0b" + read
	// The interpreter keeps each of these on its stack.
	waitingOperands := "\x02\x40" + strings.Repeat("\x20\x01", operands) + recurse + "\x0c\x00\x0b"

	return []Module{
		refused("bomb-drops-times-calls", dropsTimesCalls.Encode(), tooHard),
		refused("bomb-operands-times-blocks", Bot(nil, operandsTimesBlocks).Encode(), tooHard),
		refused("bomb-labels-times-variables", Bot(types(wasm.I32, moved), labelsTimesVariables).Encode(), tooHard),
		refused("bomb-globals-times-calls", globalsTimesCalls.Encode(), tooHard),
		refused("bomb-locals-times-blocks", Bot(types(wasm.I32, many), strings.Repeat("\x02\x40\x20\x00\x0d\x00\x0b", 50_000)+touchLocals).Encode(), tooHard),
		refused("bomb-nested-loops", Bot(types(wasm.I32, 50), nested(19_000, "\x03\x40\x20\x00\x0d\x00", "")).Encode(), tooHard),
		refused("bomb-branch-tables", Bot(nil, strings.Repeat("\x02\x40\x20\x00\x0e"+index(60_000)+strings.Repeat("\x00", 60_001)+"\x0b", 30)).Encode(), tooHard),
		refused("bomb-shared-signature", sharedSignature.Encode(), "is too hard to compile"),
		refused("bomb-types-times-functions", typesTimesFunctions.Encode(), "is too hard to compile"),
		refused("bomb-nesting", Bot(nil, nested(500_000, "\x02\x40", "")).Encode(), "declares 20001 nested blocks; the limit is"),
		{"recursion-huge", Bot(types(wasm.V128, wide), derive+"\x41\x00\x10\x01\x1a"+store).Encode(), "trap", "stack limit reached"},
		{"recursion-ways-back", Bot(types(wasm.I32, moved), waysBack).Encode(), "trap", "stack limit reached"},
		{"recursion-operands", Bot(types(wasm.V128, 1), waitingOperands).Encode(), "trap", "stack limit reached"},
	}
}
