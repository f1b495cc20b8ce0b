// Package waterballoon holds the messages of Water Balloon Wars. A match's
// first message is a [Setup], answered with [Stats]. Each later one is a
// [State], answered with an [Action]. All numbers are little-endian.
//
// Encode methods panic if the buffer is too short. Nothing here allocates.
package waterballoon

import (
	"encoding/binary"
	"math"
)

// Export is the name of a bot's move function.
const Export = "water_balloon_v1"

// Numbers from the rules that a strategy needs.
const (
	MaxPlayers    = 64
	StatPoints    = 10 // the most that speed, strength and luck may add up to
	ReachHeight   = 10 // a hit counts if the balloon is at most this high,
	ReachDistance = 4  // and at most this far away in the plane
)

// Sizes in bytes. A later release may send longer messages.
const (
	SetupSize  = 16
	StatsSize  = 24
	PlayerSize = 40
	ActionSize = 32
)

// Offsets of the parts of a [State] that change during a match.
const (
	SelfOffset    = 12
	StepOffset    = 16
	BalloonOffset = 24
	PlayersOffset = 72
)

// StateSize returns the length of a [State] with that many players.
func StateSize(players int) int { return PlayersOffset + players*PlayerSize }

// Kind is the i32 at offset 0 of every message.
type Kind int32

// The kinds of message.
const (
	KindSetup Kind = 0
	KindState Kind = 1
)

// Setup opens a match and asks for the bot's [Stats].
type Setup struct {
	PlayerCount int32 // offset 4
	Steps       int32 // offset 8: how many the match has
	Self        int32 // offset 12: the bot's own index, from 0
}

// Encode writes s at the start of buffer and returns its length.
func (s *Setup) Encode(buffer []byte) int {
	s.encodeAs(KindSetup, buffer)
	return SetupSize
}

// Decode reads a message, and reports whether it was a whole Setup.
func (s *Setup) Decode(message []byte) bool { return s.decodeAs(KindSetup, message) }

func (s *Setup) encodeAs(kind Kind, buffer []byte) {
	putInt(buffer[0:], int32(kind))
	putInt(buffer[4:], s.PlayerCount)
	putInt(buffer[8:], s.Steps)
	putInt(buffer[SelfOffset:], s.Self)
}

func (s *Setup) decodeAs(kind Kind, message []byte) bool {
	if len(message) < SetupSize || Kind(getInt(message)) != kind {
		return false
	}
	s.PlayerCount, s.Steps, s.Self = getInt(message[4:]), getInt(message[8:]), getInt(message[SelfOffset:])
	return true
}

// Stats is the reply to a [Setup]. Each is above 0, and their sum at most [StatPoints].
type Stats struct {
	Speed    float64 // offset 0: the longest move
	Strength float64 // offset 8: the longest hit
	Luck     float64 // offset 16
}

// Encode writes s at the start of buffer and returns its length.
func (s *Stats) Encode(buffer []byte) int {
	putFloat(buffer[0:], s.Speed)
	putFloat(buffer[8:], s.Strength)
	putFloat(buffer[16:], s.Luck)
	return StatsSize
}

// Decode reads a reply, and reports whether its length was right.
func (s *Stats) Decode(reply []byte) bool {
	if len(reply) != StatsSize {
		return false
	}
	s.Speed, s.Strength, s.Luck = getFloat(reply[0:]), getFloat(reply[8:]), getFloat(reply[16:])
	return true
}

// Balloon is the balloon's place and velocity.
type Balloon struct {
	X, Y, Height float64 // offsets 0, 8, 16
	VX, VY, VZ   float64 // offsets 24, 32, 40
}

// Encode writes b at the start of buffer.
func (b *Balloon) Encode(buffer []byte) {
	putFloat(buffer[0:], b.X)
	putFloat(buffer[8:], b.Y)
	putFloat(buffer[16:], b.Height)
	putFloat(buffer[24:], b.VX)
	putFloat(buffer[32:], b.VY)
	putFloat(buffer[40:], b.VZ)
}

