// Package stats says how far a contest's scores can be trusted.
//
// Its figures are stored in results, so they must be the same on every machine:
// each product is converted before it is added, which keeps the two from fusing.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// risk is the chance that an interval, or a range of ranks, misses the truth.
const risk = 0.05

// Sample gathers the bots' mean scores over independent blocks. Its size does
// not depend on the number of blocks.
type Sample struct {
	blocks int
	means  []float64
	// squares has each bot's sum of squared deviations, and gapSquares the same
	// for the gap between each pair. What one bot wins another loses, so a
	// gap's spread does not follow from the two bots' own.
	squares    []float64
	gapSquares []float64
	deviations []float64 // scratch for Add
}

// NewSample returns an empty sample for a number of bots.
func NewSample(bots int) *Sample {
	return &Sample{
		means:      make([]float64, bots),
		squares:    make([]float64, bots),
		gapSquares: make([]float64, bots*(bots-1)/2),
		deviations: make([]float64, bots),
	}
}

// Add takes each bot's mean score in one more block, by Welford's method.
func (s *Sample) Add(scores []float64) {
	s.blocks++
	count := float64(s.blocks)
	weight := (count - 1) / count
	gaps := s.gapSquares
	for bot, score := range scores {
		deviation := score - s.means[bot]
		s.deviations[bot] = deviation
		s.means[bot] += deviation / count
		s.squares[bot] += float64(deviation * deviation * weight)
		for other, theirs := range s.deviations[:bot] {
			gap := deviation - theirs
			gaps[other] += float64(gap * gap * weight)
		}
		gaps = gaps[bot:]
	}
}

// Margin returns half the width of the 95% interval of a bot's mean. There is
// none with fewer than two blocks.
func (s *Sample) Margin(bot int) (margin float64, ok bool) {
	if s.blocks < 2 {
		return 0, false
	}
	return float64(CriticalValue(risk, s.blocks) * s.standardError(s.squares[bot])), true
}

func (s *Sample) standardError(squares float64) float64 {
	count := float64(s.blocks)
	return math.Sqrt(squares / (count - 1) / count)
}

// CriticalValue returns the two-sided bound of Student's t for a mean of blocks.
// It is rounded, because the quantile's last bits depend on the processor.
func CriticalValue(risk float64, blocks int) float64 {
	const steadyFreedom = 100_000 // beyond this the rounded value all but stops moving
	t := distuv.StudentsT{Sigma: 1, Nu: float64(min(blocks-1, steadyFreedom))}
	return math.Round(t.Quantile(1-float64(risk/2))*1000) / 1000
}
