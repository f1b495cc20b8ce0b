// Package gladiators is the game Gladiators: two populations evolve, and a bot
// steers each one's champion across a field of archers' towers.
//
// Every product that meets an addition is wrapped in float64(), which forbids
// Go to fuse the two, so that all processors round alike.
package gladiators

import (
	"cmp"
	"embed"

	abi "ludus/abi/gladiators"
	"ludus/host/internal/game"
)

//go:embed game.toml rules.md viewer*.js viewer.css
var folder embed.FS

// V1 is version 1 of Gladiators.
var V1 = game.NewBuiltIn(folder, game.Info{Decision: decision}, func() game.Rules { return new(Rules) })

const sides = 2

// decision drops the planned route.
func decision(answer []byte) []byte {
	var reply abi.Reply
	if !reply.Decode(answer) {
		return answer
	}
	return answer[:abi.MinReplySize]
}

// Rules are the game's settings. game.toml explains each.
type Rules struct {
	Fatigue       float64 `json:"fatigue"`
	MaxSteps      int     `json:"max_steps"`
	MaxIterations int     `json:"max_iterations"`

	Population int `json:"population"`
	Survivors  int `json:"survivors"`
	Parents    int `json:"parents"`

	MinGene        float64 `json:"min_gene"`
	MaxGene        float64 `json:"max_gene"`
	MutationChance float64 `json:"mutation_chance"`
	MinMutation    float64 `json:"min_mutation"`
	MaxMutation    float64 `json:"max_mutation"`

	ChildAge           int `json:"child_age"`
	PeakAge            int `json:"peak_age"`
	MaxAge             int `json:"max_age"`
	YearsPerGeneration int `json:"years_per_generation"`
}

// Validate implements game.Rules. A manifest cannot say that one setting bounds another.
func (r *Rules) Validate() error {
	return cmp.Or(
		game.CheckRules(V1.Info().Manifest, r),
		game.CheckRange("survivors", r.Survivors, 0, r.Population-1),
		game.CheckRange("parents", r.Parents, 2, r.Population),
		game.CheckRange("max_gene", r.MaxGene, r.MinGene, 1000),
		game.CheckRange("max_mutation", r.MaxMutation, r.MinMutation, 10),
		game.CheckRange("peak_age", r.PeakAge, r.ChildAge, 100),
		game.CheckRange("max_age", r.MaxAge, r.PeakAge, 200),
	)
}

// Seats implements game.Rules.
func (*Rules) Seats(int) int { return sides }

// ScoreRange implements game.Rules.
func (*Rules) ScoreRange() (least, most float64) { return 0, 1 }

// MostMoves returns the most moves that a seat makes in a match, for forecasts.
func (r *Rules) MostMoves() int { return r.MaxIterations * r.MaxSteps }

// NewReferee implements game.Rules.
func (r *Rules) NewReferee(int) game.Referee { return newReferee(*r) }
