package waterballoon

import (
	"math"

	"ludus/host/internal/game/dice"
)

func square(x float64) float64 { return float64(x * x) }

// fits reports whether a vector is within a limit. One with a NaN or an infinity is not.
func fits(squaredLength, limit float64) bool {
	return squaredLength <= square(limit)+lengthTolerance
}

// drawWeighted returns an index with odds in proportion to its weight, or at
// even odds if all weights are 0.
func drawWeighted(stream *dice.Stream, weights []float64) int {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	if total == 0 {
		return stream.IntN(len(weights))
	}
	mark, drawn := float64(stream.Float64()*total), 0
	for i, weight := range weights {
		if weight > 0 && mark >= 0 {
			drawn = i
		}
		mark -= weight
	}
	return drawn
}

// pointOnCircle returns the cosine and sine of 2πk/n. It sums their series,
// because the last bits of math.Sincos differ between processors.
func pointOnCircle(k, n int) (x, y float64) {
	quarters, rest := 4*k/n, 4*k%n
	angle := math.Pi / 2 * float64(rest) / float64(n)
	x, y = 1, 1
	for term := 24.0; term > 0; term -= 2 {
		x = 1 - x*square(angle)/((term-1)*term)
		y = 1 - y*square(angle)/(term*(term+1))
	}
	y = float64(y * angle)
	for range quarters {
		x, y = 0-y, x // not -y, which would make -0
	}
	return x, y
}

// round returns the nearest multiple of 1/scale, and never -0.
func round(value, scale float64) float64 {
	if rounded := math.Round(value*scale) / scale; rounded != 0 {
		return rounded
	}
	return 0
}
