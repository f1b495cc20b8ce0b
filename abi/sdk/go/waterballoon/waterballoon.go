// Package waterballoon makes a Go program a Water Balloon Wars bot.
package waterballoon

import (
	"math"
	"unsafe"

	"ludus/abi/sdk/go/internal/ffi"
	layout "ludus/abi/waterballoon"
)

// Numbers from the rules.
const (
	StatPoints    = layout.StatPoints
	ReachHeight   = layout.ReachHeight
	ReachDistance = layout.ReachDistance
)

// The parts of the game's messages.
type (
	Setup   = layout.Setup
	Stats   = layout.Stats
	Balloon = layout.Balloon
	Player  = layout.Player
	Action  = layout.Action
)

// State is what a bot knows when it acts. The next move overwrites it.
type State struct {
	Setup
	Step    int32 // from 0
	Balloon Balloon
	Players []Player // the bot is Players[Self]
}

// Decode reads a saved message, as for a test, and reports whether it was a whole State.
func (s *State) Decode(message []byte) bool {
	var whole layout.State
	if !whole.Decode(message) {
		return false
	}
	*s = State{whole.Setup, whole.Step, whole.Balloon, whole.Players[:whole.PlayerCount]}
	return true
}

// Me returns the bot's own place and stats.
func (s *State) Me() Player { return s.Players[s.Self] }

// DistanceTo returns how far the bot is from a point in the plane.
func (s *State) DistanceTo(x, y float64) float64 {
	me := &s.Players[s.Self]
	return math.Sqrt((x-me.X)*(x-me.X) + (y-me.Y)*(y-me.Y))
}

// InReach reports whether a hit would count now.
func (s *State) InReach() bool {
	return s.Balloon.Height <= ReachHeight && s.DistanceTo(s.Balloon.X, s.Balloon.Y) <= ReachDistance
}

// MoveTowards goes straight to a point, or as far as the bot's speed allows.
func (s *State) MoveTowards(x, y float64) Action {
	me := &s.Players[s.Self]
	share := min(1, me.Stats.Speed/s.DistanceTo(x, y))
	return Move((x-me.X)*share, (y-me.Y)*share)
}

// Wait does nothing for a step.
func Wait() Action { return Action{Verb: layout.Wait} }

// Move goes by (x, y), which may be no longer than the bot's speed.
func Move(x, y float64) Action { return Action{Verb: layout.Move, X: x, Y: y} }

// Hit pushes the balloon along (x, y, z), which may be no longer than the bot's strength.
func Hit(x, y, z float64) Action { return Action{Verb: layout.Hit, X: x, Y: y, Z: z} }

// Bot is a strategy.
type Bot interface {
	// Stats is called once, when a match begins.
	Stats(Setup) Stats
	// Act is called at every step.
	Act(*State) Action
}

// Play sets the strategy. Call it from init.
func Play(bot Bot) { strategy = bot }

var (
	strategy Bot
	current  State
)

// message is the layout of a state, which begins with that of a set-up. Reading
// it in place spares the fuel of decoding every player at every step.
type message struct {
	kind    layout.Kind
	setup   Setup
	step    int32
	_       int32
	balloon Balloon
	players [layout.MaxPlayers]Player
}

var _ = move // the host calls it, which linters cannot see

//go:wasmexport water_balloon_v1
func move(length int32) int32 {
	if strategy == nil {
		panic(ffi.NoStrategy)
	}
	switch received := (*message)(unsafe.Pointer(&ffi.Buffer)); {
	case received.kind == layout.KindState && int(length) >= layout.StateSize(int(received.setup.PlayerCount)):
		current = State{received.setup, received.step, received.balloon, received.players[:received.setup.PlayerCount]}
		action := strategy.Act(&current)
		return int32(action.Encode(ffi.Buffer[:]))
	case received.kind == layout.KindSetup && length >= layout.SetupSize:
		stats := strategy.Stats(received.setup)
		return int32(stats.Encode(ffi.Buffer[:]))
	default:
		return 0
	}
}
