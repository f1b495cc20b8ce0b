package script

import (
	"fmt"
	"slices"

	"ludus/host/internal/wasm"
)

// The stock interpreters get a few functions of ours, written here as instructions.

// exportLocate is the function that the sandbox calls after a fault, to learn the script's line.
const exportLocate = "ludus_locate"

// stackPointer is the global that C code keeps its stack in.
const stackPointer = 0

type code []wasm.Instr

func i32(n int) code         { return code{{Op: wasm.I32Const, Bits: uint64(n)}} }
func get(local uint32) code  { return code{{Op: wasm.LocalGet, A: local}} }
func set(local uint32) code  { return code{{Op: wasm.LocalSet, A: local}} }
func call(index uint32) code { return code{{Op: wasm.Call, A: index}} }
func op(o wasm.Op) code      { return code{{Op: o}} }

func load(offset uint32) code  { return code{{Op: 0x28, A: 2, B: offset}} } // i32.load
func store(offset uint32) code { return code{{Op: 0x36, A: 2, B: offset}} } // i32.store

var (
	drop     = op(wasm.Drop)
	end      = op(wasm.End)
	add      = op(wasm.I32Add)
	sub      = op(wasm.I32Sub)
	not      = op(wasm.I32Eqz)
	loop     = code{wasm.Opening(wasm.Loop)}
	when     = code{wasm.Opening(wasm.If)}
	setStack = code{{Op: wasm.GlobalSet, A: stackPointer}}
)

// addFunction returns the index of a new function with some i32 locals after its parameters.
func addFunction(m *wasm.Module, signature string, locals int, steps ...code) uint32 {
	var body []byte
	for _, step := range append(steps, end) {
		for _, in := range step {
			body = wasm.AppendInstr(body, in, nil)
		}
	}
	m.Funcs = append(m.Funcs, wasm.Func{Type: uint32(len(m.Types)), Body: wasm.EncodeBody(slices.Repeat([]wasm.Type{wasm.I32}, locals), body)})
	m.Types = append(m.Types, wasm.ParseSignature(signature))
	return uint32(len(m.Funcs) - 1)
}

// wrap puts new steps in the place of a function. They are given a call of the old one.
func wrap(m *wasm.Module, function uint32, signature string, locals int, steps func(inner code) []code) {
	moved := uint32(len(m.Funcs))
	addFunction(m, signature, locals, steps(call(moved))...)
	m.Funcs[function], m.Funcs[moved] = m.Funcs[moved], m.Funcs[function]
}

// insert puts steps before instructions of a function. They are chosen by the code from there on.
func insert(m *wasm.Module, function uint32, steps func(rest code) code) error {
	var body wasm.Body
	if err := m.ReadBody(function, &body); err != nil {
		return err
	}
	var encoded []byte
	for i, own := range body.Instrs {
		for _, in := range append(steps(body.Instrs[i:]), own) {
			encoded = wasm.AppendInstr(encoded, in, body.Labels)
		}
	}
	m.Funcs[function].Body = wasm.EncodeBody(body.Locals[len(m.Signature(function).Params):], encoded)
	return nil
}

// addGlobal returns the code that gets a new i32 variable, and that which sets it.
func addGlobal(m *wasm.Module, first int) (value, assign code) {
	index := uint32(len(m.Globals))
	m.Globals = append(m.Globals, wasm.Global{Type: wasm.I32, Mutable: true, Init: i32(first)[0]})
	return code{{Op: wasm.GlobalGet, A: index}}, code{{Op: wasm.GlobalSet, A: index}}
}

// pointerTo gives a C pointer to a function.
func pointerTo(m *wasm.Module, function uint32) code {
	table := &m.Tables[0]
	pointer := i32(int(table.Min))
	m.Elements = append(m.Elements, wasm.Element{Type: wasm.FuncRef, Offset: pointer[0], Items: code{{Op: wasm.RefFunc, A: function}}})
	table.Min, table.Max = table.Min+1, table.Max+1
	return pointer
}

// names finds a module's functions, and remembers one that it lacks.
type names struct {
	indices map[string]uint32
	err     error
}

func functionNames(m *wasm.Module) *names {
	n := &names{indices: map[string]uint32{}}
	for index, name := range m.Names {
		n.indices[name] = max(n.indices[name], index) // static functions may share a name
	}
	return n
}

func (n *names) find(name string) uint32 {
	index, found := n.indices[name]
	if !found {
		n.err = fmt.Errorf("the interpreter has no function %s", name)
	}
	return index
}

// asLauncher returns a module's binary, with no exports but those that the sandbox uses.
func asLauncher(m *wasm.Module, start, locate uint32) []byte {
	m.Exports = []wasm.Export{
		{Name: "memory", Kind: wasm.KindMemory},
		{Name: "_start", Kind: wasm.KindFunc, Index: start},
		{Name: exportLocate, Kind: wasm.KindFunc, Index: locate},
	}
	return m.Encode()
}
