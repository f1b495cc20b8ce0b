package wasm

import "strings"

// Op is an opcode. Those behind the prefixes 0xfc and 0xfd are Misc and SIMD plus their own number.
type Op uint16

// The starts of the prefixed ranges, and the size of the whole.
const (
	Misc    Op = 0x100
	SIMD    Op = 0x200
	OpCount    = 0x300
)

// The opcodes that have rules of their own, or that the meter writes.
const (
	Unreachable        Op = 0x00
	Nop                Op = 0x01
	Block              Op = 0x02
	Loop               Op = 0x03
	If                 Op = 0x04
	Else               Op = 0x05
	Try                Op = 0x06
	Catch              Op = 0x07
	Throw              Op = 0x08
	Rethrow            Op = 0x09
	ThrowRef           Op = 0x0a
	End                Op = 0x0b
	Br                 Op = 0x0c
	BrIf               Op = 0x0d
	BrTable            Op = 0x0e
	Return             Op = 0x0f
	Call               Op = 0x10
	CallIndirect       Op = 0x11
	ReturnCall         Op = 0x12
	ReturnCallIndirect Op = 0x13
	Delegate           Op = 0x18
	CatchAll           Op = 0x19
	Drop               Op = 0x1a
	Select             Op = 0x1b
	SelectTyped        Op = 0x1c
	TryTable           Op = 0x1f
	LocalGet           Op = 0x20
	LocalSet           Op = 0x21
	LocalTee           Op = 0x22
	GlobalGet          Op = 0x23
	GlobalSet          Op = 0x24
	TableGet           Op = 0x25
	TableSet           Op = 0x26
	MemorySize         Op = 0x3f
	MemoryGrow         Op = 0x40
	I32Const           Op = 0x41
	I64Const           Op = 0x42
	F32Const           Op = 0x43
	F64Const           Op = 0x44
	I32Eqz             Op = 0x45
	I32Eq              Op = 0x46
	I32Ne              Op = 0x47
	I32LtS             Op = 0x48
	I32LtU             Op = 0x49
	I32GtU             Op = 0x4b
	I32GeU             Op = 0x4f
	I64Eqz             Op = 0x50
	I64Eq              Op = 0x51
	I64LtS             Op = 0x53
	I64LtU             Op = 0x54
	I64GtU             Op = 0x56
	I64GeS             Op = 0x59
	I64GeU             Op = 0x5a
	F32Ne              Op = 0x5c
	F64Ne              Op = 0x62
	I32Add             Op = 0x6a
	I32Sub             Op = 0x6b
	I32Mul             Op = 0x6c
	I32DivS            Op = 0x6d
	I32RemS            Op = 0x6f
	I32RemU            Op = 0x70
	I32And             Op = 0x71
	I32Or              Op = 0x72
	I32Xor             Op = 0x73
	I32Shl             Op = 0x74
	I32ShrU            Op = 0x76
	I64Add             Op = 0x7c
	I64Sub             Op = 0x7d
	I64Mul             Op = 0x7e
	I64RemS            Op = 0x81
	I64RemU            Op = 0x82
	I64And             Op = 0x83
	I64Or              Op = 0x84
	I64Shl             Op = 0x86
	I64ShrU            Op = 0x88
	I64Rotl            Op = 0x89
	I32WrapI64         Op = 0xa7
	I64ExtendU         Op = 0xad
	I32FromF32Bits     Op = 0xbc
	I64FromF64Bits     Op = 0xbd
	F32FromBits        Op = 0xbe
	F64FromBits        Op = 0xbf
	RefNull            Op = 0xd0
	RefIsNull          Op = 0xd1
	RefFunc            Op = 0xd2

	MemoryInit = Misc + 8
	DataDrop   = Misc + 9
	MemoryCopy = Misc + 10
	MemoryFill = Misc + 11
	TableInit  = Misc + 12
	ElemDrop   = Misc + 13
	TableCopy  = Misc + 14
	TableGrow  = Misc + 15
	TableSize  = Misc + 16
	TableFill  = Misc + 17

	V128Const     = SIMD + 0x0c
	I32x4Splat    = SIMD + 0x11
	F32x4Eq       = SIMD + 0x41
	F64x2Eq       = SIMD + 0x47
	V128Or        = SIMD + 0x50
	V128Bitselect = SIMD + 0x52
)

