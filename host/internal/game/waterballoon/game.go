// Package waterballoon is the game Water Balloon Wars: players on an endless
// plane hit a falling balloon, and try to be elsewhere when it bursts.
//
// Every product that meets an addition is wrapped in float64(), which forbids
// Go to fuse the two, so that all processors round alike.
package waterballoon

import (
	"embed"

	abi "ludus/abi/waterballoon"
	"ludus/host/internal/game"
)

//go:embed game.toml rules.md viewer*.js viewer.css
var folder embed.FS

// V1 is version 1 of Water Balloon Wars.
var V1 = game.NewBuiltIn(folder, game.Info{Decision: decision, Pages: game.Pages{Formats: map[string]game.Format{"log.out": writeLog}}}, func() game.Rules { return new(Rules) })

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

// Rules are the game's settings.
type Rules struct {
	Players int `json:"players"` // the most that share a match
	Steps   int `json:"steps"`
}

// Validate implements game.Rules.
func (r *Rules) Validate() error { return game.CheckRules(V1.Info().Manifest, r) }

// Seats implements game.Rules.
func (r *Rules) Seats(bots int) int { return max(V1.Info().MinSeats, min(bots, r.Players)) }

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
