// Package weakestlink is the game Weakest Link: nine players vote each other
// out, and the last two face off for the pot.
package weakestlink

import (
	"embed"
	"fmt"

	abi "ludus/abi/weakestlink"
	"ludus/host/internal/game"
)

//go:embed viewer*.js viewer.css
var viewer embed.FS

// Game is version 1 of Weakest Link.
type Game struct{}

// Info implements game.Game.
func (Game) Info() game.Info {
	return game.Info{
		Name:          "weakest-link",
		Title:         "Weakest Link",
		Version:       1,
		Export:        abi.Export,
		BufferSize:    256,
		MatchesPerBot: 10_000,
		Summary: []string{
			"Nine players have smartness 1 to 9. In each turn the smartness of all who are left is added to the pot, " +
				"and they vote in secret. Whoever draws the most votes is out. Among players who tie, the least smart " +
				"is out, or the smartest if the contest sets the rule remove-smarter.",
			"When two are left, one of them wins the whole pot, with odds in proportion to smartness. " +
				"Bots are ranked by the money they win in an average match.",
		},
		Viewer: viewer,
	}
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
	Tie string `toml:"tie" json:"tie"`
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

// NewTable implements game.Rules.
func (r *Rules) NewTable(int) game.Table {
	if r.Tie == RemoveSmarter {
		return &table{tie: abi.RemoveSmarter}
	}
	return &table{tie: abi.KeepSmarter}
}
