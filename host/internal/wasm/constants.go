package wasm

// constant reads a constant expression, and returns the one instruction that it comes to.
func (d *decoder) constant(want Type) Instr {
	var labels []uint32
	stack := []constant{d.operand(d.instr(&labels))}
	if d.dialect == Version2 && d.opcode() != End {
		d.rejectFeature(featureConstants)
	}
	for d.dialect != Version2 {
		in := d.instr(&labels)
		if in.Op == End {
			break
		} else if last := len(stack) - 1; folds[in.Op] == nil {
			stack = append(stack, d.operand(in))
			checkLimit("values in a constant expression", uint64(len(stack)), maxOperands)
		} else if last == 0 {
			d.invalid("type mismatch: the stack is empty")
		} else {
			stack = append(stack[:last-1], d.fold(in.Op, stack[last-1], stack[last]))
		}
	}
	if len(stack) > 1 {
		d.invalid("type mismatch: values are left on the stack")
	}
	if stack[0].typ != want {
		d.invalid("a constant is %s where %s is expected", stack[0].typ, want)
	}
	return stack[0].Instr
}

type constant struct {
	Instr
	typ Type
}

func (d *decoder) operand(in Instr) constant {
	switch in.Op {
	case I32Const, I64Const, F32Const, F64Const, V128Const:
		return constant{in, in.Op.Signature().Results[0]}
	case RefNull:
		return constant{in, Type(in.A)}
	case RefFunc:
		d.checkIndex("function", in.A, len(d.m.Funcs))
		return constant{in, FuncRef}
	case GlobalGet:
		g := d.m.Globals[d.checkIndex("global", in.A, len(d.m.Globals))]
		if d.dialect == Version2 && (g.Import == nil || g.Mutable) {
			d.invalid("a constant may read only an imported, immutable global")
		} else if g.Mutable {
			d.invalid("a constant may not read a mutable global")
		} else if g.Import == nil {
			in = g.Init
		}
		return constant{in, g.Type}
	}
	d.invalid("a constant is expected")
	return constant{}
}

// folds has the arithmetic that an extended constant expression may do.
var folds = map[Op]func(x, y uint64) uint64{I32Add: add, I32Sub: sub, I32Mul: mul, I64Add: add, I64Sub: sub, I64Mul: mul}

func add(x, y uint64) uint64 { return x + y }
func sub(x, y uint64) uint64 { return x - y }
func mul(x, y uint64) uint64 { return x * y }

func (d *decoder) fold(op Op, x, y constant) constant {
	if t := op.Signature().Results[0]; x.typ != t || y.typ != t {
		d.invalid("type mismatch: %s and %s where two of %s are expected", x.typ, y.typ, t)
	}
	if x.Op == GlobalGet || y.Op == GlobalGet {
		reject("computes a constant from an imported global, and may import only functions; build without -fPIC or -shared")
	}
	if x.Bits = folds[op](x.Bits, y.Bits); x.typ == I32 {
		x.Bits = uint64(int32(x.Bits))
	}
	return x
}