func (b *Balloon) decode(data []byte) {
	b.X, b.Y, b.Height = getFloat(data[0:]), getFloat(data[8:]), getFloat(data[16:])
	b.VX, b.VY, b.VZ = getFloat(data[24:]), getFloat(data[32:]), getFloat(data[40:])
}

// Player is a player's place and stats.
type Player struct {
	X, Y  float64 // offsets 0, 8
	Stats Stats   // offset 16
}

func (p *Player) encode(buffer []byte) {
	putFloat(buffer[0:], p.X)
	putFloat(buffer[8:], p.Y)
	p.Stats.Encode(buffer[16:])
}

func (p *Player) decode(data []byte) {
	p.X, p.Y = getFloat(data[0:]), getFloat(data[8:])
	p.Stats.Decode(data[16:PlayerSize])
}

// State asks for an [Action]. It shows what earlier players did in this step.
type State struct {
	Setup           // offsets 4, 8, 12
	Step    int32   // offset 16: from 0; four zero bytes follow
	Balloon Balloon // offset 24
	// Only the first PlayerCount are sent.
	Players [MaxPlayers]Player // offset 72
}

// Encode writes s at the start of buffer and returns its length.
func (s *State) Encode(buffer []byte) int {
	s.encodeAs(KindState, buffer)
	putInt(buffer[StepOffset:], s.Step)
	putInt(buffer[StepOffset+4:], 0)
	s.Balloon.Encode(buffer[BalloonOffset:])
	for i := range int(s.PlayerCount) {
		s.Players[i].encode(buffer[PlayersOffset+i*PlayerSize:])
	}
	return StateSize(int(s.PlayerCount))
}

// Decode reads a message, and reports whether it was a whole State.
func (s *State) Decode(message []byte) bool {
	if !s.decodeAs(KindState, message) || s.PlayerCount < 0 || s.PlayerCount > MaxPlayers ||
		len(message) < StateSize(int(s.PlayerCount)) {
		return false
	}
	s.Step = getInt(message[StepOffset:])
	s.Balloon.decode(message[BalloonOffset:])
	for i := range int(s.PlayerCount) {
		s.Players[i].decode(message[PlayersOffset+i*PlayerSize:])
	}
	return true
}

// Verb says what an [Action] does.
type Verb int32

// The verbs.
const (
	Wait Verb = 0 // X, Y and Z are ignored
	Move Verb = 1 // by (X, Y), no longer than the bot's speed; Z is ignored
	Hit  Verb = 2 // along (X, Y, Z), no longer than the bot's strength
)

// Action is the reply to a [State].
type Action struct {
	Verb    Verb    // offset 0; four ignored bytes follow
	X, Y, Z float64 // offsets 8, 16, 24
}

// Encode writes a at the start of buffer and returns its length.
func (a *Action) Encode(buffer []byte) int {
	putInt(buffer[0:], int32(a.Verb))
	putInt(buffer[4:], 0)
	putFloat(buffer[8:], a.X)
	putFloat(buffer[16:], a.Y)
	putFloat(buffer[24:], a.Z)
	return ActionSize
}

// Decode reads a reply, and reports whether its length was right.
func (a *Action) Decode(reply []byte) bool {
	if len(reply) != ActionSize {
		return false
	}
	a.Verb, a.X, a.Y, a.Z = Verb(getInt(reply)), getFloat(reply[8:]), getFloat(reply[16:]), getFloat(reply[24:])
	return true
}

func putInt(b []byte, v int32)     { binary.LittleEndian.PutUint32(b, uint32(v)) }
func putFloat(b []byte, v float64) { binary.LittleEndian.PutUint64(b, math.Float64bits(v)) }
func getInt(b []byte) int32        { return int32(binary.LittleEndian.Uint32(b)) }
func getFloat(b []byte) float64    { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
