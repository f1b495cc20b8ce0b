package compare

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/play"
)

// tally adds up blocks, whose last two bots are the old and the new one.
type tally struct {
	game   *contest.Game // as a contest with one of the two would be
	margin float64       // 0 leaves it to the scores
	result Result

	sides       [2]play.Totals
	differences stats.Sequence
	// early has the scores of the first blocks, which settle the default margin.
	early stats.Sequence
}

// add takes one more block, and returns the result so far.
func (t *tally) add(block *play.Block) *Result {
	r, seats, played := &t.result, t.game.Seats(), block.Candidates
	r.Blocks++
	r.Matches += seats
	least, most := t.game.Rules.ScoreRange()
	if r.Blocks <= stats.FewestLooks {
		t.setMargin(append(played[0].AllScores, played[1].AllScores...), most-least)
	}
	for i, side := range []*Side{&r.Old, &r.New} {
		total := &t.sides[i]
		total.Add(&played[i].Totals)
		side.Mean, side.Faults, side.Fuel = total.Sum()/float64(r.Matches), total.Faults, total.FuelUsed()
		side.Disqualified = t.game.Limits.Disqualifies(total.Faults, r.Matches)
	}

	t.differences.Add((played[1].Sum() - played[0].Sum()) / float64(seats))
	// The two may differ so rarely that it has not shown yet: allow for one
	// match that goes from the worst score that the game has to the best.
	t.differences.Beware((most - least) / float64(seats))
	r.Difference, r.Verdict = t.differences.Mean(), t.differences.Verdict(r.Margin)
	if interval, ok := t.differences.Interval(); ok {
		r.CI95 = &interval
	}
	return new(*r)
}

// setMargin by default takes half the width of the 95% interval that the game's own matches would
// give a typical bot, to two digits. If all scores so far are equal, it takes what one match could change.
func (t *tally) setMargin(scores []float64, scoreRange float64) {
	if t.result.Margin = t.margin; t.margin > 0 {
		return
	}
	for _, score := range scores {
		t.early.Add(score)
	}
	const normal95 = 1.96
	matches := float64(t.game.Blocks() * t.game.Seats())
	exact := cmp.Or(normal95*t.early.Spread()/math.Sqrt(matches), scoreRange/matches)
	t.result.Margin, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", exact), 64) // a number was printed
}
