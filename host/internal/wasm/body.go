package wasm

import (
	"fmt"
	"slices"
)

// Body is a validated function.
type Body struct {
	Locals []Type // parameters first
	// Instrs leaves out the code between a jump and the end of its block. The
	// last is the function's own End.
	Instrs []Instr
	Labels []uint32
	// OperandUses counts the pushes and pops of the function's code.
	OperandUses int
	// MaxHeight is the most values that are on its stack at once.
	MaxHeight int
	// UsesExceptions counts dead code and the types of locals too.
	UsesExceptions bool
}

type validator struct {
	typeStack
	m *Module
}

// ReadBody validates a function that is not imported, reusing body's memory.
func (m *Module) ReadBody(function uint32, body *Body) (err error) {
	defer catchRejection(&err)
	signature := m.Signature(function)
	*body = Body{Locals: append(body.Locals[:0], signature.Params...), Instrs: body.Instrs[:0], Labels: body.Labels[:0]}
	v := validator{m: m}
	v.reader, v.body = reader{data: m.Funcs[function].Body, where: fmt.Sprint("function ", function), dialect: m.dialect}, body

	for range v.count("groups of locals in a function", 0, maxLocals) {
		n := v.u32()
		checkLimit("locals in a function", uint64(len(body.Locals))+uint64(n), maxLocals)
		t := v.valueType()
		for range n {
			body.Locals = append(body.Locals, t)
		}
	}
	v.open(Block, Signature{Results: signature.Results})
	for len(v.frames) > 0 {
		in := v.instr(&body.Labels)
		if in.Op == ReturnCall || in.Op == ReturnCallIndirect {
			v.addTailCall(in)
		} else {
			v.add(in)
		}
	}
	v.finish()
	body.UsesExceptions = v.usesExceptions
	return nil
}

func (v *validator) add(in Instr) {
	v.current = -1
	if f := v.top(); !f.dead && (!f.unreachable || closes(in.Op)) {
		v.current = int32(len(v.body.Instrs))
		v.body.Instrs = append(v.body.Instrs, in)
	}
	v.check(in)
}

func closes(op Op) bool {
	return op == End || op == Else || op == Catch || op == CatchAll || op == Delegate
}

// addTailCall adds a call and a return, so that what reads a Body needs no rules for tail calls.
func (v *validator) addTailCall(in Instr) {
	in.Op, in.Tail = in.Op-ReturnCall+Call, true
	v.add(in)
	callee := in.A
	if in.Op == Call {
		callee = v.m.Funcs[in.A].Type
	}
	if !slices.Equal(v.m.Types[callee].Results, v.frames[0].signature.Results) {
		v.invalid("type mismatch: a tail call's results are not the function's own")
	}
	v.add(Instr{Op: Return})
}

func (v *validator) check(in Instr) {
	if info := &opInfos[in.Op]; info.signature != nil {
		switch info.immediate {
		case immIndexMemory:
			v.dataSegment(in.A)
			fallthrough
		case immAccess, immAccessLane, immMemory, immTwoMemories:
			v.checkIndex("memory", 0, len(v.m.Memories))
		}
		v.apply(*info.signature)
		return
	}
	switch {
	case in.Op >= Try && in.Op <= ThrowRef, in.Op == Delegate, in.Op == CatchAll, in.Op == TryTable:
		v.checkException(in)
	case in.Op <= CallIndirect:
		v.checkControl(in)
	case in.Op <= GlobalSet:
		v.checkVariable(in)
	default:
		v.checkReference(in)
	}
}

func (v *validator) checkControl(in Instr) {
	switch in.Op {
	case Unreachable:
		v.jump()
	case Block, Loop, If:
		v.enter(in)
	case Else:
		if v.top().op != If {
			v.invalid("else without if")
		}
		v.open(Else, v.close().signature)
	case End:
		f := v.close()
		if f.op == If && !slices.Equal(f.signature.Params, f.signature.Results) {
			v.invalid("type mismatch: an if with results has no else")
		}
		v.push(f.signature.Results...)
	case Br:
		v.popAll(v.label(in.A).labelTypes()...)
		v.jump()
	case BrIf:
		v.pop(I32)
		types := v.label(in.A).labelTypes()
		v.apply(Signature{types, types})
	case BrTable:
		v.pop(I32)
		arity := len(v.label(v.body.Labels[in.B-1]).labelTypes())
		for _, depth := range v.body.Labels[in.A:in.B] {
			types := v.label(depth).labelTypes()
			if len(types) != arity {
				v.invalid("type mismatch: a br_table's labels carry different numbers of values")
			}
			v.peekAll(types)
		}
		v.jump()
	case Return:
		v.popAll(v.frames[0].signature.Results...)
		v.jump()
	case Call:
		v.apply(v.m.Signature(v.checkIndex("function", in.A, len(v.m.Funcs))))
	case CallIndirect:
		if v.table(in.B) != FuncRef {
			v.invalid("type mismatch: call_indirect needs a table of functions")
		}
		v.pop(I32)
		v.apply(v.m.Types[v.checkIndex("type", in.A, len(v.m.Types))])
	}
}

