package wire

import (
	"math/bits"
	"strconv"
)

// Set holds numbers from 0 to 63: bit n is set if n is a member.
type Set uint64

// Has reports whether n is a member.
func (s Set) Has(n int) bool { return n >= 0 && s>>n&1 != 0 }

// With returns the set with n, from 0 to 63, in it.
func (s Set) With(n int) Set {
	if n < 0 || n > 63 {
		panic("a set cannot hold " + strconv.Itoa(n))
	}
	return s | 1<<n
}

// Len returns the number of members.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// Members returns the members, least first.
func (s Set) Members() []int {
	members := make([]int, 0, s.Len())
	for ; s != 0; s &= s - 1 {
		members = append(members, bits.TrailingZeros64(uint64(s)))
	}
	return members
}

// Bits returns a set as it is stored.
func Bits(s Set, least, most int, name string) uint64 {
	if s>>least<<least != s || s>>most > 1 {
		panic(name + " may hold only numbers from " + strconv.Itoa(least) + " to " + strconv.Itoa(most))
	}
	return uint64(s)
}

// XY is a cell of a grid, counted from 0.
type XY struct{ X, Y int }

// Cell returns the cell that is stored as index.
func Cell(index, width uint64) XY { return XY{int(index % width), int(index / width)} }

// Index returns a cell as it is stored.
func Index(c XY, width, height int, name string) uint64 {
	if c.X < 0 || c.X >= width || c.Y < 0 || c.Y >= height {
		panic(name + " is off the grid, at (" + strconv.Itoa(c.X) + ", " + strconv.Itoa(c.Y) + ")")
	}
	return uint64(c.Y)*uint64(width) + uint64(c.X)
}
