package text

import (
	"strings"
	"time"
)

// Duration writes a length of time roughly, in the unit that suits it: "0.4 ms", "47 s", "2.5 hours".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	units := []struct {
		size, from time.Duration
		one, many  string
	}{
		{365 * day, 730 * day, "year", "years"},
		{day, 2 * day, "day", "days"},
		{time.Hour, time.Hour, "hour", "hours"},
		{time.Minute, 90 * time.Second, "minute", "minutes"},
		{time.Second, time.Second, "s", "s"},
		{time.Millisecond, 100 * time.Microsecond, "ms", "ms"},
		{time.Microsecond, 0, "µs", "µs"},
	}
	for len(units) > 1 && d < units[0].from {
		units = units[1:]
	}
	count := float64(d) / float64(units[0].size)
	digits := Number(count, 0)
	if count < 10 {
		digits = strings.TrimSuffix(Number(count, 1), ".0")
	}
	if digits == "1" {
		return "1 " + units[0].one
	}
	return digits + " " + units[0].many
}
