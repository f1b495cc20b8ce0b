package wasm

import (
	"iter"
	"slices"
)

// Exceptions come in two forms: the standard one, with try_table and throw_ref, and the
// older one that compilers still emit, with try, catch, delegate and rethrow. A function may mix them.

// Clause is one handler of a try_table.
type Clause struct {
	All   bool // it catches every tag, and gives no values
	Ref   bool // it gives an ExnRef, after the values
	Tag   uint32
	Label uint32 // counted from outside the try_table
}

// In a list of labels, a clause is its form, its tag and its label.
const (
	clauseSize = 3
	formRef    = 1
	formAll    = 2
)

// Clauses yields the handlers of a try_table, in the order that they are tried.
func (in Instr) Clauses(labels []uint32) iter.Seq[Clause] {
	return func(yield func(Clause) bool) {
		for c := range slices.Chunk(labels[in.A:in.B], clauseSize) {
			if !yield(Clause{All: c[0]&formAll != 0, Ref: c[0]&formRef != 0, Tag: c[1], Label: c[2]}) {
				return
			}
		}
	}
}

// Payload returns the values that an exception with this tag carries.
func (m *Module) Payload(tag uint32) []Type { return m.Types[m.Tags[tag].Type].Params }

func (r *reader) clauses(labels []uint32) []uint32 {
	for range r.count("clauses in a try_table", 0, maxBranchLabels) {
		form, tag := r.checkIndex("form of clause", uint32(r.byte()), 1+formAll+formRef), uint32(0)
		if form&formAll == 0 {
			tag = r.u32()
		}
		labels = append(labels, form, tag, r.u32())
	}
	return labels
}

func appendClauses(out []byte, in Instr, labels []uint32) []byte {
	out = appendU32(out, (in.B-in.A)/clauseSize)
	for c := range slices.Chunk(labels[in.A:in.B], clauseSize) {
		if out = append(out, byte(c[0])); c[0]&formAll == 0 {
			out = appendU32(out, c[1])
		}
		out = appendU32(out, c[2])
	}
	return out
}

// nullType reads what follows ref.null.
func (r *reader) nullType() Type {
	if Type(r.peek()) != noException {
		return r.referenceType()
	}
	r.useExceptions()
	r.at++
	return ExnRef
}

func (d *decoder) tags() {
	d.useExceptions()
	for range d.count("tags", len(d.m.Tags), maxTags) {
		d.tag(nil)
	}
}

func (d *decoder) tag(from *Import) {
	d.checkIndex("attribute of a tag", uint32(d.byte()), 1)
	tag := Tag{from, d.index("type", len(d.m.Types))}
	if len(d.m.Types[tag.Type].Results) > 0 {
		d.invalid("a tag's type has results")
	}
	d.m.Tags = append(d.m.Tags, tag)
}

func (v *validator) payload(tag uint32) []Type {
	return v.m.Payload(v.checkIndex("tag", tag, len(v.m.Tags)))
}

func (v *validator) checkException(in Instr) {
	switch in.Op {
	case Throw:
		v.popAll(v.payload(in.A)...)
		v.jump()
	case ThrowRef:
		v.pop(ExnRef)
		v.jump()
	case TryTable:
		for c := range in.Clauses(v.body.Labels) {
			v.checkClause(c)
		}
		v.enter(in)
	case Try:
		v.enter(in)
	case Catch, CatchAll:
		if op := v.top().op; op != Try && op != Catch {
			v.invalid("catch without try, or after catch_all")
		}
		handler := Signature{Results: v.close().signature.Results}
		if in.Op == Catch {
			handler.Params = v.payload(in.A)
		}
		v.open(in.Op, handler)
	case Delegate:
		if v.top().op != Try {
			v.invalid("delegate without try, or after catch")
		}
		try := v.close()
		v.label(in.A)
		v.push(try.signature.Results...)
		if v.current >= 0 {
			v.body.Instrs[try.opening].A, v.body.Instrs[v.current].Op = 1+in.A, End
		}
	case Rethrow:
		handler := v.label(in.A)
		if handler.op != Catch && handler.op != CatchAll {
			v.invalid("rethrow names a label that is no catch")
		}
		if v.current >= 0 {
			v.body.Instrs[handler.opening].B = 1
		}
		v.jump()
	}
}

// checkClause moves the values over the stack, so that the limits on operands bound its work.
func (v *validator) checkClause(c Clause) {
	height := len(v.operands)
	if !c.All {
		v.push(v.payload(c.Tag)...)
	}
	if c.Ref {
		v.push(ExnRef)
	}
	carried := v.label(c.Label).labelTypes()
	if len(carried) != len(v.operands)-height {
		v.invalid("type mismatch: a clause and its label carry different numbers of values")
	}
	v.popAll(carried...)
}
