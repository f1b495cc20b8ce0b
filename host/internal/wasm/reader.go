package wasm

import (
	"fmt"
	"unicode/utf8"
)

// rejection travels by panic from deep in the decoder to the exported function.
type rejection struct{ error }

// catchRejection, deferred, turns a rejection into an error.
func catchRejection(err *error) {
	switch r := recover().(type) {
	case nil:
	case rejection:
		*err = r.error
	default:
		panic(r)
	}
}

func reject(format string, args ...any) {
	panic(rejection{fmt.Errorf(format, args...)})
}

// reader consumes one part of a binary.
type reader struct {
	data    []byte
	at      int
	where   string // "the type section"
	dialect Dialect

	usesExceptions bool // so far
}

func (r *reader) invalid(format string, args ...any) {
	reject("is not valid WebAssembly: %s (byte %d of %s)", fmt.Sprintf(format, args...), r.at, r.where)
}

func (r *reader) left() int { return len(r.data) - r.at }

func (r *reader) finish() {
	if r.left() > 0 {
		r.invalid("%d bytes are left over", r.left())
	}
}

func (r *reader) peek() byte {
	if r.left() == 0 {
		r.invalid("unexpected end")
	}
	return r.data[r.at]
}

func (r *reader) byte() byte {
	b := r.peek()
	r.at++
	return b
}

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(r.left()) {
		r.invalid("unexpected end: %d bytes are declared and %d remain", n, r.left())
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at : r.at]
}

// u32 reads an unsigned LEB128 number, which may be padded to five bytes.
func (r *reader) u32() uint32 {
	var value uint32
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if shift == 28 && b > 0x0f {
			r.invalid("a number is too long for 32 bits")
		}
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

// signed reads a signed LEB128 number of this many bits.
func (r *reader) signed(bits int) int64 {
	var value int64
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if used := bits - shift; used <= 7 {
			if spare := b >> (used - 1); spare != 0 && spare != 0x7f>>(used-1) {
				r.invalid("a number is too long for %d bits", bits)
			}
		}
		value |= int64(b&0x7f) << shift
		if b < 0x80 {
			if b&0x40 != 0 && shift+7 < 64 {
				value |= -1 << (shift + 7)
			}
			return value
		}
	}
}

// count reads the length of a list whose items take at least a byte each, of
// which the module already has some.
func (r *reader) count(what string, have, limit int) int {
	n := r.u32()
	checkLimit(what, uint64(have)+uint64(n), limit)
	if int(n) > r.left() {
		r.invalid("unexpected end: %d %s are declared in %d bytes", n, what, r.left())
	}
	return int(n)
}

func checkLimit(what string, n uint64, limit int) {
	if n > uint64(limit) {
		reject("declares %d %s; the limit is %d", n, what, limit)
	}
}

// index reads an index into a space of this size.
func (r *reader) index(what string, size int) uint32 {
	return r.checkIndex(what, r.u32(), size)
}

func (r *reader) checkIndex(what string, index uint32, size int) uint32 {
	if uint64(index) >= uint64(size) {
		r.invalid("unknown %s %d", what, index)
	}
	return index
}

func (r *reader) name() string {
	name := r.bytes(uint32(r.count("bytes in a name", 0, maxNameBytes)))
	if !utf8.Valid(name) {
		r.invalid("a name is not UTF-8")
	}
	return string(name)
}

func (r *reader) valueType() Type {
	switch b := r.byte(); Type(b) {
	case I32, I64, F32, F64, V128, FuncRef, ExternRef:
		return Type(b)
	case ExnRef:
		r.useExceptions()
		return ExnRef
	case noException:
		r.useExceptions()
		r.rejectFeature(featureGC)
	case 0x63, 0x64, 0x6a, 0x6b, 0x6c, 0x6d, 0x6e, 0x71, 0x72, 0x73:
		r.rejectFeature(featureGC)
	default:
		r.invalid("unknown value type %#02x", b)
	}
	return 0
}

func (r *reader) referenceType() Type {
	if r.dialect != Version2 && r.peek() < 0x40 { // the index of a type
		r.rejectFeature(featureGC)
	}
	t := r.valueType()
	if !t.isReference() {
		r.invalid("%s is not a reference type", t)
	}
	return t
}
