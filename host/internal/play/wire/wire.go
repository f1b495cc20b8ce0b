// Package wire is the binary form of what a player sends so much of that JSON would be too slow. It is never stored.
package wire

import (
	"encoding/binary"
	"math"
)

// Coder appends values to Data, or takes them from it, so that one list of fields serves both ways.
type Coder struct {
	Data    []byte
	Reading bool
	// IsShort says that Data ended too soon.
	IsShort bool
}

// Int64 writes or reads a value, as the other methods do.
func (c *Coder) Int64(value *int64) {
	switch {
	case !c.Reading:
		c.Data = binary.LittleEndian.AppendUint64(c.Data, uint64(*value))
	case len(c.Data) < 8:
		c.IsShort = true
	default:
		*value, c.Data = int64(binary.LittleEndian.Uint64(c.Data)), c.Data[8:]
	}
}

// Int takes 64 bits on every machine.
func (c *Coder) Int(value *int) {
	wide := int64(*value)
	c.Int64(&wide)
	*value = int(wide)
}

// Float keeps every bit.
func (c *Coder) Float(value *float64) {
	bits := int64(math.Float64bits(*value))
	c.Int64(&bits)
	*value = math.Float64frombits(uint64(bits))
}

// length refuses more items than the data could hold.
func (c *Coder) length(length, itemSize int) int {
	if c.Int(&length); c.Reading && (length < 0 || length > len(c.Data)/itemSize) {
		c.IsShort, length = true, 0
	}
	return length
}

// Bytes reads a part of Data, and makes no copy.
func (c *Coder) Bytes(value *[]byte) {
	if length := c.length(len(*value), 1); !c.Reading {
		c.Data = append(c.Data, *value...)
	} else if length > 0 {
		*value, c.Data = c.Data[:length:length], c.Data[length:]
	}
}

// String does not check that the text is UTF-8.
func (c *Coder) String(value *string) {
	bytes := []byte(*value)
	if c.Bytes(&bytes); c.Reading {
		*value = string(bytes)
	}
}

// Each writes or reads a list, whose items take 8 bytes or more.
func Each[T any](c *Coder, items *[]T, visit func(*T)) {
	if length := c.length(len(*items), 8); c.Reading && length > 0 {
		*items = make([]T, length)
	}
	for i := range *items {
		visit(&(*items)[i])
	}
}