func (v *validator) enter(in Instr) {
	if int64(in.Bits) >= 0 {
		v.checkIndex("type", uint32(in.Bits), len(v.m.Types))
	}
	if in.Op == If {
		v.pop(I32)
	}
	signature := v.m.BlockSignature(in)
	v.popAll(signature.Params...)
	v.open(in.Op, signature)
}

// noteType gives the current instruction the type of its operand, which the binary leaves out.
func (v *validator) noteType(t Type) {
	if v.current >= 0 {
		v.body.Instrs[v.current].A = uint32(t)
	}
}

func (v *validator) checkVariable(in Instr) {
	switch in.Op {
	case Drop:
		v.pop(unknown)
	case Select:
		v.pop(I32)
		second := v.pop(unknown)
		t := max(v.pop(second), second)
		if t.isReference() {
			v.invalid("type mismatch: a select of references must give their type")
		}
		v.push(t)
		v.noteType(t)
	case SelectTyped:
		v.popAll(Type(in.A), Type(in.A), I32)
		v.push(Type(in.A))
	case LocalGet, LocalSet, LocalTee:
		t := v.body.Locals[v.checkIndex("local", in.A, len(v.body.Locals))]
		if in.Op != LocalGet {
			v.pop(t)
		}
		if in.Op != LocalSet {
			v.push(t)
		}
	case GlobalGet:
		v.push(v.global(in.A).Type)
	case GlobalSet:
		if !v.global(in.A).Mutable {
			v.invalid("global %d is immutable", in.A)
		}
		v.pop(v.global(in.A).Type)
	}
}

func (v *validator) checkReference(in Instr) {
	switch in.Op {
	case RefNull:
		v.push(Type(in.A))
	case RefIsNull:
		t := v.pop(unknown)
		if t != unknown && !t.isReference() {
			v.invalid("type mismatch: %s where a reference is expected", t)
		}
		v.noteType(t)
		v.push(I32)
	case RefFunc:
		if !v.m.referenced[v.checkIndex("function", in.A, len(v.m.referenced))] {
			v.invalid("function %d is not declared for ref.func", in.A)
		}
		v.push(FuncRef)
	case DataDrop:
		v.dataSegment(in.A)
	case ElemDrop:
		v.element(in.A)
	default:
		if in.Op == TableCopy && v.table(in.A) != v.table(in.B) || in.Op == TableInit && v.element(in.A) != v.table(in.B) {
			v.invalid("type mismatch: references are copied to a table of another type")
		}
		v.table(in.Table())
		v.apply(v.m.TableSignature(in))
	}
}

// Table returns the table that a table instruction reads or, if it has two, writes.
func (in Instr) Table() uint32 {
	if in.Op == TableInit {
		return in.B
	}
	return in.A
}

// TableSignature returns the type of a table instruction.
func (m *Module) TableSignature(in Instr) Signature {
	reference := m.Tables[in.Table()].Type
	switch in.Op {
	case TableGet:
		return Signature{[]Type{I32}, []Type{reference}}
	case TableSet:
		return Signature{Params: []Type{I32, reference}}
	case TableSize:
		return Signature{Results: []Type{I32}}
	case TableGrow:
		return Signature{[]Type{reference, I32}, []Type{I32}}
	case TableFill:
		return Signature{Params: []Type{I32, reference, I32}}
	default:
		return Signature{Params: []Type{I32, I32, I32}}
	}
}

func (v *validator) global(index uint32) *Global {
	return &v.m.Globals[v.checkIndex("global", index, len(v.m.Globals))]
}

func (v *validator) table(index uint32) Type {
	return v.m.Tables[v.checkIndex("table", index, len(v.m.Tables))].Type
}

func (v *validator) element(index uint32) Type {
	return v.m.Elements[v.checkIndex("element segment", index, len(v.m.Elements))].Type
}

func (v *validator) dataSegment(index uint32) {
	if !v.m.hasDataCount {
		v.invalid("code uses a data segment, and the data count section is missing")
	}
	v.checkIndex("data segment", index, len(v.m.Data))
}