// immediate is the form of what follows an opcode.
type immediate byte

const (
	immUnknown immediate = iota // no such opcode
	immNone
	immBlock
	immIndex
	immTwoIndices
	immLabels
	immClauses
	immSelect
	immReferenceType
	immI32
	immI64
	immF32
	immF64
	immV128
	immShuffle
	immLane
	immAccess
	immAccessLane
	immMemory
	immTwoMemories
	immIndexMemory
)

type opInfo struct {
	immediate immediate
	signature *Signature // nil where the type depends on the context
	width     byte       // log2 of the bytes in an access or a lane
}

var opInfos = describeOps()

// Signature returns the type of an opcode that always has the same one, or else nil.
func (op Op) Signature() *Signature { return opInfos[op].signature }

// AccessesMemory reports whether the opcode is a load or a store.
func (op Op) AccessesMemory() bool {
	return opInfos[op].immediate == immAccess || opInfos[op].immediate == immAccessLane
}

// Span lists the opcodes from first to last.
func Span(first, last Op) []Op {
	var ops []Op
	for op := first; op <= last; op++ {
		ops = append(ops, op)
	}
	return ops
}

// ParseSignature reads a signature in short form, such as "iI>F" for
// (i32, i64) -> f64. The letters are i, I, f, F and v.
func ParseSignature(short string) Signature {
	letters := map[rune]Type{'i': I32, 'I': I64, 'f': F32, 'F': F64, 'v': V128}
	types := func(text string) (list []Type) {
		for _, letter := range text {
			list = append(list, letters[letter])
		}
		return list
	}
	params, results, _ := strings.Cut(short, ">")
	return Signature{types(params), types(results)}
}

type opTable [OpCount]opInfo

func (t *opTable) contextual(imm immediate, ops ...Op) {
	for _, op := range ops {
		t[op].immediate = imm
	}
}

func (t *opTable) typed(imm immediate, width byte, short string, ops ...Op) {
	signature := ParseSignature(short)
	for _, op := range ops {
		t[op] = opInfo{imm, &signature, width}
	}
}

func (t *opTable) plain(short string, first, last Op) {
	t.typed(immNone, 0, short, Span(first, last)...)
}

// sequence describes consecutive opcodes. A digit before a signature is its width.
func (t *opTable) sequence(imm immediate, first Op, shorts string) {
	for i, short := range strings.Fields(shorts) {
		var width byte
		if short[0] <= '4' {
			width, short = short[0]-'0', short[1:]
		}
		t.typed(imm, width, short, first+Op(i))
	}
}

func describeOps() *opTable {
	t := new(opTable)
	t.contextual(immNone, Unreachable, Else, End, Return, Drop, Select, RefIsNull, ThrowRef, CatchAll)
	t.contextual(immBlock, Block, Loop, If, Try)
	t.contextual(immClauses, TryTable)
	t.contextual(immIndex, Catch, Throw, Rethrow, Delegate)
	t.contextual(immIndex, Br, BrIf, Call, ReturnCall, RefFunc, DataDrop, ElemDrop, TableGrow, TableSize, TableFill)
	t.contextual(immIndex, Span(LocalGet, TableSet)...)
	t.contextual(immTwoIndices, CallIndirect, ReturnCallIndirect, TableInit, TableCopy)
	t.contextual(immLabels, BrTable)
	t.contextual(immSelect, SelectTyped)
	t.contextual(immReferenceType, RefNull)
	t.plain(">", Nop, Nop)

	t.sequence(immAccess, 0x28, "2i>i 3i>I 2i>f 3i>F 0i>i 0i>i 1i>i 1i>i 0i>I 0i>I 1i>I 1i>I 2i>I 2i>I")
	t.sequence(immAccess, 0x36, "2ii> 3iI> 2if> 3iF> 0ii> 1ii> 0iI> 1iI> 2iI>")
	t.sequence(immMemory, MemorySize, ">i i>i")
	t.typed(immIndexMemory, 0, "iii>", MemoryInit)
	t.typed(immTwoMemories, 0, "iii>", MemoryCopy)
	t.typed(immMemory, 0, "iii>", MemoryFill)

	t.typed(immI32, 0, ">i", I32Const)
	t.typed(immI64, 0, ">I", I64Const)
	t.typed(immF32, 0, ">f", F32Const)
	t.typed(immF64, 0, ">F", F64Const)
	t.plain("i>i", 0x45, 0x45)
	t.plain("ii>i", 0x46, 0x4f)
	t.plain("I>i", 0x50, 0x50)
	t.plain("II>i", 0x51, 0x5a)
	t.plain("ff>i", 0x5b, 0x60)
	t.plain("FF>i", 0x61, 0x66)
	t.plain("i>i", 0x67, 0x69)
	t.plain("ii>i", 0x6a, 0x78)
	t.plain("I>I", 0x79, 0x7b)
	t.plain("II>I", 0x7c, 0x8a)
	t.plain("f>f", 0x8b, 0x91)
	t.plain("ff>f", 0x92, 0x98)
	t.plain("F>F", 0x99, 0x9f)
	t.plain("FF>F", 0xa0, 0xa6)
	t.sequence(immNone, 0xa7, "I>i f>i f>i F>i F>i i>I i>I f>I f>I F>I F>I") // to integers
	t.sequence(immNone, 0xb2, "i>f i>f I>f I>f F>f i>F i>F I>F I>F f>F")     // to floats
	t.sequence(immNone, 0xbc, "f>i F>I i>f I>F i>i i>i I>I I>I I>I")         // reinterpret, extend
	t.sequence(immNone, Misc, "f>i f>i F>i F>i f>I f>I F>I F>I")             // saturating

	t.describeSIMD()
	return t
}

