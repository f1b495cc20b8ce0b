// Package weakestlink is the game Weakest Link: nine players vote each other
// out, and the last two face off for the pot.
package weakestlink

import (
	"embed"

	abi "ludus/abi/weakestlink"
	"ludus/host/internal/game"
)

//go:embed game.toml rules.md viewer*.js viewer.css
var folder embed.FS

// V1 is version 1 of Weakest Link.
var V1 = game.NewBuiltIn(folder, game.Info{}, func() game.Rules { return new(Rules) })

// The values of Rules.Tie.
const (
	KeepSmarter   = "keep-smarter"
	RemoveSmarter = "remove-smarter"
)

// Rules are the game's settings.
type Rules struct {
	Tie string `json:"tie"`
}

// Validate implements game.Rules.
func (r *Rules) Validate() error { return game.CheckRules(V1.Info().Manifest, r) }

// Seats implements game.Rules.
func (*Rules) Seats(int) int { return abi.Players }

// ScoreRange implements game.Rules. The pot is largest if the least smart player goes in every turn.
func (*Rules) ScoreRange() (least, most float64) { return 0, 45 + 44 + 42 + 39 + 35 + 30 + 24 }

// MostMoves returns the most moves that a seat makes in a match, for forecasts.
func (*Rules) MostMoves() int { return abi.Turns }

// NewReferee implements game.Rules.
func (r *Rules) NewReferee(int) game.Referee {
	if r.Tie == RemoveSmarter {
		return &referee{tie: abi.RemoveSmarter}
	}
	return &referee{tie: abi.KeepSmarter}
}
