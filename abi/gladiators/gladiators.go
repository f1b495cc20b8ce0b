// Package gladiators holds the messages of Gladiators. The entrance is at
// (0, 0) and the exit at (9, 9); x runs right and y down. All numbers are
// little-endian.
//
// Encode methods panic if the buffer is too short. Nothing here allocates.
package gladiators

import (
	"encoding/binary"
	"math"
)

// Export is the name of a bot's move function.
const Export = "gladiators_v1"

// The size of the field. Cell (x, y) has the number y*Side + x.
const (
	Side  = 10
	Cells = Side * Side
)

// Sizes in bytes. A later release may send a longer message.
const (
	MessageSize  = 320
	MinReplySize = 4
	MaxReplySize = routeOffset + Cells
)

const routeOffset = 8

// Tower is what stands on a cell.
type Tower uint8

// The kinds of tower.
const (
	NoTower   Tower = 0
	Plain     Tower = 1 // damage 1, range 1
	Fire      Tower = 2 // damage 2, range 2
	Explosive Tower = 3 // damage 4, range 2
)

// Gladiator is a champion's nine attributes.
type Gladiator struct {
	ID                    int32   // offset 0: unique in the match
	Age                   int32   // offset 4: in years
	SurvivalProbability   float64 // offset 8: of living into the next generation
	ExpectedGenerations   float64 // offset 16: that it will live after this one
	EmotionalIntelligence float64 // offset 24
	PhysicalCondition     float64 // offset 32
	UpperBodyStrength     float64 // offset 40
	LowerBodyStrength     float64 // offset 48
	Resistance            float64 // offset 56: at the entrance
}

// Walker is a champion on the field.
type Walker struct {
	X, Y       int32   // offsets 0, 4
	Resistance float64 // offset 8: what is left; 0 once it has fallen
}

// Message asks for a step.
type Message struct {
	Iteration  int32     // offset 0: from 1
	Step       int32     // offset 4: steps taken in this crossing, so from 0
	MaxSteps   int32     // offset 8: the crossing ends after this many
	TowersMove bool      // offset 12, an i32: 1 if towers move after each step of this iteration
	Fatigue    float64   // offset 16: the cost of a step, besides damage
	Champion   Gladiator // offset 24: the bot's own
	Self       Walker    // offset 88
	Opponent   Walker    // offset 104
	// Towers[y][x] is what stands on a cell.
	Towers [Side][Side]Tower // offset 120
	// Damage[y][x] is the sum over the towers that reach a cell.
	Damage [Side][Side]uint8 // offset 220
}

// Encode writes m at the start of buffer and returns its length.
func (m *Message) Encode(buffer []byte) int {
	b := (*[MessageSize]byte)(buffer)
	putInt(b[0:], m.Iteration)
	putInt(b[4:], m.Step)
	putInt(b[8:], m.MaxSteps)
	putInt(b[12:], 0)
	if m.TowersMove {
		b[12] = 1
	}
	putFloat(b[16:], m.Fatigue)
	m.Champion.encode(b[24:])
	m.Self.encode(b[88:])
	m.Opponent.encode(b[104:])
	for y := range Side {
		for x := range Side {
			b[120+y*Side+x] = byte(m.Towers[y][x])
		}
		copy(b[220+y*Side:], m.Damage[y][:])
	}
	return MessageSize
}

// Decode reads a message, and reports whether it was long enough.
func (m *Message) Decode(message []byte) bool {
	if len(message) < MessageSize {
		return false
	}
	m.Iteration, m.Step, m.MaxSteps = getInt(message[0:]), getInt(message[4:]), getInt(message[8:])
	m.TowersMove = getInt(message[12:]) != 0
	m.Fatigue = getFloat(message[16:])
	m.Champion.decode(message[24:])
	m.Self.decode(message[88:])
	m.Opponent.decode(message[104:])
	for y := range Side {
		for x := range Side {
			m.Towers[y][x] = Tower(message[120+y*Side+x])
		}
		copy(m.Damage[y][:], message[220+y*Side:])
	}
	return true
}

func (g *Gladiator) encode(b []byte) {
	putInt(b[0:], g.ID)
	putInt(b[4:], g.Age)
	putFloat(b[8:], g.SurvivalProbability)
	putFloat(b[16:], g.ExpectedGenerations)
	putFloat(b[24:], g.EmotionalIntelligence)
	putFloat(b[32:], g.PhysicalCondition)
	putFloat(b[40:], g.UpperBodyStrength)
	putFloat(b[48:], g.LowerBodyStrength)
	putFloat(b[56:], g.Resistance)
}

func (g *Gladiator) decode(b []byte) {
	g.ID, g.Age = getInt(b[0:]), getInt(b[4:])
	g.SurvivalProbability, g.ExpectedGenerations = getFloat(b[8:]), getFloat(b[16:])
	g.EmotionalIntelligence, g.PhysicalCondition = getFloat(b[24:]), getFloat(b[32:])
	g.UpperBodyStrength, g.LowerBodyStrength = getFloat(b[40:]), getFloat(b[48:])
	g.Resistance = getFloat(b[56:])
}

func (w *Walker) encode(b []byte) {
	putInt(b[0:], w.X)
	putInt(b[4:], w.Y)
	putFloat(b[8:], w.Resistance)
}

func (w *Walker) decode(b []byte) {
	w.X, w.Y, w.Resistance = getInt(b[0:]), getInt(b[4:]), getFloat(b[8:])
}

// Direction is a step to a neighbouring cell, or none.
type Direction int32

// The steps.
const (
	Stay  Direction = 0
	Up    Direction = 1 // y - 1
	Right Direction = 2 // x + 1
	Down  Direction = 3 // y + 1
	Left  Direction = 4 // x - 1
)

// Reply is a step. It is 4 bytes long without a route, and 8 + RouteLength with one.
type Reply struct {
	Step        Direction // offset 0
	RouteLength int32     // offset 4: from 0 to Cells
	// Route starts with the numbers of the cells that the bot means to walk,
	// this step's first. Only viewers use it.
	Route [Cells]uint8 // offset 8
}

// Encode writes r at the start of buffer and returns its length.
func (r *Reply) Encode(buffer []byte) int {
	putInt(buffer, int32(r.Step))
	if r.RouteLength == 0 {
		return MinReplySize
	}
	putInt(buffer[4:], r.RouteLength)
	size := routeOffset + int(r.RouteLength)
	_ = buffer[size-1]
	copy(buffer[routeOffset:], r.Route[:r.RouteLength])
	return size
}

// Decode reads a reply, and reports whether its length was right.
func (r *Reply) Decode(reply []byte) bool {
	switch size := len(reply); {
	case size == MinReplySize:
		r.RouteLength = 0
	case size >= routeOffset && size <= MaxReplySize && int(getInt(reply[4:])) == size-routeOffset:
		r.RouteLength = int32(copy(r.Route[:], reply[routeOffset:]))
	default:
		return false
	}
	r.Step = Direction(getInt(reply))
	return true
}

func putInt(b []byte, v int32)     { binary.LittleEndian.PutUint32(b, uint32(v)) }
func putFloat(b []byte, v float64) { binary.LittleEndian.PutUint64(b, math.Float64bits(v)) }
func getInt(b []byte) int32        { return int32(binary.LittleEndian.Uint32(b)) }
func getFloat(b []byte) float64    { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
