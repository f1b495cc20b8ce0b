// Package waterballoon is the game Water Balloon Wars: players on an endless
// plane hit a falling balloon, and try to be elsewhere when it bursts.
//
// Every product that meets an addition is wrapped in float64(), which forbids
// Go to fuse the two, so that all processors round alike.
package waterballoon

import (
	"cmp"
	"embed"

	abi "ludus/abi/waterballoon"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
)

//go:embed viewer*.js viewer.css
var viewer embed.FS

//go:embed game.toml
var manifestFile []byte

var declared = manifest.MustParse(manifestFile)

var houseBots = game.BuiltInBots("water-balloon")

// Game is version 1 of Water Balloon Wars.
type Game struct{}

// Info implements game.Game.
func (Game) Info() game.Info {
	info := game.InfoOf(declared)
	info.HouseBots, info.Viewer = houseBots, viewer
	info.Decision = decision
	info.Formats = map[string]game.Format{"log.out": writeLog}
	info.Summary = []string{
		"Each bot splits 10 points among speed, strength and luck, and starts on a circle under a falling balloon. " +
			"In each step it waits, moves, or hits the balloon if that is at most 10 high and 4 away.",
		"When the balloon reaches the ground it bursts. One player, most likely a near and unlucky one, " +
			"loses 4 points, and whoever hit a balloon last gains 3. A new balloon then falls on the same spot. " +
			"Bots are ranked by their mean score.",
	}
	return info
}

// decision zeroes an action's padding and the axes that its verb does not use.
func decision(reply []byte) []byte {
	var action abi.Action
	if !action.Decode(reply) {
		return reply
	}
	switch action.Verb {
	case abi.Wait:
		action = abi.Action{}
	case abi.Move:
		action.Z = 0
	}
	action.X, action.Y, action.Z = action.X+0, action.Y+0, action.Z+0 // -0 becomes 0
	decided := make([]byte, abi.ActionSize)
	action.Encode(decided)
	return decided
}

// DefaultRules implements game.Game.
func (Game) DefaultRules() game.Rules { return &Rules{Players: abi.MaxPlayers, Steps: 1000} }

const (
	minPlayers = 2
	maxSteps   = 100_000
)

// Rules are the game's settings.
type Rules struct {
	Players int `json:"players"` // the most that share a match
	Steps   int `json:"steps"`
}

// Validate implements game.Rules.
func (r *Rules) Validate() error {
	return cmp.Or(
		game.CheckRange("players", r.Players, minPlayers, abi.MaxPlayers),
		game.CheckRange("steps", r.Steps, 1, maxSteps),
	)
}

// Seats implements game.Rules.
func (r *Rules) Seats(bots int) int { return max(minPlayers, min(bots, r.Players)) }

// ScoreRange implements game.Rules.
func (r *Rules) ScoreRange() (least, most float64) {
	const shortestFlight = 5 // steps: four to fall within reach with every gust downwards, and one to be hit down
	bursts := float64(r.Steps / shortestFlight)
	return -soakingCost * bursts, hitterReward * bursts
}

// MostMoves returns the most moves that a seat makes in a match, for forecasts. The first asks for its stats.
func (r *Rules) MostMoves() int { return 1 + r.Steps }

// NewReferee implements game.Rules.
func (r *Rules) NewReferee(seats int) game.Referee { return newReferee(seats, r.Steps) }
