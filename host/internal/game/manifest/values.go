package manifest

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ludus/host/internal/text"
	"ludus/host/internal/tomlfile"
)

// maxExact is the greatest whole number that every language holds exactly.
const maxExact = 1<<53 - 1

// entry is a value in the manifest. What reads one does nothing if the file leaves it out.
type entry = *tomlfile.Value

func shorten(s string) string {
	const longestShown = 60
	return text.Shorten(s, longestShown)
}

func quote(s string) string { return strconv.Quote(shorten(s)) }

func whole[T int | int64](e entry, into *T, least, most T) error {
	value, ok := e.Data.(int64)
	if e.Data == nil {
		return nil
	} else if !ok || value < int64(least) || value > int64(most) {
		return e.MustBe(fmt.Sprintf("a whole number from %d to %d", least, most))
	}
	*into = T(value)
	return nil
}

// readLine reads text that is safe to print as it is, or to put in a line of comment.
func readLine(e entry, into *string) error {
	err := e.Get(into)
	if *into = strings.Join(strings.Fields(*into), " "); text.Printable(*into) != *into {
		return e.MustBe("text without control characters")
	}
	return err
}

// readLines is readLine for a list.
func readLines(e entry) (lines []string, _ error) {
	if err := e.Get(&lines); err != nil {
		return nil, err
	}
	for i, written := range lines {
		if lines[i] = strings.Join(strings.Fields(written), " "); text.Printable(lines[i]) != lines[i] {
			return nil, e.Item(i).Errorf("%s has a control character", quote(written))
		}
	}
	return lines, nil
}

// pair reads two finite numbers, the lesser first.
func pair(e entry) (least, most float64, ok bool) {
	list, _ := e.Data.([]any)
	if len(list) != 2 {
		return 0, 0, false
	}
	least, most = number(list[0]), number(list[1])
	return least, most, -maxExact <= least && least <= most && most <= maxExact
}

// number returns NaN for what is not a number.
func number(value any) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	}
	return math.NaN()
}
