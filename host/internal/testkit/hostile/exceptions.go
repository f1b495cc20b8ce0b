package hostile

import (
	"slices"
	"strings"

	"ludus/host/internal/wasm"
)

// Instructions of the standard form of exceptions, which wat2wasm does not know. The older form is in WAT files.
const (
	blockOfExnRef = "\x02\x69"
	catchAllRef   = "\x1f\x40\x01\x03\x00" // try_table (catch_all_ref 0)
	catchAll      = "\x1f\x40\x01\x02\x00" // try_table (catch_all 0)
	throwRef      = "\x0a"
	end           = "\x0b"
)

// Throwing returns a Bot with a tag for each of these payloads.
func Throwing(locals []wasm.Type, code string, payloads ...[]wasm.Type) *wasm.Module {
	m := Bot(locals, code)
	for _, payload := range payloads {
		m.Tags = append(m.Tags, wasm.Tag{Type: uint32(len(m.Types))})
		m.Types = append(m.Types, wasm.Signature{Params: payload})
	}
	return m
}

// caught leaves an exnref of what some code throws.
func caught(code string) string { return blockOfExnRef + catchAllRef + code + end + "\x00" + end }

func forEver(code string) string { return "\x03\x40" + code + "\x0c\x00" + end }

// swallowed catches whatever some code throws.
func swallowed(code string) string { return "\x02\x40" + catchAll + code + end + end }

