// Package wasm decodes, validates and encodes WebAssembly 2.0 binaries, with tail
// calls, extended constants and exceptions. Start at Decode and Module.ReadBody.
//
// It is written for strangers' files: nothing is allocated from a declared
// count before that count is checked, and any other newer feature is refused
// by name. Encode writes every number in its shortest form, so that an engine
// cannot read the output differently from how this package read the input.
package wasm

import (
	"slices"
	"strings"
)

// PageSize is the unit of linear memory, in bytes.
const PageSize = 64 << 10

// Type is the type of a value.
type Type byte

// The value types.
const (
	I32       Type = 0x7f
	I64       Type = 0x7e
	F32       Type = 0x7d
	F64       Type = 0x7c
	V128      Type = 0x7b
	FuncRef   Type = 0x70
	ExternRef Type = 0x6f
	ExnRef    Type = 0x69

	noException Type = 0x74 // whose only value is the null ExnRef
)

var typeNames = map[Type]string{
	I32: "i32", I64: "i64", F32: "f32", F64: "f64", V128: "v128", FuncRef: "funcref", ExternRef: "externref", ExnRef: "exnref",
}

func (t Type) String() string { return typeNames[t] }

func (t Type) isReference() bool { return t == FuncRef || t == ExternRef || t == ExnRef }

// Signature is the type of a function or block.
type Signature struct {
	Params, Results []Type
}

// String gives the signature as the docs write it: "(i32, i32) -> i64".
func (s Signature) String() string {
	list := func(types []Type) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = t.String()
		}
		return strings.Join(names, ", ")
	}
	if len(s.Results) == 0 {
		return "(" + list(s.Params) + ")"
	}
	return "(" + list(s.Params) + ") -> " + list(s.Results)
}

// Kind says which index space an import or export belongs to.
type Kind byte

// The kinds, numbered as in the binary format.
const (
	KindFunc Kind = iota
	KindTable
	KindMemory
	KindGlobal
	KindTag
)

func (k Kind) String() string { return [...]string{"function", "table", "memory", "global", "tag"}[k] }

// Module is a decoded binary. In each index space the imports come first.
type Module struct {
	Types    []Signature
	Funcs    []Func
	Tables   []Table
	Memories []Memory // at most one
	Tags     []Tag
	Globals  []Global
	Exports  []Export
	Start    *uint32
	Elements []Element
	Data     []Data

	// Names holds the function names of the name section. Encode leaves it out,
	// with every other custom section.
	Names map[uint32]string

	// UsesExceptions speaks for all but the code. See Body.UsesExceptions.
	UsesExceptions bool

	dialect      Dialect
	hasDataCount bool
	referenced   []bool // by function: whether code may take a reference to it
}

// Import names where an entity comes from.
type Import struct {
	Module, Name string
}

func (i Import) String() string { return i.Module + "." + i.Name }

// Func is a function: imported, or with a body.
type Func struct {
	Import *Import
	Type   uint32
	Body   []byte // locals and code, still encoded
}

// Bounds are the least and greatest size of a table or memory.
type Bounds struct {
	Min, Max uint32
	HasMax   bool
}

// Table is a table of references.
type Table struct {
	Import *Import
	Type   Type
	Bounds
}

// Memory is a linear memory, with bounds in pages.
type Memory struct {
	Import *Import
	Bounds
}

// Tag is a kind of exception. The parameters of its type are what one carries.
type Tag struct {
	Import *Import
	Type   uint32
}

// Global is a global variable.
type Global struct {
	Import  *Import
	Type    Type
	Mutable bool
	Init    Instr
}

// Export gives an entity a name.
type Export struct {
	Name  string
	Kind  Kind
	Index uint32
}

// Mode says when a segment is used.
type Mode byte

// The modes of a segment. Only elements can be declarative.
const (
	Active Mode = iota
	Passive
	Declarative
)

// Element is a segment of references.
type Element struct {
	Mode   Mode
	Type   Type
	Table  uint32
	Offset Instr
	Items  []Instr
}

// Data is a segment of bytes.
type Data struct {
	Mode   Mode
	Offset Instr
	Bytes  []byte
}

// Signature returns the type of a function.
func (m *Module) Signature(function uint32) Signature { return m.Types[m.Funcs[function].Type] }

// ImportedFuncs returns how many functions are imported.
func (m *Module) ImportedFuncs() int {
	for i, f := range m.Funcs {
		if f.Import == nil {
			return i
		}
	}
	return len(m.Funcs)
}

// CodeSize returns the bytes in all function bodies.
func (m *Module) CodeSize() (size int64) {
	for _, f := range m.Funcs {
		size += int64(len(f.Body))
	}
	return size
}

// Export finds an export by name and kind.
func (m *Module) Export(name string, kind Kind) (index uint32, ok bool) {
	for _, e := range m.Exports {
		if e.Name == name && e.Kind == kind {
			return e.Index, true
		}
	}
	return 0, false
}

// Imports lists what the module imports: functions, then tables, memories, globals and tags.
func (m *Module) Imports() []*Import {
	var imports []*Import
	for _, f := range m.Funcs {
		imports = append(imports, f.Import)
	}
	for _, t := range m.Tables {
		imports = append(imports, t.Import)
	}
	for _, memory := range m.Memories {
		imports = append(imports, memory.Import)
	}
	for _, g := range m.Globals {
		imports = append(imports, g.Import)
	}
	for _, tag := range m.Tags {
		imports = append(imports, tag.Import)
	}
	return slices.DeleteFunc(imports, func(i *Import) bool { return i == nil })
}
