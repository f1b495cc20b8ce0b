package sandbox

import (
	"ludus/host/internal/wasm"
)

// A program imports WASI from a small module of ours, the relay, which passes
// each call on to the host. Restoring a stack skips the rest of a host function
// and uses the snapshot up. So the relay's fd_read first calls importWait in a
// loop, and the host can take its next snapshot at the very same place.
const (
	relayedModule = "ludus:wasi"
	importWait    = "wait" // (fd: i32) -> i32
	waitAgain     = 1
)

// relay returns the binary of a module that exports these WASI functions.
func relay(names []string) []byte {
	m := new(wasm.Module)
	addImport := func(name string, signature wasm.Signature) {
		m.Funcs = append(m.Funcs, wasm.Func{Import: &wasm.Import{Module: relayedModule, Name: name}, Type: uint32(len(m.Types))})
		m.Types = append(m.Types, signature)
	}
	for _, name := range names {
		addImport(name, hostFunctions[wasm.Import{Module: wasiModule, Name: name}].signature)
	}
	wait := uint32(len(names))
	addImport(importWait, wasm.ParseSignature("i>i"))

	for i, name := range names {
		var code []wasm.Instr
		if name == "fd_read" {
			code = []wasm.Instr{wasm.Opening(wasm.Loop), {Op: wasm.LocalGet}, {Op: wasm.Call, A: wait}, {Op: wasm.BrIf}, {Op: wasm.End}}
		}
		for param := range m.Types[i].Params {
			code = append(code, wasm.Instr{Op: wasm.LocalGet, A: uint32(param)})
		}
		var body []byte
		for _, in := range append(code, wasm.Instr{Op: wasm.Call, A: uint32(i)}, wasm.Instr{Op: wasm.End}) {
			body = wasm.AppendInstr(body, in, nil)
		}
		m.Exports = append(m.Exports, wasm.Export{Name: name, Kind: wasm.KindFunc, Index: uint32(len(m.Funcs))})
		m.Funcs = append(m.Funcs, wasm.Func{Type: uint32(i), Body: wasm.EncodeBody(nil, body)})
	}
	// A name keeps its frames apart from the bot's, in the engine's errors.
	const nameSection = "\x00\x0d\x04name\x00\x06\x05relay"
	return append(m.Encode(), nameSection...)
}
