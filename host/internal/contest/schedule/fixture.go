package schedule

import (
	"slices"

	"ludus/host/internal/game/dice"
)

// Fixture is a match that the seed alone does not give: a lineup, which is an index into a game's bots for each seat, and its dice.
type Fixture struct {
	Lineup []int `json:"lineup"`
	// Dice is the number of the match whose dice it takes, in a shuffled contest of just its own seats.
	Dice int `json:"dice"`
}

// Source returns the source of the fixture's streams.
func (f Fixture) Source(seed, game string, sharedDice bool) dice.Source {
	return Shuffled{Seed: seed, Game: game, Bots: len(f.Lineup), SharedDice: sharedDice}.Dice(f.Dice)
}

// Continued is a schedule whose matches, from one on, followed from results: those of Swiss rounds and of a play-off.
type Continued struct {
	Schedule
	From       int
	Fixtures   []Fixture
	Seed, Game string
	SharedDice bool
}

// Dice implements Schedule.
func (s Continued) Dice(match int) dice.Source {
	if match < s.From {
		return s.Schedule.Dice(match)
	}
	return s.Fixtures[match-s.From].Source(s.Seed, s.Game, s.SharedDice)
}

// NewSeating implements Schedule.
func (s Continued) NewSeating() Seating { return continuedSeating{s, s.Schedule.NewSeating()} }

type continuedSeating struct {
	Continued
	before Seating
}

func (s continuedSeating) Lineup(match int) []int {
	if match < s.From {
		return s.before.Lineup(match)
	}
	return slices.Clone(s.Fixtures[match-s.From].Lineup)
}
