package rank

import (
	"cmp"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// tieBreak orders bots whose means are equal.
type tieBreak struct {
	group  []int     // by bot: the first place that has its mean, from 1, or 0 if it is not ranked
	lead   []int64   // its wins less its losses within that group
	beaten []float64 // its points against each opponent, times that opponent's mean: Sonneborn and Berger's score
}

// newTieBreak takes the ranked bots from the highest mean down. Without a cross table, equal means stay equal.
func newTieBreak(rows []results.Standing, ranked []int, cross *CrossTable) tieBreak {
	t := tieBreak{make([]int, len(rows)), make([]int64, len(rows)), make([]float64, len(rows))}
	for place, bot := range ranked {
		if t.group[bot] = place + 1; place > 0 {
			if above := ranked[place-1]; rows[above].Mean == rows[bot].Mean || cross != nil && stats.CompareSums(rows[above].Mean, rows[bot].Mean) == 0 {
				t.group[bot] = t.group[above]
			}
		}
	}
	if cross == nil || len(ranked) == 0 {
		return t
	}
	least := slices.MinFunc(rows, func(a, b results.Standing) int { return cmp.Compare(a.Mean, b.Mean) }).Mean
	bothWays(cross.pairs, func(p results.Pair) {
		t.beaten[p.Bot] += float64(points(p) * (rows[p.Opponent].Mean - least)) // so that no win counts against it
		if t.group[p.Bot] == t.group[p.Opponent] {
			t.lead[p.Bot] += p.Wins - p.Losses
		}
	})
	return t
}

// compare is negative if a ranks above b. If a tie-break decided, it names that.
func (t tieBreak) compare(a, b int) (order int, by string) {
	switch {
	case t.group[a] != t.group[b]:
		return t.group[a] - t.group[b], ""
	case t.lead[a] != t.lead[b]:
		return cmp.Compare(t.lead[b], t.lead[a]), results.ByHeadToHead
	case stats.CompareSums(t.beaten[a], t.beaten[b]) != 0:
		return cmp.Compare(t.beaten[b], t.beaten[a]), results.ByOpponents
	}
	return 0, ""
}
