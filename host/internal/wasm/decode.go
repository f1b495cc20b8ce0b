package wasm

import (
	"bytes"
	"slices"
)

const (
	magic   = "\x00asm"
	version = "\x01\x00\x00\x00"
)

// Section ids.
const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
	sectionTag
)

type section struct {
	id   byte
	name string
	read func(*decoder)
}

// sections is in the order that a binary must keep.
var sections = []section{
	{sectionType, "type", (*decoder).types},
	{sectionImport, "import", (*decoder).imports},
	{sectionFunction, "function", (*decoder).functions},
	{sectionTable, "table", (*decoder).tables},
	{sectionMemory, "memory", (*decoder).memories},
	{sectionTag, "tag", (*decoder).tags},
	{sectionGlobal, "global", (*decoder).globals},
	{sectionExport, "export", (*decoder).exports},
	{sectionStart, "start", (*decoder).start},
	{sectionElement, "element", (*decoder).elements},
	{sectionDataCount, "data count", (*decoder).dataCount},
	{sectionCode, "code", (*decoder).code},
	{sectionData, "data", (*decoder).data},
}

type decoder struct {
	reader
	m            *Module
	bodies       int
	declaredData uint32
	tableEntries uint64
	elementItems int
	nameSection  []byte
}

// Decode reads a binary and validates all but its function bodies, which
// Module.ReadBody does one at a time. The module points into the binary. An
// error reads on from the file's name: "fox.wasm is truncated".
func Decode(binary []byte) (*Module, error) { return Current.Decode(binary) }

// Decode is the function Decode in this dialect.
func (dialect Dialect) Decode(binary []byte) (m *Module, err error) {
	defer catchRejection(&err)
	d := decoder{reader: reader{dialect: dialect}, m: &Module{dialect: dialect}}
	d.checkHeader(binary)
	file := reader{data: binary, at: len(magic + version), where: "the file"}
	allowed := sections
	for count := uint64(1); file.left() > 0; count++ {
		checkLimit("sections", count, maxSections)
		id, size := file.byte(), file.u32()
		if uint64(size) > uint64(file.left()) {
			reject("is truncated: a section of %d bytes has only %d left in the file", size, file.left())
		}
		if id == sectionCustom {
			d.begin(file.bytes(size), "a custom section")
			if d.name() == "name" {
				d.nameSection = d.bytes(uint32(d.left()))
			}
			continue
		}
		i := slices.IndexFunc(allowed, func(s section) bool { return s.id == id })
		if i < 0 {
			file.invalid("section %d is unknown, repeated or out of order", id)
		}
		d.begin(file.bytes(size), "the "+allowed[i].name+" section")
		allowed[i].read(&d)
		d.finish()
		allowed = allowed[i+1:]
	}
	if defined := len(d.m.Funcs) - d.m.ImportedFuncs(); defined != d.bodies {
		reject("is truncated: it declares %d functions and has no code", defined)
	}
	if d.m.hasDataCount && int(d.declaredData) != len(d.m.Data) {
		file.invalid("%d data segments are declared and %d given", d.declaredData, len(d.m.Data))
	}
	d.m.Names = functionNames(d.nameSection, len(d.m.Funcs))
	d.m.UsesExceptions = d.usesExceptions
	d.m.noteReferences()
	return d.m, nil
}

func (d *decoder) begin(section []byte, where string) {
	d.reader.data, d.at, d.where = section, 0, where
}

func (d *decoder) checkHeader(binary []byte) {
	switch {
	case len(binary) == 0:
		reject("is not WebAssembly: it is empty")
	case len(binary) > MaxModuleSize:
		reject("is %d bytes long; the limit is %d MiB", len(binary), MaxModuleSize>>20)
	case !bytes.HasPrefix(binary, []byte(magic)):
		if text := bytes.TrimSpace(binary); bytes.HasPrefix(text, []byte("(module")) || bytes.HasPrefix(text, []byte(";;")) {
			reject("is not WebAssembly in binary form: convert the text with wat2wasm")
		}
		reject(`is not WebAssembly: it does not begin with "\0asm"`)
	case len(binary) < len(magic+version):
		reject("is truncated: it ends inside the header")
	case binary[6] == 1 && binary[7] == 0:
		d.rejectFeature(featureComponents)
	case string(binary[4:8]) != version:
		reject("is not WebAssembly of a known version: its header ends in % x", binary[4:8])
	}
}

func (d *decoder) types() {
	typeList := func(what string) []Type {
		list := make([]Type, d.count(what, 0, maxArity))
		for i := range list {
			list[i] = d.valueType()
		}
		return list
	}
	for range d.count("types", 0, maxTypes) {
		switch form := d.byte(); form {
		case 0x60:
			d.m.Types = append(d.m.Types, Signature{typeList("parameters in a signature"), typeList("results in a signature")})
		case 0x4e, 0x4f, 0x50, 0x5e, 0x5f:
			d.rejectFeature(featureGC)
		case 0x5d:
			d.rejectFeature(featureStackSwitching)
			fallthrough
		default:
			d.invalid("unknown form of type %#02x", form)
		}
	}
}

