package gladiators

import abi "ludus/abi/gladiators"

const (
	entrance         = 0
	exit             = abi.Cells - 1
	shortestCrossing = 2 * (abi.Side - 1)
)

func coordinates(cell int) (x, y int) { return cell % abi.Side, cell / abi.Side }

// neighbour returns the cell one step away, and whether that is on the field.
func neighbour(cell int, direction abi.Direction) (int, bool) {
	x, y := coordinates(cell)
	switch direction {
	case abi.Up:
		return cell - abi.Side, y > 0
	case abi.Right:
		return cell + 1, x < abi.Side-1
	case abi.Down:
		return cell + abi.Side, y < abi.Side-1
	case abi.Left:
		return cell - 1, x > 0
	}
	return cell, true
}

// cellSet has a bit for each cell, so that a flood fill grows on all fronts at
// once. An unused bit after each row keeps a shift from wrapping around.
type cellSet struct{ low, high uint64 }

const rowBits = abi.Side + 1

var wholeField = func() (all cellSet) {
	for cell := range abi.Cells {
		all = all.with(cell)
	}
	return all
}()

func only(cell int) cellSet {
	bit := uint(cell + cell/abi.Side)
	return cellSet{1 << bit, 1 << (bit - 64)} // the shift that is out of range gives 0
}

func (s cellSet) union(o cellSet) cellSet { return cellSet{s.low | o.low, s.high | o.high} }
func (s cellSet) minus(o cellSet) cellSet { return cellSet{s.low &^ o.low, s.high &^ o.high} }
func (s cellSet) covers(o cellSet) bool   { return o.minus(s) == cellSet{} }
func (s cellSet) with(cell int) cellSet   { return s.union(only(cell)) }
func (s cellSet) without(cell int) cellSet {
	return s.minus(only(cell))
}
func (s cellSet) has(cell int) bool { return s.covers(only(cell)) }

// leadsToExit reports whether each of the starts has a route to the exit within s.
func (s cellSet) leadsToExit(starts cellSet) bool {
	for reached := only(exit); !reached.covers(starts); {
		low, high := reached.low, reached.high
		grown := cellSet{
			s.low & (low | low<<1 | low<<rowBits | low>>1 | low>>rowBits | high<<63 | high<<(64-rowBits)),
			s.high & (high | high<<1 | high<<rowBits | high>>1 | high>>rowBits | low>>63 | low>>(64-rowBits)),
		}
		if grown == reached {
			return false
		}
		reached = grown
	}
	return true
}
