package sandbox

import (
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

// Results in format 1 hold their refusals word for word, and are verified by them.
func TestRefusalsLeadSomewhereAndFormat1KeepsItsOwn(t *testing.T) {
	const (
		header       = "\x00asm\x01\x00\x00\x00"
		noExceptions = "uses exception handling, which is not part of WebAssembly 2.0; build with -fno-exceptions and no -fwasm-exceptions, or with panic=abort in Rust"
		noMove       = "does not export the function weakest_link_v1(i32) -> i32"
	)
	onlyImporting := func(module, name string) []byte {
		return (&wasm.Module{Types: []wasm.Signature{{}}, Funcs: []wasm.Func{{Import: &wasm.Import{Module: module, Name: name}}}}).Encode()
	}
	for name, c := range map[string]struct {
		binary           []byte
		today, inFormat1 string
	}{
		"tag":       {hostile.Throwing(nil, "", nil).Encode(), "", noExceptions},
		"try":       {hostile.Bot(nil, "\x06\x40\x19\x0b").Encode(), "", noExceptions},
		"dead code": {hostile.Bot(nil, "\x02\x40\x0c\x00\x0a\x0b").Encode(), "", noExceptions},
		"local":     {hostile.Bot([]wasm.Type{wasm.ExnRef}, "").Encode(), "", noExceptions},
		"null":      {hostile.Bot(nil, "\xd0\x74\x1a").Encode(), "", noExceptions},
		"WasmGC": {
			[]byte(header + "\x01\x03\x01\x5f\x00"), "Kotlin, Dart and Java compile to that, so enter their JavaScript output",
			"uses garbage collection (WasmGC) or typed references, which is not part of WebAssembly 2.0; if wasm-opt added them, give it --disable-gc, or leave out -all",
		},
		"component": {
			[]byte("\x00asm\x0d\x00\x01\x00"), "a bundle of modules with typed interfaces, as wasm32-wasip2 builds, and a bot is one plain module; " + previewOne,
			"uses the component model, as a build for wasm32-wasip2 does; " + previewOne,
		},
		"Ruby":         {onlyImporting("rb-js-abi-host", "eval-js"), "is built as Ruby for JavaScript hosts", noMove},
		"another host": {onlyImporting("canonical_abi", "resource_new"), "imports canonical_abi.resource_new, which Ludus does not provide", noMove},
	} {
		spec := testSpec()
		// This stays loaded, so format 1 must not take its code.
		if got := meet(t, c.binary, spec); (got.Kind == "refused") != (c.today != "") || !strings.Contains(got.Detail, c.today) {
			t.Errorf("%s: got %s: %s", name, got.Kind, got.Detail)
		}
		spec.Format1 = true
		if got := meet(t, c.binary, spec); got.Detail != c.inFormat1 {
			t.Errorf("%s in format 1: got %s: %s", name, got.Kind, got.Detail)
		}
	}
}