func (d *decoder) imports() {
	for range d.count("imports", 0, maxImports) {
		from := &Import{d.name(), d.name()}
		switch kind := d.kind(); kind {
		case KindFunc:
			d.function(from)
		case KindTable:
			d.table(from)
		case KindMemory:
			d.memory(from)
		case KindGlobal:
			d.global(from)
		case KindTag:
			d.tag(from)
		}
	}
}

func (d *decoder) kind() Kind {
	kind := Kind(d.byte())
	if kind == KindTag {
		d.useExceptions()
	}
	if kind == 0x7e || kind == 0x7f {
		d.rejectFeature(featureCompactImports)
	}
	if kind > KindTag {
		d.invalid("unknown kind of import or export %d", byte(kind))
	}
	return kind
}

func (d *decoder) functions() {
	for range d.count("functions", len(d.m.Funcs), maxFuncs) {
		d.function(nil)
	}
}

func (d *decoder) function(from *Import) {
	d.m.Funcs = append(d.m.Funcs, Func{Import: from, Type: d.index("type", len(d.m.Types))})
}

func (d *decoder) tables() {
	for range d.count("tables", len(d.m.Tables), maxTables) {
		d.table(nil)
	}
}

func (d *decoder) table(from *Import) {
	if d.peek() == 0x40 {
		d.rejectFeature(featureGC)
	}
	table := Table{from, d.referenceType(), d.bounds()}
	d.tableEntries += uint64(table.Min)
	checkLimit("table entries", d.tableEntries, MaxTableEntries)
	d.m.Tables = append(d.m.Tables, table)
	checkLimit("tables", uint64(len(d.m.Tables)), maxTables)
}

func (d *decoder) memories() {
	for range d.count("memories", 0, MaxModuleSize) {
		d.memory(nil)
	}
}

func (d *decoder) memory(from *Import) {
	if len(d.m.Memories) > 0 {
		d.rejectFeature(featureMultiMemory)
	}
	bounds := d.bounds()
	if max(bounds.Min, bounds.Max) > maxPages {
		d.invalid("a memory is larger than 4 GiB")
	}
	d.m.Memories = append(d.m.Memories, Memory{from, bounds})
}

func (d *decoder) bounds() Bounds {
	flags := d.byte()
	switch {
	case flags > 7:
		if flags < 16 {
			d.rejectFeature(featurePageSizes)
		}
		d.invalid("unknown form of limits %#02x", flags)
	case flags&4 != 0:
		d.rejectFeature(featureMemory64)
	case flags&2 != 0:
		d.rejectFeature(featureThreads)
	}
	b := Bounds{Min: d.u32(), HasMax: flags == 1}
	if b.HasMax {
		if b.Max = d.u32(); b.Max < b.Min {
			d.invalid("a maximum is below its minimum")
		}
	}
	return b
}

func (d *decoder) globals() {
	for range d.count("globals", len(d.m.Globals), maxGlobals) {
		d.global(nil)
	}
}

func (d *decoder) global(from *Import) {
	g := Global{Import: from, Type: d.valueType()}
	g.Mutable = d.checkIndex("mutability", uint32(d.byte()), 2) == 1
	if from == nil {
		g.Init = d.constant(g.Type)
	}
	d.m.Globals = append(d.m.Globals, g)
}

func (d *decoder) exports() {
	sizes := [...]int{len(d.m.Funcs), len(d.m.Tables), len(d.m.Memories), len(d.m.Globals), len(d.m.Tags)}
	seen := map[string]bool{}
	for range d.count("exports", 0, maxExports) {
		e := Export{Name: d.name(), Kind: d.kind()}
		e.Index = d.index(e.Kind.String(), sizes[e.Kind])
		if seen[e.Name] {
			d.invalid("%.100q is exported twice", e.Name)
		}
		seen[e.Name] = true
		d.m.Exports = append(d.m.Exports, e)
	}
}

func (d *decoder) start() {
	index := d.index("function", len(d.m.Funcs))
	if s := d.m.Signature(index); len(s.Params)+len(s.Results) > 0 {
		d.invalid("the start function takes or returns values")
	}
	d.m.Start = &index
}

func (d *decoder) code() {
	defined := d.m.Funcs[d.m.ImportedFuncs():]
	if d.bodies = d.count("functions", 0, maxFuncs); d.bodies != len(defined) {
		d.invalid("%d functions have %d bodies", len(defined), d.bodies)
	}
	for i := range defined {
		defined[i].Body = d.bytes(uint32(d.count("bytes in a function", 0, MaxBodySize)))
	}
}

// noteReferences finds the functions that are named outside of code.
func (m *Module) noteReferences() {
	m.referenced = make([]bool, len(m.Funcs))
	for in := range m.Constants {
		if in.Op == RefFunc {
			m.referenced[in.A] = true
		}
	}
	for _, e := range m.Exports {
		if e.Kind == KindFunc {
			m.referenced[e.Index] = true
		}
	}
}

// Constants yields the initial values of globals and the items of element segments.
func (m *Module) Constants(yield func(*Instr) bool) {
	for i := range m.Globals {
		if !yield(&m.Globals[i].Init) {
			return
		}
	}
	for _, e := range m.Elements {
		for i := range e.Items {
			if !yield(&e.Items[i]) {
				return
			}
		}
	}
}
