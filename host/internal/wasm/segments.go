package wasm

import "fmt"

// Bits in the number that begins an element segment.
const (
	elementNotActive   = 1
	elementExplicit    = 2 // names its table; or, if not active, is declarative
	elementExpressions = 4
)

func (d *decoder) elements() {
	for range d.count("element segments", 0, maxElements) {
		d.m.Elements = append(d.m.Elements, d.element())
	}
}

func (d *decoder) element() Element {
	form := d.index("form of element segment", 8)
	e := Element{Type: FuncRef}
	switch form & (elementNotActive | elementExplicit) {
	case elementNotActive:
		e.Mode = Passive
	case elementNotActive | elementExplicit:
		e.Mode = Declarative
	case elementExplicit:
		e.Table = d.u32()
		fallthrough
	default:
		e.Offset = d.constant(I32)
	}
	switch {
	case form&(elementNotActive|elementExplicit) == 0:
	case form&elementExpressions != 0:
		e.Type = d.referenceType()
	default:
		d.checkIndex("kind of element", uint32(d.byte()), 1)
	}
	if e.Mode == Active && d.m.Tables[d.checkIndex("table", e.Table, len(d.m.Tables))].Type != e.Type {
		d.invalid("an element segment does not have its table's type")
	}

	e.Items = make([]Instr, d.count("items in element segments", d.elementItems, MaxTableEntries))
	d.elementItems += len(e.Items)
	for i := range e.Items {
		if form&elementExpressions != 0 {
			e.Items[i] = d.constant(e.Type)
		} else {
			e.Items[i] = Instr{Op: RefFunc, A: d.index("function", len(d.m.Funcs))}
		}
	}
	return e
}

func (d *decoder) dataCount() {
	d.declaredData, d.m.hasDataCount = d.u32(), true
}

func (d *decoder) data() {
	const passive, explicit = 1, 2
	for range d.count("data segments", 0, maxDataSegments) {
		segment := Data{Mode: Passive}
		if form := d.index("form of data segment", 3); form != passive {
			var memory uint32
			if form == explicit {
				memory = d.u32()
			}
			d.checkIndex("memory", memory, len(d.m.Memories))
			segment = Data{Mode: Active, Offset: d.constant(I32)}
		}
		segment.Bytes = d.bytes(d.u32())
		d.m.Data = append(d.m.Data, segment)
	}
}

// CheckSegments returns an error for a segment that is sure to make instantiation fail.
func (m *Module) CheckSegments() error {
	overruns := func(offset Instr, length int, size uint64) bool {
		return offset.Op == I32Const && uint64(uint32(offset.Bits))+uint64(length) > size
	}
	for i, e := range m.Elements {
		if e.Mode == Active && m.Tables[e.Table].Import == nil && overruns(e.Offset, len(e.Items), uint64(m.Tables[e.Table].Min)) {
			return fmt.Errorf("cannot start: element segment %d does not fit its table", i)
		}
	}
	for i, d := range m.Data {
		if d.Mode == Active && m.Memories[0].Import == nil && overruns(d.Offset, len(d.Bytes), uint64(m.Memories[0].Min)*PageSize) {
			return fmt.Errorf("cannot start: data segment %d does not fit the memory", i)
		}
	}
	return nil
}
