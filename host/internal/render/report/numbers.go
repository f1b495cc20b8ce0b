package report

import (
	"fmt"
	"math"
	"strings"

	"ludus/host/internal/text"
)

// figure is a number with a true minus sign.
func figure(value float64, decimals int) string {
	return strings.Replace(text.Number(value, decimals), "-", "−", 1)
}

// scale places values along a drawing.
type scale struct{ low, high float64 }

func (s scale) including(value float64) scale { return scale{min(s.low, value), max(s.high, value)} }

// share is 0 at the low end and 1 at the high end.
func (s scale) share(value float64) float64 {
	if s.high == s.low {
		return 0.5
	}
	return (value - s.low) / (s.high - s.low)
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

type tick struct {
	At, Label string
	Zero      bool
}

// ticks returns the round values on a scale: from two to five of them.
func (s scale) ticks() []tick {
	const finest = 1e-6
	if s.high-s.low < finest {
		return nil
	}
	exponent := -7
	var step float64
	for i := 0; step*5 <= s.high-s.low; i++ {
		exponent = i/3 - 7
		step = []float64{1, 2, 5}[i%3] * math.Pow10(exponent)
	}
	var ticks []tick
	for n := math.Ceil(s.low / step); n*step <= s.high && len(ticks) < 5; n++ {
		ticks = append(ticks, tick{percent(s.share(float64(n * step))), figure(n*step, max(0, -exponent)), n == 0})
	}
	return ticks
}
