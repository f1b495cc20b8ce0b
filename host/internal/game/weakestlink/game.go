// Package weakestlink is the game Weakest Link: nine players vote each other
// out, and the last two face off for the pot.
package weakestlink

import (
	"embed"
	"fmt"

	abi "ludus/abi/weakestlink"
	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
)

//go:embed viewer*.js viewer.css
var viewer embed.FS

//go:embed game.toml
var manifestFile []byte

var declared = manifest.MustParse(manifestFile)

var houseBots = game.BuiltInBots("weakest-link")

// Game is version 1 of Weakest Link.
type Game struct{}

// Info implements game.Game.
func (Game) Info() game.Info {
	info := game.InfoOf(declared)
	info.HouseBots, info.Viewer = houseBots, viewer
	info.Summary = []string{
		"Nine players have smartness 1 to 9. In each turn the smartness of all who are left is added to the pot, " +
			"and they vote in secret. Whoever draws the most votes is out. Among players who tie, the least smart " +
			"is out, or the smartest if the contest sets the rule remove-smarter.",
		"When two are left, one of them wins the whole pot, with odds in proportion to smartness. " +
			"Bots are ranked by the money they win in an average match.",
	}
	return info
}

// DefaultRules implements game.Game.
func (Game) DefaultRules() game.Rules { return &Rules{Tie: KeepSmarter} }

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
func (r *Rules) Validate() error {
	if r.Tie == KeepSmarter || r.Tie == RemoveSmarter {
		return nil
	}
	return &game.RuleError{
		Key:     "tie",
		Problem: fmt.Sprintf("must be %q or %q, not %q", KeepSmarter, RemoveSmarter, r.Tie),
		Value:   r.Tie,
		Choices: []string{KeepSmarter, RemoveSmarter},
	}
}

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
