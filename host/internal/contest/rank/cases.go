package rank

import (
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

type caseSum struct {
	total       float64
	held, first int
}

// AddCase counts a score for the case of so many turns through the cases, if there are any.
func (r Ranker) AddCase(t *Tally, turn, match int, score float64) {
	if len(r.Cases) == 0 {
		return
	} else if t.cases == nil {
		t.cases = make([]caseSum, len(r.Cases))
	}
	sum := &t.cases[turn%len(r.Cases)]
	if sum.held == 0 {
		sum.first = match
	}
	sum.total, sum.held = sum.total+score, sum.held+1
}

func (r Ranker) caseScores(t *Tally) (scores []results.CaseScore) {
	for i, sum := range t.cases {
		if sum.held > 0 {
			scores = append(scores, results.CaseScore{Case: r.Cases[i].Name, Mean: sum.total / float64(sum.held), Match: sum.first})
		}
	}
	return scores
}

// upwards turns scores round, in place, if lower ones are better.
func (r Ranker) upwards(scores []float64) []float64 {
	for i := 0; r.LowerIsBetter && i < len(scores); i++ {
		scores[i] = 0 - scores[i] // JSON would show the sign of a negated zero
	}
	return scores
}

// Merits turns some bots' scores on one case, in place, into figures of which the higher is better: relative ones, or else their own.
// Only the bots that count can have the best score.
func (r Ranker) Merits(scores []float64, counts func(bot int) bool) []float64 {
	if !r.Relative {
		return r.upwards(scores)
	}
	best, found := 0.0, false
	for bot, score := range scores {
		if counts(bot) && (!found || score < best == r.LowerIsBetter) {
			best, found = score, true
		}
	}
	for bot, score := range scores {
		switch {
		case score == best || found && score < best == r.LowerIsBetter:
			scores[bot] = 1
		case !found:
			scores[bot] = 0
		default:
			scores[bot] = min(score, best) / max(score, best)
		}
	}
	return scores
}

// rankAlone ranks the bots of a game of one seat. With several cases, which each row has all of, those are the sample: another
// playing of one case says little of the next. Otherwise the gaps, if there are any, are from the blocks.
func (r Ranker) rankAlone(rows []results.Standing, gaps *stats.Gaps) []results.Standing {
	rows = slices.Clone(rows)
	if len(r.Cases) > 1 && !slices.ContainsFunc(rows, func(row results.Standing) bool { return len(row.Cases) != len(r.Cases) }) {
		gaps = r.byCase(rows)
	}
	if !r.LowerIsBetter || r.Relative {
		return r.rank(rows, gaps, nil)
	}
	return turned(r.rank(turned(rows), gaps, nil))
}

func turned(rows []results.Standing) []results.Standing {
	for i, row := range rows {
		if rows[i].Mean = 0 - row.Mean; row.CI95 != nil {
			rows[i].CI95 = &[2]float64{0 - row.CI95[1], 0 - row.CI95[0]}
		}
	}
	return rows
}

// byCase gives each row the mean and the interval of its cases, and returns the bots' gaps, case by case.
func (r Ranker) byCase(rows []results.Standing) *stats.Gaps {
	gaps, merits, tallies := stats.NewGaps(len(rows)), make([]float64, len(rows)), make([]*Tally, len(rows))
	for bot := range rows {
		rows[bot].Cases, tallies[bot] = slices.Clone(rows[bot].Cases), NewTally(1)
	}
	for i := range r.Cases {
		for bot, row := range rows {
			merits[bot] = row.Cases[i].Mean
		}
		gaps.Add(r.Merits(merits, func(bot int) bool { return r.ranks(rows[bot]) }))
		for bot, row := range rows {
			score := row.Cases[i].Mean
			if r.Relative {
				score, row.Cases[i].Relative = merits[bot], new(merits[bot])
			}
			tallies[bot].AddScore(0, score)
			tallies[bot].EndBlock()
		}
	}
	if r.Relative {
		r.Least, r.Most = 0, 1
	}
	for bot, figures := range r.Figures(tallies...) {
		if rows[bot].Mean, rows[bot].CI95 = figures.Mean, figures.CI95; r.Relative {
			rows[bot].Total = figures.Total
		}
	}
	return gaps
}
