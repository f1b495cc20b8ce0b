// Package wire is what a game's generated code reads and writes its messages with.
// Each function takes a message and an offset in it. Those that take a field's
// name panic with it, if the value does not fit the game's manifest.
package wire

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// Get8 reads a byte.
func Get8(b []byte, at int) uint8 { return b[at] }

// Get16 reads two bytes.
func Get16(b []byte, at int) uint16 { return binary.LittleEndian.Uint16(b[at:]) }

// Get32 reads four bytes.
func Get32(b []byte, at int) uint32 { return binary.LittleEndian.Uint32(b[at:]) }

// Get64 reads eight bytes.
func Get64(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

// GetFloat32 reads an f32.
func GetFloat32(b []byte, at int) float32 { return math.Float32frombits(Get32(b, at)) }

// GetFloat64 reads an f64.
func GetFloat64(b []byte, at int) float64 { return math.Float64frombits(Get64(b, at)) }

// GetCount reads a list's count. A reply may end before an empty list.
func GetCount(b []byte, at int) int {
	if at >= len(b) {
		return 0
	}
	return int(Get32(b, at))
}

// GetBytes fills items.
func GetBytes(b []byte, at int, items []byte) { copy(items, b[min(at, len(b)):]) }

// GetText reads a text.
func GetText(b []byte, at int) string {
	if length := GetCount(b, at); length > 0 {
		return string(b[at+4:][:length])
	}
	return ""
}

// Resize returns a slice of count items, in the memory of items if that has room.
func Resize[T any](items []T, count int) []T { return slices.Grow(items[:0], count)[:count] }

// Put8 writes a byte.
func Put8(b []byte, at int, v uint8) { b[at] = v }

// Put16 writes two bytes.
func Put16(b []byte, at int, v uint16) { binary.LittleEndian.PutUint16(b[at:], v) }

// Put32 writes four bytes.
func Put32(b []byte, at int, v uint32) { binary.LittleEndian.PutUint32(b[at:], v) }

// Put64 writes eight bytes.
func Put64(b []byte, at int, v uint64) { binary.LittleEndian.PutUint64(b[at:], v) }

// PutFloat32 writes an f32.
func PutFloat32(b []byte, at int, v float32) { Put32(b, at, math.Float32bits(v)) }

// PutFloat64 writes an f64.
func PutFloat64(b []byte, at int, v float64) { Put64(b, at, math.Float64bits(v)) }

// Bit returns a bool as it is stored.
func Bit(v bool) uint8 {
	if v {
		return 1
	}
	return 0
}

// PutCount writes a list's count.
func PutCount(b []byte, at, count, room int, name string) {
	CheckCount(count, count, room, name)
	Put32(b, at, uint32(count))
}

// CheckCount checks a list whose count another field states.
func CheckCount(count, stated, room int, name string) {
	if count > room {
		panic(name + " has a length of " + strconv.Itoa(count) + ", and room for " + strconv.Itoa(room))
	}
	if count != stated {
		panic(name + " has a length of " + strconv.Itoa(count) + ", but the field that counts it is " + strconv.Itoa(stated))
	}
}

// PutText writes a text.
func PutText(b []byte, at int, text string, room int, name string) {
	PutCount(b, at, len(text), room, name)
	copy(b[at+4:], text)
}

// Word returns an enum's word, or its number if it has none.
func Word(v uint8, words ...string) string {
	if int(v) < len(words) {
		return words[v]
	}
	return strconv.Itoa(int(v))
}
