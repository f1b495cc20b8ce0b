package wasm

import "encoding/binary"

// Encode returns the module's binary, with no custom sections.
func (m *Module) Encode() []byte {
	var lists [sectionTag + 1]list
	m.encodeEntities(&lists)
	for _, s := range m.Types {
		lists[sectionType].add(appendTypes(appendTypes([]byte{0x60}, s.Params), s.Results))
	}
	for _, e := range m.Exports {
		lists[sectionExport].add(appendU32(append(appendBytes(nil, []byte(e.Name)), byte(e.Kind)), e.Index))
	}
	for _, e := range m.Elements {
		lists[sectionElement].add(e.encode())
	}
	for _, d := range m.Data {
		head := []byte{1}
		if d.Mode == Active {
			head = appendConstant([]byte{0}, d.Offset)
		}
		lists[sectionData].add(appendBytes(head, d.Bytes))
	}

	out := []byte(magic + version)
	for _, s := range sections {
		switch {
		case s.id == sectionStart && m.Start != nil:
			out = appendBytes(append(out, s.id), appendU32(nil, *m.Start))
		case s.id == sectionDataCount && len(m.Data) > 0:
			out = appendBytes(append(out, s.id), appendU32(nil, uint32(len(m.Data))))
		case lists[s.id].count > 0:
			l := lists[s.id]
			count := appendU32(nil, l.count)
			out = appendU32(append(out, s.id), uint32(len(count)+len(l.items)))
			out = append(append(out, count...), l.items...)
		}
	}
	return out
}

// list is a section's items, encoded.
type list struct {
	count uint32
	items []byte
}

func (l *list) add(item []byte) {
	l.count++
	l.items = append(l.items, item...)
}

// encodeEntities files each function, table, memory, tag and global under imports or its own section.
func (m *Module) encodeEntities(lists *[sectionTag + 1]list) {
	add := func(from *Import, kind Kind, own int, description []byte) {
		if from == nil {
			lists[own].add(description)
			return
		}
		name := appendBytes(appendBytes(nil, []byte(from.Module)), []byte(from.Name))
		lists[sectionImport].add(append(append(name, byte(kind)), description...))
	}
	for _, f := range m.Funcs {
		add(f.Import, KindFunc, sectionFunction, appendU32(nil, f.Type))
		if f.Import == nil {
			lists[sectionCode].add(appendBytes(nil, f.Body))
		}
	}
	for _, t := range m.Tables {
		add(t.Import, KindTable, sectionTable, t.appendTo([]byte{byte(t.Type)}))
	}
	for _, memory := range m.Memories {
		add(memory.Import, KindMemory, sectionMemory, memory.appendTo(nil))
	}
	for _, tag := range m.Tags {
		add(tag.Import, KindTag, sectionTag, appendU32([]byte{0}, tag.Type))
	}
	for _, g := range m.Globals {
		description := []byte{byte(g.Type), 0}
		if g.Mutable {
			description[1] = 1
		}
		if g.Import == nil {
			description = appendConstant(description, g.Init)
		}
		add(g.Import, KindGlobal, sectionGlobal, description)
	}
}

func (b Bounds) appendTo(out []byte) []byte {
	if b.HasMax {
		return appendU32(appendU32(append(out, 1), b.Min), b.Max)
	}
	return appendU32(append(out, 0), b.Min)
}

func (e Element) encode() []byte {
	var out []byte
	switch e.Mode {
	case Active:
		out = appendConstant(appendU32([]byte{elementExpressions | elementExplicit}, e.Table), e.Offset)
	case Passive:
		out = []byte{elementExpressions | elementNotActive}
	case Declarative:
		out = []byte{elementExpressions | elementNotActive | elementExplicit}
	}
	out = appendU32(append(out, byte(e.Type)), uint32(len(e.Items)))
	for _, item := range e.Items {
		out = appendConstant(out, item)
	}
	return out
}

// EncodeBody returns a function body with these locals, parameters left out, and this code.
func EncodeBody(locals []Type, code []byte) []byte {
	var runs list
	for start, end := 0, 1; end <= len(locals); end++ {
		if end == len(locals) || locals[end] != locals[start] {
			runs.add(append(appendU32(nil, uint32(end-start)), byte(locals[start])))
			start = end
		}
	}
	return append(append(appendU32(nil, runs.count), runs.items...), code...)
}

func appendConstant(out []byte, in Instr) []byte {
	return append(AppendInstr(out, in, nil), byte(End))
}

func appendTypes(out []byte, types []Type) []byte {
	out = appendU32(out, uint32(len(types)))
	for _, t := range types {
		out = append(out, byte(t))
	}
	return out
}

func appendBytes(out, b []byte) []byte { return append(appendU32(out, uint32(len(b))), b...) }

func appendU32(out []byte, n uint32) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSigned(out []byte, n int64) []byte {
	for n < -0x40 || n >= 0x40 {
		out = append(out, byte(n)|0x80)
		n >>= 7
	}
	return append(out, byte(n)&0x7f)
}
