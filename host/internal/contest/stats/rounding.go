package stats

import (
	"cmp"
	"math"
)

// Varies reports whether a margin is more than the rounding in sums of such scores.
func Varies(margin, a, b float64) bool { return margin > 1e-12*max(math.Abs(a), math.Abs(b)) }

// CompareSums takes two sums as equal if only the order of their terms can have set them apart.
func CompareSums(a, b float64) int {
	if !Varies(math.Abs(a-b), a, b) {
		return 0
	}
	return cmp.Compare(a, b)
}
