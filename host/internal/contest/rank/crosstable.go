package rank

import (
	"slices"

	"ludus/host/internal/contest/results"
)

// CrossTable counts how each two bots did in the matches that they shared.
type CrossTable struct {
	bots  int
	pairs []results.Pair // in the order of their first matches, each with its lower bot first
	index []int32        // by two bots: where their pair is, counted from 1
	// firstMet has, for each block in which bots met for the first time, how many pairs had met by its end.
	firstMet []int

	blocks int
	begun  bool       // the block under way has a match
	sample [][]seated // the first blocks' matches
	kept   int        // seats in the sample
	open   []seated
}

type seated struct {
	lineup []int
	scores []float64
}

// NewCrossTable returns an empty table.
func NewCrossTable(bots int) *CrossTable {
	return &CrossTable{bots: bots, index: make([]int32, bots*(bots-1)/2)}
}

// Add counts a match.
func (c *CrossTable) Add(lineup []int, scores []float64) {
	for seat, bot := range lineup {
		row, score := c.index[bot*(bot-1)/2:], scores[seat]
		for other, lower := range lineup {
			if lower >= bot {
				continue
			}
			if row[lower] == 0 {
				c.pairs = append(c.pairs, results.Pair{Bot: int32(lower), Opponent: int32(bot)})
				row[lower] = int32(len(c.pairs))
			}
			p := &c.pairs[row[lower]-1]
			p.Total, p.OpponentTotal = p.Total+scores[other], p.OpponentTotal+score
			switch {
			case scores[other] > score:
				p.Wins++
			case scores[other] < score:
				p.Losses++
			default:
				p.Draws++
			}
		}
	}
	if c.begun = true; c.samples() {
		c.open = append(c.open, seated{slices.Clone(lineup), slices.Clone(scores)})
	}
}

// samples reports whether the block under way is kept, to measure how widely results spread. This many give that to within a few percent.
func (c *CrossTable) samples() bool { return c.kept < 1<<15 || len(c.sample) < 3 }

// EndBlock says that later matches are independent of those so far.
func (c *CrossTable) EndBlock() {
	if !c.begun {
		return
	}
	if c.blocks, c.begun = c.blocks+1, false; len(c.open) > 0 {
		c.sample, c.kept, c.open = append(c.sample, c.open), c.kept+len(c.open)*len(c.open[0].lineup), nil
	}
	if known := len(c.firstMet); known == 0 || c.firstMet[known-1] < len(c.pairs) {
		c.firstMet = append(c.firstMet, len(c.pairs))
	}
}

// HeadToHead returns the record of each two bots that have met.
func (c *CrossTable) HeadToHead(names []string) *results.HeadToHead {
	return &results.HeadToHead{Bots: names, Pairs: c.pairs}
}

// points counts a win as 1 and a draw as a half.
func points(p results.Pair) float64 { return float64(float64(2*p.Wins+p.Draws) / 2) }
