// Package waterballoon holds the messages of Water Balloon Wars. A match's
// first message is a [Setup], answered with [Stats]. Each later one is a
// [State], answered with an [Action]. All numbers are little-endian.
//
// Encode methods panic if the buffer is too short. Nothing here allocates.
package waterballoon

import "ludus/abi/sdk/go/wire"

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

// Encode writes v at the start of buffer and returns its length.
func (v *Setup) Encode(buffer []byte) int {
	v.encodeAs(KindSetup, buffer)
	return SetupSize
}

// Decode reads a message, and reports whether it was a whole Setup.
func (v *Setup) Decode(message []byte) bool { return v.decodeAs(KindSetup, message) }

func (v *Setup) encodeAs(kind Kind, b []byte) {
	putInt(b, int32(kind))
	// Generated from game.toml: writing of setup.
	wire.Put32(b, 4, uint32(v.PlayerCount))
	wire.Put32(b, 8, uint32(v.Steps))
	wire.Put32(b, 12, uint32(v.Self))
	// End of the generated part.
}

func (v *Setup) decodeAs(kind Kind, b []byte) bool {
	if len(b) < SetupSize || Kind(getInt(b)) != kind {
		return false
	}
	// Generated from game.toml: reading of setup.
	v.PlayerCount = int32(wire.Get32(b, 4))
	v.Steps = int32(wire.Get32(b, 8))
	v.Self = int32(wire.Get32(b, 12))
	// End of the generated part.
	return true
}

// Stats is the reply to a [Setup]. Each is above 0, and their sum at most [StatPoints].
type Stats struct {
	Speed    float64 // offset 0: the longest move
	Strength float64 // offset 8: the longest hit
	Luck     float64 // offset 16
}

// Encode writes v at the start of b and returns its length.
func (v *Stats) Encode(b []byte) int {
	// Generated from game.toml: writing of stats.
	wire.PutFloat64(b, 0, v.Speed)
	wire.PutFloat64(b, 8, v.Strength)
	wire.PutFloat64(b, 16, v.Luck)
	// End of the generated part.
	return StatsSize
}

// Decode reads a reply, and reports whether its length was right.
func (v *Stats) Decode(b []byte) bool {
	if len(b) != StatsSize {
		return false
	}
	// Generated from game.toml: reading of stats.
	v.Speed = wire.GetFloat64(b, 0)
	v.Strength = wire.GetFloat64(b, 8)
	v.Luck = wire.GetFloat64(b, 16)
	// End of the generated part.
	return true
}

// Balloon is the balloon's place and velocity.
type Balloon struct {
	X, Y, Height float64 // offsets 0, 8, 16
	VX, VY, VZ   float64 // offsets 24, 32, 40
}

// Encode writes v at the start of b.
func (v *Balloon) Encode(b []byte) {
	// Generated from game.toml: writing of balloon.
	wire.PutFloat64(b, 0, v.X)
	wire.PutFloat64(b, 8, v.Y)
	wire.PutFloat64(b, 16, v.Height)
	wire.PutFloat64(b, 24, v.VX)
	wire.PutFloat64(b, 32, v.VY)
	wire.PutFloat64(b, 40, v.VZ)
	// End of the generated part.
}

func (v *Balloon) decode(b []byte) {
	// Generated from game.toml: reading of balloon.
	v.X = wire.GetFloat64(b, 0)
	v.Y = wire.GetFloat64(b, 8)
	v.Height = wire.GetFloat64(b, 16)
	v.VX = wire.GetFloat64(b, 24)
	v.VY = wire.GetFloat64(b, 32)
	v.VZ = wire.GetFloat64(b, 40)
	// End of the generated part.
}

// Player is a player's place and stats.
type Player struct {
	X, Y  float64 // offsets 0, 8
	Stats Stats   // offset 16
}

func (v *Player) encode(b []byte) {
	// Generated from game.toml: writing of player.
	wire.PutFloat64(b, 0, v.X)
	wire.PutFloat64(b, 8, v.Y)
	v.Stats.Encode(b[16:])
	// End of the generated part.
}

func (v *Player) decode(b []byte) {
	// Generated from game.toml: reading of player.
	v.X = wire.GetFloat64(b, 0)
	v.Y = wire.GetFloat64(b, 8)
	v.Stats.Decode(b[16:PlayerSize])
	// End of the generated part.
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

// Encode writes v at the start of b and returns its length.
func (v *Action) Encode(b []byte) int {
	putInt(b[4:], 0)
	// Generated from game.toml: writing of state reply.
	wire.Put32(b, 0, uint32(v.Verb))
	wire.PutFloat64(b, 8, v.X)
	wire.PutFloat64(b, 16, v.Y)
	wire.PutFloat64(b, 24, v.Z)
	// End of the generated part.
	return ActionSize
}

// Decode reads a reply, and reports whether its length was right.
func (v *Action) Decode(b []byte) bool {
	if len(b) != ActionSize {
		return false
	}
	// Generated from game.toml: reading of state reply.
	v.Verb = Verb(wire.Get32(b, 0))
	v.X = wire.GetFloat64(b, 8)
	v.Y = wire.GetFloat64(b, 16)
	v.Z = wire.GetFloat64(b, 24)
	// End of the generated part.
	return true
}

func putInt(b []byte, v int32) { wire.Put32(b, 0, uint32(v)) }
func getInt(b []byte) int32    { return int32(wire.Get32(b, 0)) }
