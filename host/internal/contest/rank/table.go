package rank

import (
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// Table ranks a contest's bots, which all have the same schedule.
type Table struct {
	Tallies []*Tally // by bot
	Cross   *CrossTable
	// Exact says that other dice change nothing, so that a full round robin leaves no doubt.
	Exact bool

	ranker  Ranker
	pairing results.Pairing
	blocks  int
	means   []float64   // scratch for EndBlock
	gaps    *stats.Gaps // of shuffled bots, which can be compared block by block
	// repeats has, by bot and block of a cycle, its scores in a round robin of several cycles.
	repeats [][]stats.Running
}

// NewTable returns an empty table for so many blocks.
func (r Ranker) NewTable(pairing results.Pairing, blocks int) *Table {
	bots := r.Shape.Bots
	t := &Table{Cross: NewCrossTable(bots), ranker: r, pairing: pairing, means: make([]float64, bots)}
	for range bots {
		t.Tallies = append(t.Tallies, NewTally(r.Shape.Seats))
		if pairing == results.RoundRobin && blocks > r.Shape.Cycle {
			t.repeats = append(t.repeats, make([]stats.Running, r.Shape.Cycle))
		}
	}
	if pairing == results.Shuffled {
		t.gaps = stats.NewGaps(bots)
	}
	return t
}

// Add counts a match. One without scores is left out of the means.
func (t *Table) Add(lineup []int, scores []float64) {
	for seat, bot := range lineup {
		if scores == nil {
			t.Tallies[bot].LeaveOut(seat)
		} else {
			t.Tallies[bot].AddScore(seat, scores[seat])
		}
	}
	if scores != nil {
		t.Cross.Add(lineup, scores)
	}
}

// AddCase counts a numbered match for its case too, given as its dice have it.
func (t *Table) AddCase(turn, match int, lineup []int, scores []float64) {
	for seat, score := range scores {
		t.ranker.AddCase(t.Tallies[lineup[seat]], turn, match, score)
	}
}

// EndBlock ends the block in every tally.
func (t *Table) EndBlock() {
	for bot, tally := range t.Tallies {
		if t.means[bot] = tally.EndBlock(); t.repeats != nil {
			t.repeats[bot][t.blocks%t.ranker.Shape.Cycle].Add(t.means[bot])
		}
	}
	if t.gaps != nil {
		t.gaps.Add(t.ranker.upwards(t.means))
	}
	t.Cross.EndBlock()
	t.blocks++
}

// Adjusted reports whether bots had opponents of unequal strength, which their means then allow for.
func (t *Table) Adjusted() bool {
	return t.pairing == results.Swiss || t.pairing == results.RoundRobin && t.blocks < t.ranker.Shape.Cycle
}

// Standings ranks the bots, which name fills in.
func (t *Table) Standings(name func(bot int, row *results.Standing)) []results.Standing {
	rows := t.ranker.Figures(t.Tallies...)
	for bot := range rows {
		name(bot, &rows[bot])
	}
	switch {
	case t.ranker.Format == results.FirstFormat:
		return t.ranker.rank(rows, t.gaps, nil)
	case t.ranker.Shape.Seats == 1:
		return t.ranker.rankAlone(rows, t.gaps)
	case t.pairing == results.Swiss:
		t.estimateSwiss(rows)
	default:
		t.estimate(rows, 0)
	}
	return t.ranker.rank(rows, t.gaps, t.Cross)
}

// In Swiss rounds a lucky bot meets other lucky ones, so the results say little of how widely the field is spread, and the
// likeliest strengths lie much too far apart. These priors pull them in, as for a spread of about 120, 300 and 1,200 in rating.
const narrowPrior, swissPrior, widePrior = 5, 1, 0.2

// estimateSwiss gives intervals that hold for any of those spreads.
func (t *Table) estimateSwiss(rows []results.Standing) {
	t.estimate(rows, swissPrior)
	widen := func(interval, other *[2]float64) {
		if interval != nil && other != nil {
			*interval = [2]float64{min(interval[0], other[0]), max(interval[1], other[1])}
		}
	}
	for _, prior := range []float64{narrowPrior, widePrior} {
		others := slices.Clone(rows)
		t.estimate(others, prior)
		for bot, other := range others {
			widen(rows[bot].CI95, other.CI95)
			widen(rows[bot].RatingCI95, other.RatingCI95)
		}
	}
}

// estimate rates the bots. Unless their opponents were drawn by chance, it also takes who those were out of their means and intervals.
func (t *Table) estimate(rows []results.Standing, prior float64) {
	fitted := t.Cross.model(prior)
	if fitted.rate(rows, t.Exact); t.pairing == results.Shuffled {
		return
	}
	r, seen := t.ranker, t.ranker.seen(t.Tallies)
	estimates, known := []estimate(nil), false
	if t.repeats == nil && !t.Exact {
		win, explains := t.Cross.worthOfWin()
		if !explains && t.pairing == results.RoundRobin {
			win = 0 // among opponents of every strength, scores say more than wins
		}
		// Swiss rounds do not show by how much a bot would beat a far weaker one.
		estimates, known = fitted.opposition(win).estimates(), explains || t.pairing == results.RoundRobin
	}
	for bot, tally := range t.Tallies {
		row := &rows[bot]
		if t.Adjusted() {
			row.Mean = min(max(float64(float32(estimates[bot].mean)), r.Least), r.Most) // further digits would part bots with equal records
		}
		switch row.CI95 = nil; {
		case t.Exact:
			row.CI95 = &[2]float64{row.Mean, row.Mean}
		case t.repeats != nil:
			row.CI95 = r.around(row.Mean, stats.StratifiedMargin(t.repeats[bot]), row.Matches/2, tally, seen)
		case known && estimates[bot].hasMargin:
			row.CI95 = r.around(row.Mean, estimates[bot].margin, row.Matches/2, tally, seen)
		}
	}
}
