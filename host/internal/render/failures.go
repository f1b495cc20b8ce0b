package render

import (
	"fmt"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/text"
)

// Failures says how the matches in which a game's referee failed were counted. It is empty if there were none.
func Failures(g results.Division) string {
	if g.Failed == 0 {
		return ""
	}
	failed := "The referee failed in " + text.Plural(g.Failed, "match", "matches")
	if len(g.FirstFailed) > 0 {
		failed += fmt.Sprintf(" (first in match %d)", g.FirstFailed[0])
	}
	if !g.Rulings {
		return failed + ", which the means leave out"
	}
	return failed + ". A bot that caused a failure got the least score and a fault; where none did, all got the least score"
}
