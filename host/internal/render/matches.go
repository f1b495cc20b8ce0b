package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/text"
)

// Scorer is a bot of a match, with the mean score of its seats.
type Scorer struct {
	Bot   string
	Score float64
}

// Scorers lists a match's bots once each, from the highest score down. The arguments are by seat, and scores may be nil.
func Scorers(bots []string, scores []float64) (scorers []Scorer) {
	for first, bot := range bots {
		if slices.Index(bots, bot) < first {
			continue
		}
		var total, seats float64
		for seat, score := range scores {
			if bots[seat] == bot {
				total, seats = total+score, seats+1
			}
		}
		scorers = append(scorers, Scorer{bot, total / max(1, seats)})
	}
	slices.SortStableFunc(scorers, func(a, b Scorer) int { return cmp.Compare(b.Score, a.Score) })
	return scorers
}

// MatchLabel says who played a match and who won: "fox beat owl, 1–0". Bots and scores are by seat.
// Without scores it says only who played. name, unless it is nil, gives what a bot is called.
func MatchLabel(bots []string, scores []float64, name func(bot string) string) string {
	const longestName = 60
	scorers, best := Scorers(bots, scores), 0
	names := make([]string, len(scorers))
	for i, s := range scorers {
		if names[i] = s.Bot; name != nil {
			names[i] = cmp.Or(name(s.Bot), s.Bot)
		}
		names[i] = Isolate(text.Shorten(text.Printable(names[i]), longestName))
		if s.Score == scorers[0].Score {
			best++
		}
	}
	switch {
	case scores == nil && len(names) == 2:
		return names[0] + " v " + names[1]
	case scores == nil || len(names) == 0:
		return List(names, 3)
	}
	top := Score(scorers[0].Score)
	switch {
	case len(names) == 1:
		return names[0] + " scored " + top
	case best == len(names):
		return fmt.Sprintf("%s drew, with %s each", List(names, 3), top)
	case len(names) == 2 && scorers[1].Score < 0:
		return fmt.Sprintf("%s beat %s, %s to %s", names[0], names[1], top, Score(scorers[1].Score))
	case len(names) == 2:
		return fmt.Sprintf("%s beat %s, %s–%s", names[0], names[1], top, Score(scorers[1].Score))
	case best > 1:
		return fmt.Sprintf("%s came first with %s each, ahead of %s", List(names[:best], 3), top, List(names[best:], 3))
	}
	return fmt.Sprintf("%s won with %s, ahead of %s", names[0], top, List(names[1:], 3))
}

// Score writes one match's score, without zeros at the end of its decimals.
func Score(score float64) string {
	return strings.TrimSuffix(strings.TrimRight(text.Number(score, 3), "0"), ".")
}

// List joins at most so many items: "a, b and c", or "a, b and 5 more".
func List(items []string, most int) string {
	switch last := len(items) - 1; {
	case last < 1:
		return strings.Join(items, "")
	case last < most:
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return fmt.Sprintf("%s and %s more", strings.Join(items[:most-1], ", "), text.Count(len(items)-most+1))
}

// Isolate keeps a name that runs from right to left from turning the sentence around it.
func Isolate(name string) string {
	const hebrew = 0x590 // the first such script
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= hebrew }) {
		return name
	}
	return "\u2068" + name + "\u2069"
}
