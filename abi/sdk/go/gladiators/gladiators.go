// Package gladiators makes a Go program a Gladiators bot.
package gladiators

import (
	layout "ludus/abi/gladiators"
	"ludus/abi/sdk/go/internal/ffi"
)

// Side is the field's width and height. The entrance is at (0, 0) and the exit at (Side-1, Side-1).
const Side = layout.Side

// The parts of the game's messages.
type (
	Direction = layout.Direction
	Tower     = layout.Tower
	Gladiator = layout.Gladiator
	Walker    = layout.Walker
)

// The steps.
const (
	Stay  = layout.Stay
	Up    = layout.Up
	Right = layout.Right
	Down  = layout.Down
	Left  = layout.Left
)

// The kinds of tower.
const (
	NoTower   = layout.NoTower
	Plain     = layout.Plain
	Fire      = layout.Fire
	Explosive = layout.Explosive
)

// Cell is a place on the field, or off it. X runs right and Y down.
type Cell struct{ X, Y int32 }

// Exit is the cell to reach.
var Exit = Cell{Side - 1, Side - 1}

// Directions lists the steps that go somewhere.
var Directions = [...]Direction{Up, Right, Down, Left}

// Next returns the cell that a step leads to.
func (c Cell) Next(step Direction) Cell {
	switch step {
	case Up:
		c.Y--
	case Right:
		c.X++
	case Down:
		c.Y++
	case Left:
		c.X--
	}
	return c
}

// OnField reports whether the cell is inside the field.
func (c Cell) OnField() bool { return c.X >= 0 && c.X < Side && c.Y >= 0 && c.Y < Side }

// Field is what a bot knows when it steps. The next move overwrites it.
type Field struct{ layout.Message }

// Here returns the cell of the bot's own champion.
func (f *Field) Here() Cell { return Cell{f.Self.X, f.Self.Y} }

// IsOpen reports whether a cell is on the field and has no tower.
func (f *Field) IsOpen(c Cell) bool { return c.OnField() && f.Towers[c.Y][c.X] == NoTower }

// Cost returns the resistance lost by ending a step on an open cell.
func (f *Field) Cost(c Cell) float64 { return float64(f.Damage[c.Y][c.X]) + f.Fatigue }

// ShowRoute has replays draw the cells that the bot means to walk, this step's
// first. It lasts for this move, and keeps the first 100 cells that are on the field.
func ShowRoute(route []Cell) {
	reply.RouteLength = 0
	for _, c := range route {
		if c.OnField() && reply.RouteLength < layout.Cells {
			reply.Route[reply.RouteLength] = uint8(c.Y*Side + c.X)
			reply.RouteLength++
		}
	}
}

// Play sets the strategy, which returns the next step. Call it from init.
func Play(step func(*Field) Direction) { strategy = step }

var (
	strategy func(*Field) Direction
	current  Field
	reply    layout.Reply
)

var _ = move // the host calls it, which linters cannot see

//go:wasmexport gladiators_v1
func move(length int32) int32 {
	if strategy == nil {
		panic(ffi.NoStrategy)
	}
	if !current.Decode(ffi.Buffer[:length]) {
		return 0
	}
	reply.RouteLength = 0
	reply.Step = strategy(&current)
	return int32(reply.Encode(ffi.Buffer[:]))
}
