package compare

import (
	"fmt"
	"math"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play/match"
)

// tally adds up pairs, which must come in order.
type tally struct {
	division *contest.Division
	margin   float64 // 0 leaves it to the scores
	result   Result

	sides       [2]match.Outcome
	differences stats.Sequence
	// early has the scores of the first blocks, which settle the default margin.
	early           stats.Sequence
	lowest, highest float64 // of all scores
}

func newTally(d *contest.Division, margin float64, heading Result) *tally {
	return &tally{division: d, margin: margin, result: heading, lowest: math.Inf(1), highest: math.Inf(-1)}
}

// add takes one more block, and returns the result so far.
func (t *tally) add(p *pair) *Result {
	r, seats := &t.result, t.division.Seats()
	r.Blocks++
	r.Matches += seats
	for _, score := range p.scores {
		t.lowest, t.highest = min(t.lowest, score), max(t.highest, score)
	}
	if r.Blocks <= stats.FewestLooks {
		t.setMargin(p.scores)
	}
	for i, side := range []*Side{&r.Old, &r.New} {
		t.sides[i].Add(p.sides[i])
		t.describe(side, t.sides[i])
	}

	t.differences.Add((p.sides[1].Score - p.sides[0].Score) / float64(seats))
	// The two may differ so rarely that it has not shown yet: allow for one
	// match that goes from the worst score to the best.
	t.differences.Beware((t.highest - t.lowest) / float64(seats))
	r.Difference, r.Verdict = t.differences.Mean(), t.differences.Verdict(r.Margin)
	if interval, ok := t.differences.Interval(); ok {
		r.CI95 = &interval
	}
	return new(*r)
}

// setMargin by default takes half the width of the 95% interval that the
// division's own matches would give a typical bot, to two digits.
func (t *tally) setMargin(scores []float64) {
	if t.result.Margin = t.margin; t.margin > 0 {
		return
	}
	for _, score := range scores {
		t.early.Add(score)
	}
	const normal95 = 1.96
	exact := normal95 * t.early.Spread() / math.Sqrt(float64(t.division.Blocks()*t.division.Seats()))
	t.result.Margin, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", exact), 64) // a number was printed
}

func (t *tally) describe(side *Side, total match.Outcome) {
	side.Mean, side.Faults = total.Score/float64(t.result.Matches), total.Faults
	side.Fuel = results.Fuel{Mean: float64(total.Fuel) / float64(max(total.Moves, 1)), Max: total.MaxFuel}
	side.Disqualified = t.division.Limits.Disqualifies(total.Faults, t.result.Matches)
}
