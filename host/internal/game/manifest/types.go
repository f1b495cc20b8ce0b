package manifest

import (
	"encoding/binary"
	"fmt"
)

// Limits on a schema, which bound the work of converting any message.
const (
	maxSize     = 1 << 20  // bytes of a message or a reply
	maxJSON     = 16 << 20 // bytes of its JSON
	maxDepth    = 8        // lists and structs inside each other
	maxFields   = 64       // so that one word can note which have been read
	maxWords    = 256      // of an enum
	maxTypes    = 64       // enums, and as many structs
	maxMessages = 32
)

// Kind is a family of types.
type Kind uint8

// The kinds. Those up to XY are stored as one little-endian integer.
const (
	Bool   Kind = iota // 0 or 1
	Int                // i8 to u64
	Enum               // an index into Words
	Set                // bit n is set if n, from Least to Most, is a member
	XY                 // y*Width + x
	Float              // f32 or f64
	Text               // a List of the bytes of UTF-8
	Array              // Len items
	List               // a u32 count, unless its Field has a Counter, and room for Len items
	Struct             // Fields, in order
)

// Type says how a value is stored. Sizes, alignments and offsets are those
// that C gives on wasm32, so compiled bots can read a message where it lies.
type Type struct {
	Kind        Kind
	Name        string // of an Enum or a Struct that the manifest names
	Size, Align int
	Signed      bool // of the integer that stores it

	Words         []Word  // Enum
	Least, Most   int     // Set
	Width, Height int     // XY
	Len           int     // Text, Array, List
	Item          *Type   // Text, Array, List
	ItemsOffset   int     // Text, Array, List: where the first item lies
	Fields        []Field // Struct

	anyBytes bool     // every pattern of bytes is a value
	checked  []*Field // those of a Struct's fields for which that is not so
	depth    int
	jsonSize int // no value's JSON is longer
}

// Word is a value of an enum.
type Word struct{ Name, About string }

// Field is a part of a struct, a message or a reply.
type Field struct {
	Name   string
	About  string // one line
	Type   *Type
	Offset int
	// Optional lets a reply leave the field out, which makes its bytes zero.
	Optional bool
	// Counter is the earlier field that holds this List's count, if any.
	Counter *Field
}

const countSize = 4

// The lengths of the longest numbers in JSON.
const (
	longestByte  = len("-128")
	longestInt   = len("-9223372036854775808")
	longestFloat = len("-0.0000012345678901234567")
)

var scalars = map[string]*Type{
	"bool": {Kind: Bool, Size: 1, Align: 1, jsonSize: len("false")},
	"i8":   integer(1, true), "i16": integer(2, true), "i32": integer(4, true), "i64": integer(8, true),
	"u8": integer(1, false), "u16": integer(2, false), "u32": integer(4, false), "u64": integer(8, false),
	"f32": {Kind: Float, anyBytes: true, Size: 4, Align: 4, jsonSize: longestFloat},
	"f64": {Kind: Float, anyBytes: true, Size: 8, Align: 8, jsonSize: longestFloat},
}

func integer(size int, signed bool) *Type {
	return &Type{Kind: Int, anyBytes: true, Size: size, Align: size, Signed: signed, jsonSize: min(size*longestByte, longestInt)}
}

func newEnum(name string, words []Word) *Type {
	t := &Type{Kind: Enum, Name: name, Size: 1, Align: 1, Words: words}
	for _, word := range words {
		t.jsonSize = max(t.jsonSize, len(word.Name)+len(`""`))
	}
	return t
}

func newSet(least, most int) *Type {
	return narrowest(&Type{Kind: Set, Least: least, Most: most, jsonSize: 1 + (most-least+1)*len("63,")})
}

func newXY(width, height int) *Type {
	return narrowest(&Type{Kind: XY, Width: width, Height: height, jsonSize: len("[1048575,1048575]")})
}

func narrowest(t *Type) *Type {
	for t.Size = 1; t.greatest() > t.capacity(); {
		t.Size *= 2
	}
	t.Align = t.Size
	return t
}

// greatest returns the greatest integer that a Bool, an Enum, a Set or an XY stores.
func (t *Type) greatest() uint64 {
	switch t.Kind {
	case Enum:
		return uint64(len(t.Words) - 1)
	case Set:
		return 1<<(t.Most+1) - 1<<t.Least
	case XY:
		return uint64(t.Width)*uint64(t.Height) - 1
	}
	return 1
}

// capacity returns the greatest integer that t has room for.
func (t *Type) capacity() uint64 {
	if t.Signed {
		return 1<<(8*t.Size-1) - 1
	}
	return 1<<(8*t.Size) - 1
}

func newText(length int) *Type {
	t := newSequence(Text, scalars["u8"], length, true)
	t.depth, t.jsonSize = 0, len(`""`)+length*len(`\u0000`)
	return t
}

func newSequence(kind Kind, item *Type, length int, ownCount bool) *Type {
	t := &Type{Kind: kind, Item: item, Len: length, Align: item.Align, depth: item.depth + 1, anyBytes: kind == Array && item.anyBytes}
	if ownCount {
		t.Align = max(t.Align, countSize)
		t.ItemsOffset = t.Align
	}
	t.Size = roundUp(t.ItemsOffset+length*item.Size, t.Align)
	t.jsonSize = 1 + length*(item.jsonSize+1)
	return t
}

// newStruct lays fields out, each at the next multiple of its alignment.
func newStruct(name string, fields []Field) *Type {
	t := &Type{Kind: Struct, Name: name, Fields: fields, Align: 1, jsonSize: len("{}"), anyBytes: true}
	for i := range fields {
		field := &fields[i]
		field.Offset = roundUp(t.Size, field.Type.Align)
		t.Size = field.Offset + field.Type.Size
		t.Align, t.anyBytes = max(t.Align, field.Type.Align), t.anyBytes && field.Type.anyBytes
		if !field.Type.anyBytes {
			t.checked = append(t.checked, field)
		}
		t.depth = max(t.depth, field.Type.depth+1)
		t.jsonSize += len(field.Name) + len(`"":,`) + field.Type.jsonSize
	}
	t.Size = roundUp(t.Size, t.Align)
	return t
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// checkLimits is called at each step of building a type, so no size can overflow.
func (t *Type) checkLimits() error {
	switch {
	case t.Size > maxSize:
		return fmt.Errorf("takes %d bytes, and the limit is %d", t.Size, maxSize)
	case t.jsonSize > maxJSON:
		return fmt.Errorf("can take %d bytes as JSON, and the limit is %d; shorten its names and words, or use numbers", t.jsonSize, maxJSON)
	case t.depth > maxDepth:
		return errTooDeep
	}
	return nil
}

var errTooDeep = fmt.Errorf("has lists and structs more than %d deep", maxDepth)

// load returns the integer at the start of b, with its sign extended.
func (t *Type) load(b []byte) uint64 {
	var bits uint64
	switch t.Size {
	case 1:
		bits = uint64(b[0])
	case 2:
		bits = uint64(binary.LittleEndian.Uint16(b))
	case 4:
		bits = uint64(binary.LittleEndian.Uint32(b))
	default:
		return binary.LittleEndian.Uint64(b)
	}
	if t.Signed {
		spare := 64 - 8*t.Size
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits
}

func (t *Type) store(b []byte, bits uint64) {
	switch t.Size {
	case 1:
		b[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(b, bits)
	}
}
