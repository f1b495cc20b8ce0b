package contest

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"ludus/host/internal/contest/playoff"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/game"
)

// MaxSwissMatches bounds a bot's matches in Swiss rounds, which the results list one by one.
const MaxSwissMatches = 200

// Tournament is how a game's bots meet.
type Tournament struct {
	// Pairing is that of the main stage. If it is empty, a game of two seats has a round robin, and others are shuffled.
	Pairing results.Pairing   `json:"pairing,omitempty"`
	Playoff *playoff.Settings `json:"playoff,omitempty"`
}

// CheckTournament returns a *game.RuleError unless the game can be played so with any field of up to so many bots.
func (g *Division) CheckTournament(bots int) error {
	choices := []string{string(results.RoundRobin), string(results.Swiss), string(results.Shuffled)}
	seats, paired := g.SeatsFor(bots), g.Pairing == results.RoundRobin || g.Pairing == results.Swiss
	switch {
	case g.Pairing != "" && !slices.Contains(choices, string(g.Pairing)):
		return game.CheckChoice("pairing", string(g.Pairing), choices...)
	case g.Format == results.FirstFormat && (paired || g.Playoff != nil):
		return &game.RuleError{Key: map[bool]string{true: "pairing", false: "playoff"}[paired], Problem: "needs price table 2 or later"}
	case paired && seats != 2:
		return &game.RuleError{Key: "pairing", Problem: fmt.Sprintf("%q is for games of two seats, and %s has up to %d; leave it out to have the bots shuffled", g.Pairing, g.Name(), seats)}
	case g.Pairing == results.Swiss && g.MatchesPerBot > MaxSwissMatches:
		return &game.RuleError{Key: "matches_per_bot", Problem: fmt.Sprintf(`must be at most %d for "swiss", not %d; with so many, use "round-robin"`, MaxSwissMatches, g.MatchesPerBot)}
	case g.Playoff != nil && g.IsSolo():
		return &game.RuleError{Key: "playoff", Problem: "is for bots that meet, and in this game each plays alone"}
	case g.Playoff != nil:
		return g.Playoff.Check(g.PlayoffSeats)
	}
	return nil
}

// MainPairing returns the pairing of the main stage, with the default filled in.
func (g *Division) MainPairing() results.Pairing {
	if g.Format != results.FirstFormat && g.Seats() == 2 {
		return cmp.Or(g.Pairing, results.RoundRobin)
	}
	return results.Shuffled
}

// Plan returns the game's schedule under a seed. That of Swiss rounds and a play-off is known only [Division.After] their results.
func (g *Division) Plan(seed string) schedule.Schedule {
	info, bots := g.Info(), len(g.Bots)
	var main schedule.Schedule = schedule.Shuffled{Seed: seed, Game: info.Name, Bots: bots, Seats: g.Seats(), SharedDice: g.SharesDice()}
	if g.MainPairing() == results.RoundRobin && bots > 1 {
		main = schedule.RoundRobin{Seed: seed, Game: info.Name, Bots: bots, Cases: len(g.Cases), SharedDice: g.SharesDice()}
	}
	if g.paired == nil {
		return main
	}
	return schedule.Continued{Schedule: main, From: g.firstPaired, Fixtures: g.paired, Seed: seed, Game: info.Name, SharedDice: g.SharesDice()}
}

// Blocks returns the number of the main stage's blocks, or of its Swiss rounds.
func (g *Division) Blocks() int {
	const fewestByDefault = 10 // intervals need some
	shape := g.Plan("").Shape()
	inBlocks := func(matches int) int { return (matches + shape.SeatsEach() - 1) / shape.SeatsEach() }
	blocks := inBlocks(g.MatchesPerBot)
	if g.MatchesPerBot == 0 && g.MainPairing() == results.Swiss {
		blocks = max(fewestByDefault, 2*bits.Len(uint(max(1, shape.Bots)-1))) // twice the rounds of a knock-out
	} else if g.MatchesPerBot == 0 && g.IsSolo() && len(g.Cases) > 1 {
		blocks = g.Info().MatchesPerBot // its intervals come from its cases
	} else if g.MatchesPerBot == 0 {
		blocks = max(fewestByDefault, inBlocks(g.Info().MatchesPerBot))
	}
	if g.MainPairing() == results.Swiss {
		return max(2, blocks) // so that a bot with a bye plays too
	}
	cases, cycle := max(1, len(g.Cases)), shape.Cycle
	if passes := roundUp(blocks, cases); cycle == 0 || passes < cycle {
		return passes
	}
	// Whole cycles come first: they give all bots the same opponents, and a block gives all the same case anyway.
	blocks = roundUp(max(blocks, cases), cycle)
	if both := schedule.CommonMultiple(cycle, cases); both <= 2*blocks {
		return roundUp(blocks, both)
	}
	return blocks
}

func roundUp(count, unit int) int { return (count + unit - 1) / unit * unit }

// Matches returns the number of the main stage's matches.
func (g *Division) Matches() int {
	if g.MainPairing() == results.Swiss {
		return g.Blocks() * (len(g.Bots) &^ 1)
	}
	return g.Blocks() * g.Plan("").Shape().Matches
}

// SeatsEach returns how many seats each bot holds in the main stage, unless it has a bye.
func (g *Division) SeatsEach() int { return g.Blocks() * g.Plan("").Shape().SeatsEach() }

// Planned returns how many matches, from 0 on, have a known lineup.
func (g *Division) Planned() int {
	if g.MainPairing() == results.Swiss {
		return len(g.paired)
	}
	return g.Matches() + len(g.paired)
}

// CheckPlanned says so if no lineup is known yet.
func (g *Division) CheckPlanned() error {
	if g.Planned() == 0 {
		return fmt.Errorf("%s has Swiss rounds, whose matches follow from the results; play them with 'ludus run --out DIR', and give that folder", g.Name())
	}
	return nil
}

// After returns a settled game with the lineups that its results list, so that all its matches can be played again.
func (g *Division) After(result *results.Division) (*Division, error) {
	after := *g
	after.paired = nil
	matches := slices.SortedFunc(result.Paired(), func(a, b results.Match) int { return cmp.Compare(a.Number, b.Number) })
	after.firstPaired = after.Planned()
	for i, m := range matches {
		fixture, ok := g.FixtureOf(m)
		if !ok || m.Number != after.firstPaired+i {
			return nil, fmt.Errorf("match %d does not belong to this contest of %s", m.Number, g.Name())
		}
		after.paired = append(after.paired, fixture)
	}
	return &after, nil
}

// Paired returns one of the matches that [Division.After] added. A stored contest has none of those.
func (g *Division) Paired(number int) (_ schedule.Fixture, ok bool) {
	if i := number - g.firstPaired; 0 <= i && i < len(g.paired) {
		return g.paired[i], true
	}
	return schedule.Fixture{}, false
}

// FixtureOf finds a match's bots among a settled game's.
func (g *Division) FixtureOf(m results.Match) (_ schedule.Fixture, ok bool) {
	seats := len(m.Bots)
	fixture := schedule.Fixture{Dice: m.Dice * seats} // so that no two numbers fall in one block, whose dice may be shared
	for _, name := range m.Bots {
		bot, found := slices.BinarySearchFunc(g.Bots, name, func(bot Bot, name string) int { return cmp.Compare(bot.Name, name) })
		if !found {
			return fixture, false
		}
		fixture.Lineup = append(fixture.Lineup, bot)
	}
	return fixture, g.Takes(seats) && len(m.Scores) == seats
}
