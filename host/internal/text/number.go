package text

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number writes a value with commas between its thousands. Zero never has a sign.
func Number(value float64, decimals int) string {
	digits := english.Sprintf("%.*f", decimals, math.Abs(value))
	if value < 0 && strings.ContainsAny(digits, "123456789") {
		return "-" + digits
	}
	return digits
}

// Count writes a value as a whole Number.
func Count[T int | int64 | float64](value T) string { return Number(float64(value), 0) }

// Plural writes a count of things: "1 match", "1,200 matches".
func Plural[T int | int64](count T, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return Count(count) + " " + many
}

// Size writes a number of bytes exactly, as a contest file takes it: in the largest unit that divides it.
func Size(bytes int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); bytes != 0 && bytes%size == 0 {
			return fmt.Sprintf("%d%s", bytes/size, unit)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// TOMLInteger writes a number as a contest file takes it: "1_000_000".
func TOMLInteger(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s_%03d", TOMLInteger(n/1000), n%1000)
}
