package wasm

import "encoding/binary"

// Instr is one instruction.
//
//	indices        A, then B, in the order of the binary format
//	load, store    A alignment, B offset, Lane
//	constant       Bits; a v128 or shuffle goes on in A and B
//	block type     Bits, as the signed number of the binary format
//	select, null   A is the Type; a plain select and ref.is_null have it only in a Body
//	br_table       Body.Labels[A:B], with the default last
//	try_table      Bits, and Body.Labels[A:B]; see Clauses
//	try            Bits; in a Body, A is 1 more than the label that it delegates to, and it closes with an End
//	catch, catch_all  in a Body, B is 1 if a rethrow names it
type Instr struct {
	Op   Op
	Lane byte
	// Tail, in a Body, marks a call that was a tail call. A Return follows it.
	Tail bool
	// User, in a Body, is the index of the instruction that takes this one's
	// last result off the stack, or 0 if none does.
	User int32
	A, B uint32
	Bits uint64
}

// Block types other than a type index.
const emptyBlock = -0x40

// Opening returns a block, loop or if that takes and leaves no values.
func Opening(op Op) Instr { return withBlockType(op, emptyBlock) }

// OpeningOf returns a block, loop or if of the type with this index.
func OpeningOf(op Op, typeIndex uint32) Instr { return withBlockType(op, int64(typeIndex)) }

func withBlockType(op Op, blockType int64) Instr { return Instr{Op: op, Bits: uint64(blockType)} }

// BlockSignature returns the type of a block, loop or if.
func (m *Module) BlockSignature(in Instr) Signature {
	switch blockType := int64(in.Bits); {
	case blockType >= 0:
		return m.Types[blockType]
	case blockType == emptyBlock:
		return Signature{}
	default:
		return Signature{Results: []Type{Type(blockType & 0x7f)}}
	}
}

func (r *reader) opcode() Op {
	op := Op(r.byte())
	switch op {
	case Try, Catch, Throw, Rethrow, ThrowRef, Delegate, CatchAll, TryTable:
		r.useExceptions()
	case ReturnCall, ReturnCallIndirect:
		if r.dialect == Version2 {
			r.rejectFeature(featureTailCalls)
		}
	case 0xe0, 0xe1, 0xe2, 0xe3, 0xe4, 0xe5, 0xe6:
		r.rejectFeature(featureStackSwitching)
	case 0x14, 0x15, 0xd3, 0xd4, 0xd5, 0xd6, 0xfb:
		r.rejectFeature(featureGC)
	case 0xfe:
		r.rejectFeature(featureThreads)
	case 0xfc, 0xfd:
		number := r.u32()
		switch {
		case op == 0xfd && number >= 0x100 && number <= 0x113:
			r.rejectFeature(featureRelaxedSIMD)
		case op == 0xfc && number >= 19 && number <= 22:
			r.rejectFeature(featureWideArithmetic)
		case op == 0xfc && number>>1 == 0x18, op == 0xfd && number >= 0x120 && number <= 0x14f:
			r.rejectFeature(featureHalfFloats)
		}
		prefixed := Misc*(op-0xfb) + Op(number&0xff)
		if number > 0xff || opInfos[prefixed].immediate == immUnknown {
			r.invalid("unknown opcode %#02x %d", uint16(op), number)
		}
		return prefixed
	}
	if opInfos[op].immediate == immUnknown {
		r.invalid("unknown opcode %#02x", uint16(op))
	}
	return op
}

