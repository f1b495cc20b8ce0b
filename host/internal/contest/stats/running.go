package stats

import (
	"math"
	"sync"
)

// moments has the mean of some values, and the sum of their squared deviations.
type moments struct {
	count         int
	mean, squares float64
}

// Add takes one more value, by Welford's method.
func (m *moments) Add(value float64) {
	m.count++
	deviation := value - m.mean
	m.mean += deviation / float64(m.count)
	m.squares += float64(deviation * (value - m.mean))
}

// Running gathers one bot's independent scores. The zero value is empty.
type Running struct{ moments }

// Margin returns half the width of the 95% interval of the mean. There is none with fewer than two scores.
func (r Running) Margin() (margin float64, ok bool) {
	if r.count < 2 {
		return 0, false
	}
	count := float64(r.count)
	return float64(boundFor(r.count) * math.Sqrt(r.squares/(count-1)/count)), true
}

// bounds keeps critical values by the count of scores. Each takes long to find, and live standings ask for the same ones again and again.
var bounds sync.Map

func boundFor(scores int) float64 {
	bound, known := bounds.Load(scores)
	if !known {
		bound = CriticalValue(risk, scores)
		bounds.Store(scores, bound)
	}
	return bound.(float64)
}

// Widening is what the margin of a mean of some scores is multiplied by, if its risk is shared out among comparisons (Bonferroni).
func Widening(scores, comparisons int) float64 {
	return CriticalValue(risk/float64(comparisons), scores) / boundFor(scores)
}
