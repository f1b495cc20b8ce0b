// Package rank is the one ranker: matches go in, and means, intervals, ratings and ranks come out.
//
// A Tally adds up one bot's matches, a CrossTable each pair's, and a Ranker makes them into standings. Live
// standings and tries use these, since each of their bots has matches of its own. A contest uses a Table.
//
// Its figures are stored, so each product is converted before it is added, which keeps a processor from fusing the two.
package rank

import (
	"cmp"
	"math"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game"
)

// Ranker is what standings depend on, besides the matches.
type Ranker struct {
	Format      int // of the results
	Limits      results.Limits
	Least, Most float64 // that a seat can score
	Shape       schedule.Shape
	SharedDice  bool // among the matches of a block
	Cases       []game.CaseFile
	// These two are for a game of one seat.
	Relative, LowerIsBetter bool
}

// Figures returns the part of each bot's standing that has no rank in it, and no name.
func (r Ranker) Figures(tallies ...*Tally) []results.Standing {
	rows, seen := make([]results.Standing, len(tallies)), r.seen(tallies)
	for i, t := range tallies {
		seats := slices.Clone(t.ended)
		row := results.Standing{Failed: t.Failed, Faults: t.Faults, FirstFaults: t.FirstFaults, Moves: t.Moves, Fuel: t.FuelUsed()}
		for seat := range seats {
			seats[seat].add(t.open[seat])
			row.SeatMeans = append(row.SeatMeans, seats[seat].total/float64(max(1, seats[seat].held)))
		}
		all := sumOf(seats)
		row.Matches, row.Total, row.Mean = all.held, all.total, all.total/float64(max(1, all.held))
		row.CI95, row.Cases = r.interval(t, all, seen), r.caseScores(t)
		rows[i] = row
	}
	return rows
}

// Rank rates the bots by their cross table, and returns standings from the highest mean down, with disqualified bots last.
// The rows come in order of name, which bots that share a rank keep.
func (r Ranker) Rank(rows []results.Standing, cross *CrossTable) []results.Standing {
	if r.Shape.Seats == 1 {
		return r.rankAlone(rows, nil)
	}
	cross.model(0).rate(rows, false)
	return r.rank(rows, nil, cross)
}

func (r Ranker) ranks(row results.Standing) bool {
	return row.Matches > 0 && !r.Limits.Disqualifies(row.Faults, row.Matches)
}

// rank compares bots block by block if it is given their gaps, and otherwise by their intervals. A cross table settles equal means.
func (r Ranker) rank(rows []results.Standing, gaps *stats.Gaps, cross *CrossTable) (standings []results.Standing) {
	var ranked, disqualified []int
	for bot, row := range rows {
		if !r.ranks(row) {
			disqualified = append(disqualified, bot)
		} else {
			ranked = append(ranked, bot)
		}
	}
	byMean := func(a, b int) int { return cmp.Compare(rows[b].Mean, rows[a].Mean) }
	slices.SortStableFunc(ranked, byMean)
	slices.SortStableFunc(disqualified, byMean)
	ties := newTieBreak(rows, ranked, cross)
	slices.SortStableFunc(ranked, func(a, b int) int {
		order, _ := ties.compare(a, b)
		return order
	})
	for _, bot := range slices.Concat(ranked, disqualified) {
		row := rows[bot]
		row.Rank, row.RankRange, row.CloseToNext, row.TieBreak = nil, nil, false, ""
		standings = append(standings, row)
	}

	apart := r.comparison(rows, gaps, max(1, len(ranked)-1))
	for place := range ranked {
		standings[place].Rank, standings[place].RankRange = new(place+1), &[2]int{1, len(ranked)}
		if place > 0 {
			order, by := ties.compare(ranked[place-1], ranked[place])
			if standings[place-1].TieBreak = by; order == 0 {
				standings[place].Rank = standings[place-1].Rank
			}
		}
		for above := range place {
			if apart(ranked[above], ranked[place]) {
				standings[above].RankRange[1]--
				standings[place].RankRange[0]++
			} else if above == place-1 {
				standings[above].CloseToNext = true
			}
		}
	}
	return standings
}

// comparison returns whether a bot's mean is above another's by more than chance explains.
func (r Ranker) comparison(rows []results.Standing, gaps *stats.Gaps, comparisons int) (apart func(above, below int) bool) {
	down, up := make([]float64, len(rows)), make([]float64, len(rows))
	for bot, row := range rows {
		if down[bot], up[bot] = math.Inf(1), math.Inf(1); row.CI95 != nil {
			blocks := max(2, row.Matches/r.Shape.SeatsEach())
			widening := stats.Bound(blocks, comparisons) / stats.Bound(blocks, 1)
			down[bot], up[bot] = float64((row.Mean-row.CI95[0])*widening), float64((row.CI95[1]-row.Mean)*widening)
		}
	}
	// What one bot wins another may lose, so their errors are taken to be opposed in all the matches that they share.
	shared := min(1, float64(r.Shape.Seats-1)/float64(max(1, r.Shape.Bots-1)))
	return func(above, below int) bool {
		if gaps != nil {
			// A gap that has never varied says nothing of how it might.
			if gap, margin := gaps.Between(above, below, comparisons); r.Format == results.FirstFormat || stats.Varies(margin, rows[above].Mean, rows[below].Mean) {
				return gap > margin
			}
		}
		gap, x, y := rows[above].Mean-rows[below].Mean, down[above], up[below]
		return stats.CompareSums(rows[above].Mean, rows[below].Mean) > 0 && float64(gap*gap) > float64(x*x)+float64(y*y)+float64(2*shared*x*y)
	}
}
