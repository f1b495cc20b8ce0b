package rank

import (
	"math"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stats"
)

// steadyBlocks is how many blocks give a better interval than their matches do one by one.
const steadyBlocks = 5

// MatchByMatch reports whether a tally's interval comes from its matches, and not its blocks. Matches of one block
// share opponents, and may share dice. But where everyone sits in every match they are independent, and give an interval much sooner.
func (r Ranker) MatchByMatch(t *Tally) bool {
	return r.Format != results.FirstFormat && r.Shape.Bots == r.Shape.Seats && !r.SharedDice && t.blocks < steadyBlocks
}

// interval returns where a bot's true mean lies with 95% confidence, or nil after too few matches.
func (r Ranker) interval(t *Tally, all seatSum, seen [2]float64) *[2]float64 {
	sample := t.byBlock
	if r.MatchByMatch(t) {
		sample = t.byMatch
	}
	margin, ok := sample.Margin()
	if !ok || all.held == 0 {
		return nil
	}
	mean := all.total / float64(all.held)
	margin = float64(margin * (float64(all.held+all.leftOut) / float64(all.held))) // the stand-ins added no spread
	if r.Format == results.FirstFormat {
		return &[2]float64{mean - margin, mean + margin}
	}
	if r.SharedDice {
		return r.around(mean, margin, sample.Count(), t, seen)
	}
	return r.around(mean, margin, all.held, t, seen)
}

// around returns the interval that Student's margin gives a mean of so many independent results.
func (r Ranker) around(mean, margin float64, independent int, t *Tally, seen [2]float64) *[2]float64 {
	down, up := wilson(margin, mean-r.Least, r.Most-mean)
	if !stats.Varies(margin, t.lowest, t.highest) || t.lowest == t.highest {
		// Equal blocks, such as three wins, do not show that the next will be the same. They make another
		// outcome rare: at most about 4 in n + 2, or with 97.5% confidence it would have been seen.
		rarity := min(1, 4/float64(independent+2))
		down, up = float64(rarity*(mean-seen[0])), float64(rarity*(seen[1]-mean))
		if t.lowest == t.highest { // an adjusted mean may lie beside the one score that the bot has had
			down, up = max(down, mean-t.lowest), max(up, t.highest-mean)
		}
	}
	return &[2]float64{max(r.Least, mean-max(0, down)), min(r.Most, mean+max(0, up))}
}

// wilson bends Student's margin to the room that a mean has below and above it: a mean near the least score may have missed
// a rare win, and cannot have missed a lower score. It is Wilson's interval for a proportion, at the size of sample that
// has this margin (Kott and Carr, 1997). With ample room it is Student's.
func wilson(margin, below, above float64) (down, up float64) {
	if below <= 0 || above <= 0 {
		return margin, margin
	}
	pull := (margin / below) * (margin / above)
	shift, reach := float64(pull*(above-below)/2), float64(pull*(above+below)/2)
	half := math.Sqrt(float64(margin*margin) + float64(reach*reach))
	return (half - shift) / (1 + float64(pull)), (half + shift) / (1 + float64(pull))
}

// seen returns the lowest and the highest score of any bot's, or the game's own bounds if all scores were the same.
func (r Ranker) seen(tallies []*Tally) [2]float64 {
	lowest, highest := r.Most, r.Least
	for _, t := range tallies {
		if t.byMatch.Count() > 0 {
			lowest, highest = min(lowest, t.lowest), max(highest, t.highest)
		}
	}
	if lowest >= highest {
		return [2]float64{r.Least, r.Most}
	}
	return [2]float64{lowest, highest}
}
