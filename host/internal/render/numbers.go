package render

import (
	"math"
	"slices"
	"strings"

	"ludus/host/internal/text"
)

// Decimals returns how many decimals show a value to so many digits.
func Decimals(value float64, digits int) int {
	const most = 8
	decimals := digits - 1
	for ; value >= 10 && decimals > 0; value /= 10 {
		decimals--
	}
	for ; value > 0 && value < 1 && decimals < most; value *= 10 {
		decimals++
	}
	return decimals
}

// Signed writes a change with its sign, unless it rounds to 0.
func Signed(change float64, decimals int) string {
	digits := text.Number(change, decimals)
	if change > 0 && strings.ContainsAny(digits, "123456789") {
		return "+" + digits
	}
	return digits
}

// MeanDecimals returns the decimals for a column of mean scores: one more where all could be shares of a win.
func MeanDecimals[T any](rows []T, mean func(T) float64) int {
	if slices.ContainsFunc(rows, func(row T) bool { return math.Abs(mean(row)) > 1 }) {
		return 2
	}
	return 3
}
