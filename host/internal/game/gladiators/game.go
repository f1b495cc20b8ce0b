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
	"ludus/host/internal/game/manifest"
)

//go:embed viewer*.js viewer.css
var viewer embed.FS

//go:embed game.toml
var manifestFile []byte

var declared = manifest.MustParse(manifestFile)

var houseBots = game.BuiltInBots("gladiators")

const sides = 2

// Game is version 1 of Gladiators.
type Game struct{}

// Info implements game.Game.
func (Game) Info() game.Info {
	info := game.InfoOf(declared)
	info.HouseBots, info.Viewer = houseBots, viewer
	info.Decision = decision
	info.Summary = []string{
		"Two populations of gladiators evolve side by side. In each iteration three new archers' towers go up on a " +
			"10 × 10 field, and each side's toughest gladiator sets out from the top left for the bottom right, " +
			"steered by its bot. Every step costs resistance, the more so within range of towers. In every third " +
			"iteration the towers move as well.",
		"If both champions fall, both populations breed and try again. The first side whose champion arrives " +
			"standing scores 1; a tie gives each 0.5. Bots are ranked by their mean score.",
	}
	return info
}

// decision drops the planned route.
func decision(answer []byte) []byte {
	var reply abi.Reply
	if !reply.Decode(answer) {
		return answer
	}
	return answer[:abi.MinReplySize]
}

// DefaultRules implements game.Game.
func (Game) DefaultRules() game.Rules {
	return &Rules{
		Fatigue: 1, MaxSteps: 200, MaxIterations: 100,
		Population: 40, Survivors: 20, Parents: 10,
		MinGene: 1, MaxGene: 4,
		MutationChance: 0.5, MinMutation: 0.7, MaxMutation: 1.8,
		ChildAge: 20, PeakAge: 30, MaxAge: 90, YearsPerGeneration: 5,
	}
}

// Rules are the game's settings. docs/games/gladiators.md explains each.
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

// Validate implements game.Rules.
func (r *Rules) Validate() error {
	return cmp.Or(
		game.CheckRange("fatigue", r.Fatigue, 0, 1000),
		game.CheckRange("max_steps", r.MaxSteps, shortestCrossing, 1000),
		game.CheckRange("max_iterations", r.MaxIterations, 1, 1000),
		game.CheckRange("population", r.Population, 2, 1000),
		game.CheckRange("survivors", r.Survivors, 0, r.Population-1),
		game.CheckRange("parents", r.Parents, 2, r.Population),
		game.CheckRange("min_gene", r.MinGene, 0.01, 1000),
		game.CheckRange("max_gene", r.MaxGene, r.MinGene, 1000),
		game.CheckRange("mutation_chance", r.MutationChance, 0, 1),
		game.CheckRange("min_mutation", r.MinMutation, 0.1, 10),
		game.CheckRange("max_mutation", r.MaxMutation, r.MinMutation, 10),
		game.CheckRange("child_age", r.ChildAge, 1, 100),
		game.CheckRange("peak_age", r.PeakAge, r.ChildAge, 100),
		game.CheckRange("max_age", r.MaxAge, r.PeakAge, 200),
		game.CheckRange("years_per_generation", r.YearsPerGeneration, 1, 100),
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
