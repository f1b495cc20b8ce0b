package company

import (
	"slices"

	"ludus/host/internal/play"
)

// Tallies has a tally for each game that it has been shown blocks of.
type Tallies map[*play.Game]*Tally

// Of returns a game's tally.
func (all Tallies) Of(g *play.Game) *Tally {
	if all[g] == nil {
		names := make([]string, len(g.Bots))
		for i, bot := range g.Bots {
			names[i] = bot.Name
		}
		all[g] = NewTally(g.Name(), names, g.Schedule.Seats)
		all[g].expect(Blocks(g))
	}
	return all[g]
}

// Observe takes a game's next block, as play.Options has it. The schedule says who sat where, and
// a block has each bot's score in each seat. So workers and checkpoints need to carry nothing more.
func (all Tallies) Observe(g *play.Game, block *play.Block) {
	tally := all.Of(g)
	if !tally.Wants() {
		return
	}
	scores := make([]float64, g.Schedule.Seats)
	for number, lineup := range g.Schedule.NewSeating().Matches(block.Number) {
		if slices.ContainsFunc(block.Failed, func(f play.FailedMatch) bool { return f.Match == number }) {
			continue
		}
		for seat, bot := range lineup {
			scores[seat] = block.Bots[bot].Scores[seat]
		}
		tally.Add(block.Number, lineup, scores)
	}
}

// Blocks returns how many of a game's blocks its tally wants, if no match fails.
func Blocks(g *play.Game) int {
	bots, seats := len(g.Bots), g.Schedule.Seats
	if bots <= seats {
		return 0
	}
	return min(g.Blocks(), (MaxSeats+bots*seats-1)/(bots*seats))
}
