package meter

import (
	"slices"

	"ludus/host/internal/wasm"
)

// shape is how an instruction reads a value as floats.
type shape byte

const (
	noShape shape = iota
	shapeF32
	shapeF64
	shapeF32x4
	shapeF64x2
)

// floatOp describes an instruction to which all NaNs are alike.
type floatOp struct {
	reads shape
	gives shape // set if the result can be a NaN of the machine's choosing
}

// truncations turn one float into an integer.
var truncations = slices.Concat(wasm.Span(0xa8, 0xab), wasm.Span(0xae, 0xb1), wasm.Span(wasm.Misc, wasm.Misc+7))

// floatOps leaves out abs, neg, copysign, pmin and pmax, which pass a NaN's bits on.
var floatOps = func() (table [wasm.OpCount]floatOp) {
	set := func(base wasm.Op, reads, gives shape, ops ...wasm.Op) {
		for _, op := range ops {
			table[base+op] = floatOp{reads, gives}
		}
	}
	set(0, shapeF32, shapeF32, wasm.Span(0x8d, 0x97)...) // rounding, sqrt, add to max
	set(0, shapeF64, shapeF64, wasm.Span(0x9b, 0xa5)...)
	set(0, shapeF64, shapeF32, 0xb6)                    // demote
	set(0, shapeF32, shapeF64, 0xbb)                    // promote
	set(0, shapeF32, noShape, wasm.Span(0x5b, 0x60)...) // comparisons
	set(0, shapeF64, noShape, wasm.Span(0x61, 0x66)...)
	for _, op := range truncations {
		if op.Signature().Params[0] == wasm.F32 {
			set(0, shapeF32, noShape, op)
		} else {
			set(0, shapeF64, noShape, op)
		}
	}

	set(wasm.SIMD, shapeF32x4, shapeF32x4, append(wasm.Span(0x67, 0x6a), wasm.Span(0xe3, 0xe9)...)...)
	set(wasm.SIMD, shapeF64x2, shapeF64x2, append(wasm.Span(0xef, 0xf5), 0x74, 0x75, 0x7a, 0x94)...)
	set(wasm.SIMD, shapeF64x2, shapeF32x4, 0x5e)
	set(wasm.SIMD, shapeF32x4, shapeF64x2, 0x5f)
	set(wasm.SIMD, shapeF32x4, noShape, append(wasm.Span(0x41, 0x46), 0xf8, 0xf9)...)
	set(wasm.SIMD, shapeF64x2, noShape, append(wasm.Span(0x47, 0x4c), 0xfc, 0xfd)...)
	return table
}()

// exposedNaN returns the shape of an instruction's result if that may hold a
// NaN whose bits the code can tell apart.
func exposedNaN(body *wasm.Body, in wasm.Instr) shape {
	gives := floatOps[in.Op].gives
	if gives == noShape || in.User != 0 && floatOps[body.Instrs[in.User].Op].reads == gives {
		return noShape
	}
	return gives
}

const (
	canonicalF32 = 0x7fc0_0000
	canonicalF64 = 0x7ff8_0000_0000_0000
)

// nanFixes has, for each shape, its type, the canonical NaN and the comparison that finds NaNs.
var nanFixes = [...]struct {
	typ       wasm.Type
	canonical wasm.Instr
	compare   wasm.Op
}{
	shapeF32:   {wasm.F32, wasm.Instr{Op: wasm.F32Const, Bits: canonicalF32}, wasm.F32Ne},
	shapeF64:   {wasm.F64, wasm.Instr{Op: wasm.F64Const, Bits: canonicalF64}, wasm.F64Ne},
	shapeF32x4: {wasm.V128, wasm.Instr{Op: wasm.V128Const, Bits: canonicalF32<<32 | canonicalF32, A: canonicalF32, B: canonicalF32}, wasm.F32x4Eq},
	shapeF64x2: {wasm.V128, wasm.Instr{Op: wasm.V128Const, Bits: canonicalF64, B: canonicalF64 >> 32}, wasm.F64x2Eq},
}

// canonicalise replaces any NaN in the value on top of the stack.
func (c *code) canonicalise(s shape) {
	fix := nanFixes[s]
	value := c.scratch(fix.typ, 0)
	c.indexed(wasm.LocalTee, value)
	if fix.typ == wasm.V128 {
		c.instr(fix.canonical).get(value, value).op(fix.compare, wasm.V128Bitselect)
		return
	}
	// A branch that is never taken keeps the test off the chain of arithmetic, which a select would not.
	c.get(value).op(fix.compare).open(wasm.If).instr(fix.canonical).set(value).op(wasm.End).get(value)
}
