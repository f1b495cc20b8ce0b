// Package gladiators holds the messages of Gladiators. The entrance is at
// (0, 0) and the exit at (9, 9); x runs right and y down. All numbers are
// little-endian.
//
// Encode methods panic if the buffer is too short. Nothing here allocates.
package gladiators

import "ludus/abi/sdk/go/wire"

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

// Encode writes v at the start of buffer and returns its length.
func (v *Message) Encode(buffer []byte) int {
	b := (*[MessageSize]byte)(buffer)[:]
	// Generated from game.toml: writing of step.
	wire.Put32(b, 0, uint32(v.Iteration))
	wire.Put32(b, 4, uint32(v.Step))
	wire.Put32(b, 8, uint32(v.MaxSteps))
	wire.Put32(b, 12, uint32(wire.Bit(v.TowersMove)))
	wire.PutFloat64(b, 16, v.Fatigue)
	v.Champion.encode(b[24:])
	v.Self.encode(b[88:])
	v.Opponent.encode(b[104:])
	for i := range v.Towers {
		for j := range v.Towers[i] {
			wire.Put8(b, 120+i*10+j, uint8(v.Towers[i][j]))
		}
	}
	for i := range v.Damage {
		*(*[10]uint8)(b[220+i*10:]) = v.Damage[i]
	}
	// End of the generated part.
	return MessageSize
}

// Decode reads a message, and reports whether it was long enough.
func (v *Message) Decode(b []byte) bool {
	if len(b) < MessageSize {
		return false
	}
	// Generated from game.toml: reading of step.
	v.Iteration = int32(wire.Get32(b, 0))
	v.Step = int32(wire.Get32(b, 4))
	v.MaxSteps = int32(wire.Get32(b, 8))
	v.TowersMove = wire.Get32(b, 12) != 0
	v.Fatigue = wire.GetFloat64(b, 16)
	v.Champion.decode(b[24:])
	v.Self.decode(b[88:])
	v.Opponent.decode(b[104:])
	for i := range v.Towers {
		for j := range v.Towers[i] {
			v.Towers[i][j] = Tower(wire.Get8(b, 120+i*10+j))
		}
	}
	for i := range v.Damage {
		v.Damage[i] = [10]uint8(b[220+i*10:])
	}
	// End of the generated part.
	return true
}

func (v *Gladiator) encode(b []byte) {
	// Generated from game.toml: writing of gladiator.
	wire.Put32(b, 0, uint32(v.ID))
	wire.Put32(b, 4, uint32(v.Age))
	wire.PutFloat64(b, 8, v.SurvivalProbability)
	wire.PutFloat64(b, 16, v.ExpectedGenerations)
	wire.PutFloat64(b, 24, v.EmotionalIntelligence)
	wire.PutFloat64(b, 32, v.PhysicalCondition)
	wire.PutFloat64(b, 40, v.UpperBodyStrength)
	wire.PutFloat64(b, 48, v.LowerBodyStrength)
	wire.PutFloat64(b, 56, v.Resistance)
	// End of the generated part.
}

func (v *Gladiator) decode(b []byte) {
	// Generated from game.toml: reading of gladiator.
	v.ID = int32(wire.Get32(b, 0))
	v.Age = int32(wire.Get32(b, 4))
	v.SurvivalProbability = wire.GetFloat64(b, 8)
	v.ExpectedGenerations = wire.GetFloat64(b, 16)
	v.EmotionalIntelligence = wire.GetFloat64(b, 24)
	v.PhysicalCondition = wire.GetFloat64(b, 32)
	v.UpperBodyStrength = wire.GetFloat64(b, 40)
	v.LowerBodyStrength = wire.GetFloat64(b, 48)
	v.Resistance = wire.GetFloat64(b, 56)
	// End of the generated part.
}

func (v *Walker) encode(b []byte) {
	// Generated from game.toml: writing of walker.
	wire.Put32(b, 0, uint32(v.X))
	wire.Put32(b, 4, uint32(v.Y))
	wire.PutFloat64(b, 8, v.Resistance)
	// End of the generated part.
}

func (v *Walker) decode(b []byte) {
	// Generated from game.toml: reading of walker.
	v.X = int32(wire.Get32(b, 0))
	v.Y = int32(wire.Get32(b, 4))
	v.Resistance = wire.GetFloat64(b, 8)
	// End of the generated part.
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

func putInt(b []byte, v int32) { wire.Put32(b, 0, uint32(v)) }
func getInt(b []byte) int32    { return int32(wire.Get32(b, 0)) }
