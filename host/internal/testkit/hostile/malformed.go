package hostile

import (
	"strings"

	"ludus/host/internal/wasm"
)

const (
	header  = "\x00asm\x01\x00\x00\x00"
	billion = "\xff\xff\xff\xff\x0f" // the largest count that there is
	invalid = "is not valid WebAssembly: "
)

// Bot returns a module whose move function has this code, and then returns 4.
// Its buffer is at address 1024.
func Bot(locals []wasm.Type, code string) *wasm.Module {
	return &wasm.Module{
		Types:    []wasm.Signature{wasm.ParseSignature("i>i"), {}},
		Memories: []wasm.Memory{{Bounds: wasm.Bounds{Min: 1}}},
		Funcs: []wasm.Func{
			{Body: wasm.EncodeBody(nil, []byte("\x41\x80\x08\x0b"))},
			{Body: wasm.EncodeBody(locals, []byte(code+"\x41\x04\x0b"))},
		},
		Exports: []wasm.Export{
			{Name: "memory", Kind: wasm.KindMemory}, {Name: "ludus_buffer"}, {Name: "weakest_link_v1", Index: 1},
		},
	}
}

func refused(name string, binary []byte, reason string) Module {
	return Module{name, binary, "refused", reason}
}

func malformed() []Module {
	section := func(id byte, contents string) []byte {
		return []byte(header + string([]byte{id, byte(len(contents))}) + contents)
	}
	withBody := func(body string) []byte {
		m := Bot(nil, "")
		m.Funcs[1].Body = []byte(body)
		return m.Encode()
	}
	withCode := func(code string) []byte { return Bot(nil, code).Encode() }
	whole := withCode("")
	vector := "\xfd\x0c" + strings.Repeat("\x00", 16)

	return []Module{
		refused("empty", []byte{}, "is not WebAssembly: it is empty"),
		refused("not-wasm", []byte("#!/bin/sh\n"), "is not WebAssembly: it does not begin with"),
		refused("text-format", []byte("(module)"), "is not WebAssembly in binary form"),
		refused("truncated", whole[:len(whole)-3], "is truncated"),
		refused("component", []byte("\x00asm\x0d\x00\x01\x00"), "uses the component model"),
		refused("feature-gc", section(1, "\x01\x5f\x00"), "uses garbage collection (WasmGC)"),

		refused("billion-types", section(1, billion), "declares 4294967295 types; the limit is"),
		refused("billion-parameters", section(1, "\x01\x60"+billion), "declares 4294967295 parameters in a signature; the limit is"),
		refused("billion-imports", section(2, billion), "declares 4294967295 imports; the limit is"),
		refused("billion-name", section(2, "\x01"+billion), "declares 4294967295 bytes in a name; the limit is"),
		refused("billion-functions", section(3, billion), "declares 4294967295 functions; the limit is"),
		refused("billion-globals", section(6, billion), "declares 4294967295 globals; the limit is"),
		refused("billion-exports", section(7, billion), "declares 4294967295 exports; the limit is"),
		refused("billion-elements", section(9, "\x01\x01\x00"+billion), "declares 4294967295 items in element segments; the limit is"),
		refused("billion-data-bytes", section(11, "\x01\x01"+billion), invalid+"unexpected end"),
		refused("billion-section", []byte(header+"\x0a"+billion), "is truncated"),
		refused("billion-locals", withBody("\x01"+billion+"\x7f\x41\x04\x0b"), "declares 4294967296 locals in a function; the limit is"),
		refused("billion-labels", withCode("\x41\x00\x0e"+billion), "declares 4294967295 labels in a br_table; the limit is"),
		// A damaged name section is no ground for refusal, and the engine never sees it.
		{"billion-names", append(withCode(""), "\x00\x0c\x04name\x01\x05"+billion...), "reply", "00000000"},

		refused("past-type", withCode("\x02\x02\x0b"), invalid+"unknown type 2"),
		refused("overlong-index", withCode("\x20\x80\x80\x80\x80\x80\x00\x1a"), invalid+"a number is too long for 32 bits"),
		refused("overlong-constant", withCode("\x41\x80\x80\x80\x80\x70\x1a"), invalid+"a number is too long for 32 bits"),
		// These two paddings are legal, and the engine would read each as other instructions.
		{"padded-simd-opcode", withCode(vector + "\xfd\xcd\x80\x00\x1a"), "reply", "00000000"},
		{"padded-select", withCode("\x41\x01\x41\x02\x41\x00\x1c\x81\x80\x00\x7f\x1a"), "reply", "00000000"},
	}
}
