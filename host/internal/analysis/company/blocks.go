package company

import (
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
)

// Tallies has a tally for each game that it has been shown blocks of.
type Tallies map[*play.Loaded]*Record

// Of returns a game's tally.
func (all Tallies) Of(g *play.Loaded) *Record {
	if all[g] == nil {
		names := make([]string, len(g.Bots))
		for i, bot := range g.Bots {
			names[i] = bot.Name
		}
		all[g] = NewRecord(g.Name(), names, g.Shape.Seats)
		all[g].expect(Blocks(g))
	}
	return all[g]
}

// Observe takes a game's next block, as play.Options has it.
func (all Tallies) Observe(g *play.Loaded, block *play.Block) {
	if tally := all.Of(g); tally.Wants() {
		for m := range g.NewBlockReader().Matches(block) {
			if !m.Failed {
				tally.Add(block.Number, m.Lineup, m.Scores)
			}
		}
	}
}

// Blocks returns how many of a game's blocks its tally wants, if no match fails.
func Blocks(g *play.Loaded) int {
	if len(g.Bots) <= g.Shape.Seats || g.MainPairing() == results.Swiss { // where company is no matter of chance
		return 0
	}
	seats := g.Shape.Matches * g.Shape.Seats
	return min(g.Blocks(), (MaxSeats+seats-1)/seats)
}