// instr reads an instruction, appending a br_table's labels or a try_table's clauses to the list.
func (r *reader) instr(labels *[]uint32) Instr {
	in := Instr{Op: r.opcode()}
	info := &opInfos[in.Op]
	switch info.immediate {
	case immBlock:
		in.Bits = uint64(r.blockType())
	case immIndex:
		in.A = r.u32()
	case immTwoIndices:
		in.A, in.B = r.u32(), r.u32()
	case immLabels:
		in.A = uint32(len(*labels))
		for range r.count("labels in a br_table", 0, maxBranchLabels) + 1 {
			*labels = append(*labels, r.u32())
		}
		in.B = uint32(len(*labels))
	case immClauses:
		in.Bits, in.A = uint64(r.blockType()), uint32(len(*labels))
		*labels = r.clauses(*labels)
		in.B = uint32(len(*labels))
	case immSelect:
		if r.u32() != 1 {
			r.invalid("select must have one result")
		}
		in.A = uint32(r.valueType())
	case immReferenceType:
		in.A = uint32(r.nullType())
	case immI32:
		in.Bits = uint64(r.signed(32))
	case immI64:
		in.Bits = uint64(r.signed(64))
	case immF32:
		in.Bits = uint64(binary.LittleEndian.Uint32(r.bytes(4)))
	case immF64:
		in.Bits = binary.LittleEndian.Uint64(r.bytes(8))
	case immV128, immShuffle:
		b := r.bytes(16)
		for _, lane := range b {
			if info.immediate == immShuffle {
				r.checkIndex("lane", uint32(lane), 32)
			}
		}
		in.Bits, in.A, in.B = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint32(b[8:]), binary.LittleEndian.Uint32(b[12:])
	case immAccess, immAccessLane:
		in.A = r.alignment(info.width)
		in.B = r.u32()
	case immIndexMemory:
		in.A = r.u32()
		r.onlyMemory()
	case immTwoMemories:
		r.onlyMemory()
		r.onlyMemory()
	case immMemory:
		r.onlyMemory()
	}
	if info.immediate == immLane || info.immediate == immAccessLane {
		in.Lane = byte(r.checkIndex("lane", uint32(r.byte()), 16>>info.width))
	}
	return in
}

func (r *reader) blockType() int64 {
	switch b := r.peek(); {
	case b == 0x40:
		r.at++
		return emptyBlock
	case b&0xc0 == 0x40:
		return int64(r.valueType()) - 0x80
	}
	index := r.signed(33)
	if index < 0 {
		r.invalid("unknown block type")
	}
	return index
}

func (r *reader) alignment(width byte) uint32 {
	alignment := r.u32()
	if alignment&^0x3f == 0x40 {
		r.rejectFeature(featureMultiMemory)
	}
	if alignment > uint32(width) {
		r.invalid("an access claims more alignment than its size")
	}
	return alignment
}

func (r *reader) onlyMemory() {
	if r.byte() != 0 {
		r.invalid("a memory index must be one zero byte")
	}
}

// AppendInstr encodes an instruction. Only a br_table and a try_table need labels.
func AppendInstr(out []byte, in Instr, labels []uint32) []byte {
	if in.Op < Misc {
		out = append(out, byte(in.Op))
	} else {
		out = appendU32(append(out, byte(0xfb+in.Op/Misc)), uint32(in.Op%Misc))
	}
	switch opInfos[in.Op].immediate {
	case immBlock, immI32, immI64:
		out = appendSigned(out, int64(in.Bits))
	case immIndex, immReferenceType:
		out = appendU32(out, in.A)
	case immTwoIndices, immAccess:
		out = appendU32(appendU32(out, in.A), in.B)
	case immLabels:
		out = appendU32(out, in.B-in.A-1)
		for _, label := range labels[in.A:in.B] {
			out = appendU32(out, label)
		}
	case immClauses:
		out = appendClauses(appendSigned(out, int64(in.Bits)), in, labels)
	case immSelect:
		out = append(out, 1, byte(in.A))
	case immF32:
		out = binary.LittleEndian.AppendUint32(out, uint32(in.Bits))
	case immF64:
		out = binary.LittleEndian.AppendUint64(out, in.Bits)
	case immV128, immShuffle:
		out = binary.LittleEndian.AppendUint64(out, in.Bits)
		out = binary.LittleEndian.AppendUint64(out, uint64(in.A)|uint64(in.B)<<32)
	case immLane:
		out = append(out, in.Lane)
	case immAccessLane:
		out = append(appendU32(appendU32(out, in.A), in.B), in.Lane)
	case immMemory:
		out = append(out, 0)
	case immTwoMemories:
		out = append(out, 0, 0)
	case immIndexMemory:
		out = append(appendU32(out, in.A), 0)
	}
	return out
}
