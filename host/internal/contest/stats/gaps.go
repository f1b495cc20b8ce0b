package stats

import "math"

// Gaps follows the difference between each two bots' scores over independent blocks. What one
// bot wins another loses, so a gap's spread does not follow from the two bots' own.
type Gaps struct {
	blocks     int
	means      []float64 // by bot
	squares    []float64 // by pair: the sum of the gap's squared deviations
	deviations []float64 // scratch for Add
}

// NewGaps returns the gaps among a number of bots. Its size does not depend on the number of blocks.
func NewGaps(bots int) *Gaps {
	return &Gaps{means: make([]float64, bots), squares: make([]float64, bots*(bots-1)/2), deviations: make([]float64, bots)}
}

// Add takes each bot's score in one more block, by Welford's method.
func (g *Gaps) Add(scores []float64) {
	g.blocks++
	count := float64(g.blocks)
	weight, squares := (count-1)/count, g.squares
	for bot, score := range scores {
		deviation := score - g.means[bot]
		g.deviations[bot] = deviation
		g.means[bot] += deviation / count
		for other, theirs := range g.deviations[:bot] {
			gap := deviation - theirs
			squares[other] += float64(gap * gap * weight)
		}
		squares = squares[bot:]
	}
}

// Between returns the size of the gap between two different bots, and how much of it
// chance explains if each bot is compared with so many others. That is infinite after one block.
func (g *Gaps) Between(a, b, comparisons int) (gap, margin float64) {
	later, earlier := max(a, b), min(a, b)
	if gap = math.Abs(g.means[a] - g.means[b]); g.blocks < 2 {
		return gap, math.Inf(1)
	}
	return gap, Bound(g.blocks, comparisons) * standardError(g.squares[later*(later-1)/2+earlier], g.blocks)
}