func (t *opTable) describeSIMD() {
	numbered := func(short string, numbers ...Op) {
		for _, n := range numbers {
			t.plain(short, SIMD+n, SIMD+n)
		}
	}
	// Most take two vectors; the exceptions overwrite this.
	t.plain("vv>v", SIMD+0x0e, SIMD+0xff)
	numbered("v>v", 0x4d, 0x5e, 0x5f, 0x60, 0x61, 0x62, 0x67, 0x68, 0x69, 0x6a, 0x74, 0x75, 0x7a,
		0x7c, 0x7d, 0x7e, 0x7f, 0x80, 0x81, 0x87, 0x88, 0x89, 0x8a, 0x94, 0xa0, 0xa1, 0xa7, 0xa8, 0xa9, 0xaa,
		0xc0, 0xc1, 0xc7, 0xc8, 0xc9, 0xca, 0xe0, 0xe1, 0xe3, 0xec, 0xed, 0xef)
	t.plain("v>v", SIMD+0xf8, SIMD+0xff)
	numbered("v>i", 0x53, 0x63, 0x64, 0x83, 0x84, 0xa3, 0xa4, 0xc3, 0xc4)
	numbered("vi>v", 0x6b, 0x6c, 0x6d, 0x8b, 0x8c, 0x8d, 0xab, 0xac, 0xad, 0xcb, 0xcc, 0xcd)
	numbered("vvv>v", 0x52)
	for _, unassigned := range []Op{0x9a, 0xa2, 0xa5, 0xa6, 0xaf, 0xb0, 0xb2, 0xb3, 0xb4, 0xbb,
		0xc2, 0xc5, 0xc6, 0xcf, 0xd0, 0xd2, 0xd3, 0xd4, 0xe2, 0xee} {
		t[SIMD+unassigned] = opInfo{}
	}

	t.sequence(immAccess, SIMD, "4i>v 3i>v 3i>v 3i>v 3i>v 3i>v 3i>v 0i>v 1i>v 2i>v 3i>v 4iv>")
	t.typed(immV128, 0, ">v", V128Const)
	t.typed(immShuffle, 0, "vv>v", SIMD+0x0d)
	t.sequence(immNone, SIMD+0x0f, "i>v i>v i>v I>v f>v F>v")
	t.sequence(immLane, SIMD+0x15, "0v>i 0v>i 0vi>v 1v>i 1v>i 1vi>v 2v>i 2vi>v 3v>I 3vI>v 2v>f 2vf>v 3v>F 3vF>v")
	t.sequence(immAccessLane, SIMD+0x54, "0iv>v 1iv>v 2iv>v 3iv>v 0iv> 1iv> 2iv> 3iv>")
	t.sequence(immAccess, SIMD+0x5c, "2i>v 3i>v")
}
