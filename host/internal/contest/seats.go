package contest

import (
	"cmp"
	"fmt"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
)

// In a game with sides, all that is counted here is sides: see game.Rules.

// Seats returns the size of each match.
func (g *Division) Seats() int { return g.SeatsFor(len(g.Bots)) }

// SeatsFor returns the size of each match if the contest had so many bots.
func (g *Division) SeatsFor(bots int) int { return cmp.Or(g.ChosenSeats, g.Rules.Seats(bots)) }

// PlayoffSeats is SeatsFor for a series, which seats no bot twice if the game allows that.
func (g *Division) PlayoffSeats(bots int) int {
	if bots < g.ChosenSeats && g.Takes(bots) {
		return bots
	}
	return g.SeatsFor(bots)
}

// Takes reports whether the game has matches of a size.
func (g *Division) Takes(seats int) bool {
	return seats > 0 && g.Rules.Seats(seats) == seats || seats == 1 && g.Info().MinSeats == 1
}

// SetSeats chooses the size of each match, in seats as the manifest counts them. The error is a *game.RuleError.
func (g *Division) SetSeats(seats int) error {
	least, most := g.Rules.Seats(2), g.Rules.Seats(MaxBots)
	if info := g.Info(); info.Sides != nil || info.MinSeats == 1 {
		least, most = info.MinSeats, info.MaxSeats
	}
	switch {
	case least == most && seats == least:
		return nil
	case least == most:
		return &game.RuleError{Key: "seats", Problem: fmt.Sprintf("cannot be %d, since a match of %s always has %d", seats, g.Name(), least)}
	case !g.Takes(seats):
		return &game.RuleError{Key: "seats", Problem: fmt.Sprintf("must be from %d to %d in %s, not %d", least, most, g.Name(), seats)}
	case g.Format == results.FirstFormat:
		return &game.RuleError{Key: "seats", Problem: "needs price table 2 or later"}
	}
	g.ChosenSeats = seats
	return nil
}

// IsSolo reports whether bots play alone, and never meet.
func (g *Division) IsSolo() bool { return g.SeatsFor(MaxBots) == 1 }

// FewestBots returns how many it takes to hold the contest.
func (g *Division) FewestBots() int { return min(2, g.SeatsFor(MaxBots)) }

// SharesDice reports whether all matches of a block get the same dice.
func (g *Division) SharesDice() bool { return g.Info().SharedDice || g.IsSolo() }
