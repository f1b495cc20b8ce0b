package render

import (
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/text"
)

// LargestCrossTable is the most bots that a cross table shows. Those of a larger field are looked up one at a time.
const LargestCrossTable = 50

// Cross is a game's head to head, in the order of its standings.
type Cross struct {
	Bots []string

	pairs  []results.Pair
	places []int32   // by index into the head to head's own bots; -1 for one that the standings lack
	met    [][]int32 // by place: indices into pairs
}

// NewCross returns nil for a game that has no head to head, or in which no two bots met.
func NewCross(g results.Division) *Cross {
	if g.HeadToHead == nil || len(g.HeadToHead.Pairs) == 0 {
		return nil
	}
	c := &Cross{pairs: g.HeadToHead.Pairs, places: slices.Repeat([]int32{-1}, len(g.HeadToHead.Bots)), met: make([][]int32, len(g.Standings))}
	places := map[string]int32{}
	for place, s := range g.Standings {
		c.Bots, places[s.Bot] = append(c.Bots, s.Bot), int32(place)
	}
	for i, bot := range g.HeadToHead.Bots {
		if place, listed := places[bot]; listed {
			c.places[i] = place
		}
	}
	for i, pair := range c.pairs {
		if a, b := c.places[pair.Bot], c.places[pair.Opponent]; a >= 0 && b >= 0 && a != b {
			c.met[a], c.met[b] = append(c.met[a], int32(i)), append(c.met[b], int32(i))
		}
	}
	return c
}

// Row returns one bot's record against each of the first so many, by place. That of a pair that never met has no matches.
func (c *Cross) Row(place, opponents int) []results.Pair {
	row := make([]results.Pair, opponents)
	for _, i := range c.met[place] {
		pair := c.pairs[i]
		if pair.Bot, pair.Opponent = c.places[pair.Bot], c.places[pair.Opponent]; int(pair.Bot) != place {
			pair = pair.Reversed()
		}
		if int(pair.Opponent) < opponents {
			row[pair.Opponent] = pair
		}
	}
	return row
}

// Record writes a pair's wins, draws and losses, with a dash between them.
func Record(p results.Pair, dash string) string {
	return text.Count(p.Wins) + dash + text.Count(p.Draws) + dash + text.Count(p.Losses)
}
