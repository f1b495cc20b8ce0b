// Package stats says how far a contest's scores can be trusted.
//
// Its figures are stored in results, so they must be the same on every machine:
// each product is converted before it is added, which keeps the two from fusing.
package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// risk is the chance that an interval, or a range of ranks, misses the truth.
const risk = 0.05

// Running gathers independent values. The zero value is empty.
type Running struct {
	count int
	mean  float64
	// squares is the sum of the squared deviations from the mean.
	squares float64
}

// Add takes one more value, by Welford's method.
func (r *Running) Add(value float64) {
	r.count++
	count, deviation := float64(r.count), value-r.mean
	r.mean += deviation / count
	r.squares += float64(deviation * deviation * ((count - 1) / count))
}

// Count returns how many values there have been.
func (r Running) Count() int { return r.count }

// Margin returns half the width of Student's 95% interval of the mean. There is none with fewer than two values.
func (r Running) Margin() (margin float64, ok bool) {
	if r.count < 2 {
		return 0, false
	}
	return float64(Bound(r.count, 1) * standardError(r.squares, r.count)), true
}

// StratifiedMargin is Margin for the mean of groups of equal size, of at least two values each, which differ by design. Only the spread within them counts.
func StratifiedMargin(groups []Running) float64 {
	var count int
	var squares float64
	for _, group := range groups {
		count, squares = count+group.count, squares+group.squares
	}
	freedom := count - len(groups)
	return Bound(freedom+1, 1) * math.Sqrt(squares/float64(freedom)/float64(count))
}

func standardError(squares float64, count int) float64 {
	return math.Sqrt(squares / float64(count-1) / float64(count))
}

// bounds remembers what Bound returned. Each takes long to find, and live standings ask for the same ones again and again.
var bounds sync.Map

// Bound returns how many standard errors chance explains in a mean of so many values,
// if the 5% risk is shared out among some comparisons (Bonferroni).
func Bound(values, comparisons int) float64 {
	key := [2]int{values, comparisons}
	bound, known := bounds.Load(key)
	if !known {
		bound = CriticalValue(risk/float64(comparisons), values)
		bounds.Store(key, bound)
	}
	return bound.(float64)
}

// CriticalValue returns the two-sided bound of Student's t for a mean of blocks.
// It is rounded, because the quantile's last bits depend on the processor.
func CriticalValue(risk float64, blocks int) float64 {
	const steadyFreedom = 100_000 // beyond this the rounded value all but stops moving
	t := distuv.StudentsT{Sigma: 1, Nu: float64(min(blocks-1, steadyFreedom))}
	return math.Round(t.Quantile(1-float64(risk/2))*1000) / 1000
}