func exceptions() []Module {
	const outOfFuel = "used up the fuel for one move"
	ends := func(name string, m *wasm.Module, outcome, detail string) Module {
		return Module{"exceptions-" + name, m.Encode(), outcome, detail}
	}
	exnRefs := func(n int) []wasm.Type { return types(wasm.ExnRef, n) }
	pointer, long := types(wasm.I32, 1), types(wasm.I64, 1)

	// It keeps one exception in each local, and replies with what the oldest carries.
	hoard := func(n int, payload []wasm.Type) *wasm.Module {
		constant, store, result := "\x41", "\x36", "\x02\x7f"
		if payload[0] == wasm.I64 {
			constant, store, result = "\x42", "\x3e", "\x02\x7e"
		}
		keep := each(n, func(i int) string { return caught(constant+index(7+i%50)+"\x08\x00") + "\x21" + index(1+i) })
		oldest := result + "\x1f\x40\x01\x00\x00\x00\x20\x01" + throwRef + end + "\x00" + end
		return Throwing(exnRefs(n), keep+"\x41\x80\x08"+oldest+store+"\x02\x00", payload)
	}
	// Each of these holds the one before, so none could ever be collected.
	chain := Throwing(exnRefs(1), forEver(caught("\x20\x01\x08\x00")+"\x21\x01"), exnRefs(1))
	inTable := Bot(nil, "")
	inTable.Tables = []wasm.Table{{Type: wasm.ExnRef, Bounds: wasm.Bounds{Min: 1000}}}

	// It replies 1 if it finds the exception that it kept in the last match.
	remembers := Throwing(nil, "\x41\x80\x08\x23\x00\xd1\x45\x36\x02\x00"+caught("\x42\x01\x08\x00")+"\x24\x00", long)
	remembers.Globals = []wasm.Global{{Type: wasm.ExnRef, Mutable: true, Init: wasm.Instr{Op: wasm.RefNull, A: uint32(wasm.ExnRef)}}}

	forges := Throwing(nil, "\x42\x01\x41\x00\x11\x02\x00", long, exnRefs(1))
	forges.Funcs = append(forges.Funcs, wasm.Func{Type: 3, Body: []byte("\x00\x20\x00" + throwRef + end)})
	forges.Tables = []wasm.Table{{Type: wasm.FuncRef, Bounds: wasm.Bounds{Min: 1}}}
	forges.Elements = []wasm.Element{{Type: wasm.FuncRef, Offset: wasm.Instr{Op: wasm.I32Const}, Items: []wasm.Instr{{Op: wasm.RefFunc, A: 2}}}}

	var widest [][]wasm.Type
	for _, t := range []wasm.Type{wasm.V128, wasm.I32, wasm.I64, wasm.F32, wasm.F64, wasm.FuncRef, wasm.ExternRef} {
		widest = append(widest, types(t, 128))
	}
	manyTags := slices.Repeat(widest, 143)[:1000]
	throwWidest := strings.Repeat("\x20\x01", 128) + "\x08\x00"
	vectorAndRef := []wasm.Type{wasm.V128, wasm.ExnRef}
	everyOtherTag := "\x1f\x40" + index(1000) + each(999, func(i int) string { return "\x00" + index(1+i) + "\x00" }) + "\x02\x00"

	// Three bytes of a clause become 128 instructions.
	clauses := Throwing(nil, "", widest[0])
	clauses.Types = append(clauses.Types, wasm.Signature{Results: widest[0]})
	clauses.Funcs = append(clauses.Funcs, slices.Repeat([]wasm.Func{{
		Type: 3, Body: []byte("\x00\x1f\x40" + index(1900) + strings.Repeat("\x00\x00\x00", 1900) + end + "\x00" + end),
	}}, 200)...)

	return []Module{
		ends("endless-throw-ref", Throwing(exnRefs(1), caught("\x08\x00")+"\x21\x01"+forEver(caught("\x20\x01"+throwRef)+"\x21\x01"), nil), "fuel", outOfFuel),
		ends("catch-to-loop", Throwing(nil, "\x03\x40"+catchAll+"\x08\x00"+end+end, nil), "fuel", outOfFuel),
		ends("table-around-loop", Bot(nil, swallowed(forEver(""))), "fuel", outOfFuel),
		ends("table-around-trap", Bot(nil, swallowed("\x00")), "trap", "unreachable"),
		ends("table-around-overflow", Bot(nil, swallowed("\x20\x00\x10\x01\x1a")), "trap", "stack limit reached"),
		ends("null-reference", Bot(nil, swallowed("\xd0\x69"+throwRef)), "trap", "threw a null exception reference"),

		ends("hoard", hoard(1000, pointer), "reply", "07000000"),
		ends("wide-hoard-that-fits", hoard(16, long), "reply", "07000000"),
		ends("wide-hoard", hoard(17, long), "trap", "threw an exception again after too many newer ones were kept"),
		ends("chain", chain, "fuel", outOfFuel),
		ends("in-table", inTable, "refused", "has a table or an element segment of exnref"),
		ends("kept-between-matches", remembers, "reply", "00000000"),
		ends("forged-reference", forges, "refused", "calls functions of types (i64) and (exnref) through tables"),

		ends("large-payloads", Throwing(vectorAndRef, forEver(swallowed(caught(throwWidest)+throwRef)), manyTags...), "fuel", outOfFuel),
		ends("many-clauses", Throwing(nil, "\x03\x40"+everyOtherTag+"\x08\x00"+end+end, make([][]wasm.Type, 1000)...), "fuel", outOfFuel),
		ends("too-many-tags", Throwing(nil, "", make([][]wasm.Type, 1001)...), "refused", "declares 1001 tags; the limit is 1000"),
		ends("billion-clauses", Bot(nil, "\x1f\x40"+billion), "refused", "declares 4294967295 clauses in a try_table; the limit is"),
		ends("clauses-times-values", clauses, "refused", "is too hard to compile"),
		ends("past-tag", Throwing(nil, "\x08\x01", nil), "refused", invalid+"unknown tag 1"),
		ends("past-global", Throwing(nil, "\x41\x00\x24\x00", nil), "refused", invalid+"unknown global 0"),
		ends("past-function", Throwing(nil, "\x41\x00\x10\x02", nil), "refused", invalid+"unknown function 2"),
		ends("past-label", Bot(nil, "\x06\x40\x18\x01"), "refused", invalid+"unknown label 1"),
		ends("reference-as-number", Bot(exnRefs(1), "\x20\x01\x50\x1a"), "refused", invalid+"type mismatch: exnref where i64 is expected"),
		ends("rethrow-outside-catch", Bot(nil, "\x06\x40\x09\x00"+end), "refused", invalid+"rethrow names a label that is no catch"),
		ends("catch-after-catch-all", Bot(nil, "\x06\x40\x19\x19"+end), "refused", invalid+"catch without try, or after catch_all"),
		ends("delegate-after-catch", Bot(nil, "\x06\x40\x19\x18\x00"), "refused", invalid+"delegate without try, or after catch"),
	}
}
