package results

import (
	"iter"
	"slices"
)

// Knockout is the pairing that only a play-off can have.
const Knockout Pairing = "knockout"

// What can decide a series of a knock-out, in the order that they are tried.
const (
	ByBye   = "bye"
	ByWins  = "wins"
	ByScore = "score" // the total of the series
	BySeed  = "seed"
)

// Playoff is what the best bots of the main stage played for the title.
type Playoff struct {
	Format   Pairing `json:"format"` // Knockout or RoundRobin
	Top      int     `json:"top"`    // as it was set; fewer bots may have been ranked
	BestOf   int     `json:"best_of"`
	Champion string  `json:"champion"` // empty if all bots are disqualified
	// Places has every bot of the play-off, the champion first.
	Places []Place `json:"places"`
	// Rounds has just one for a round robin. In a knock-out, the winners of series 2i and 2i + 1 meet in series i of the next.
	Rounds []Round `json:"rounds"`
}

// Place is where a bot finished in a play-off.
type Place struct {
	// Place is from 1. Bots that were knocked out in the same round are placed by their seeds.
	Place int     `json:"place"`
	Bot   string  `json:"bot"`
	Seed  int     `json:"seed"` // from 1
	Mean  float64 `json:"mean"` // over its play-off matches
}

// Round is one round of a play-off.
type Round struct {
	Name   string   `json:"name"` // "Semi-finals"
	Series []Series `json:"series"`
}

// Series is the matches that some bots played against each other.
type Series struct {
	Bots []string `json:"bots"` // the best seed first; just one has a bye
	Wins []int    `json:"wins"` // by bot: the matches in which it alone scored most
	// Winner and DecidedBy are set in a knock-out.
	Winner    string  `json:"winner,omitempty"`
	DecidedBy string  `json:"decided_by,omitempty"`
	Matches   []Match `json:"matches"`
}

// Match is a match whose lineup followed from earlier results, and so cannot be told from the seed alone.
type Match struct {
	Number int       `json:"match"`
	Dice   int       `json:"dice"` // names its dice and its case; without cases, it is the first match that had them
	Bots   []string  `json:"bots"` // by seat
	Scores []float64 `json:"scores"`
}

// Paired yields the matches of Swiss rounds and of the play-off, round by round.
func (g *Division) Paired() iter.Seq[Match] {
	lists := slices.Clone(g.Swiss)
	if g.Playoff != nil {
		for _, round := range g.Playoff.Rounds {
			for _, series := range round.Series {
				lists = append(lists, series.Matches)
			}
		}
	}
	return slices.Values(slices.Concat(lists...))
}

// AllMatches counts the matches of the main stage and of the play-off. They are numbered from 0.
func (g *Division) AllMatches() int {
	count := g.Matches
	for m := range g.Paired() {
		count = max(count, m.Number+1)
	}
	return count
}

// FinalRank returns where a bot finished: its place in the play-off if it reached one, and otherwise its rank, which may be nil.
func (g *Division) FinalRank(row Standing) *int {
	if g.Playoff == nil || row.Rank == nil {
		return row.Rank
	}
	for _, place := range g.Playoff.Places {
		if place.Bot == row.Bot {
			return &place.Place
		}
	}
	return new(max(*row.Rank, len(g.Playoff.Places)+1)) // it may have shared its rank with the last seed
}
