package findings

import (
	"fmt"
	"strings"

	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/text"
)

// WorstCase says in a sentence what one bot could add to a game.
func WorstCase(w forecast.Worst) string {
	return fmt.Sprintf("One bot that burns all its fuel could add about %s of one core to %s: %s in each of its %s.",
		text.Duration(w.Time), w.Game, text.Duration(w.Each), text.Plural(w.Matches, "match", "matches"))
}

// WorstCaseAdvice says in a sentence what to change, or nothing if the worst is bearable.
func WorstCaseAdvice(w forecast.Worst) string {
	var settings []string
	if w.FuelPerMatch > 0 {
		settings = append(settings, "limits.fuel_per_match = "+text.TOMLInteger(w.FuelPerMatch))
	}
	if w.MatchesPerBot > 0 {
		settings = append(settings, "matches_per_bot = "+text.TOMLInteger(int64(w.MatchesPerBot)))
	}
	if len(settings) == 0 {
		return ""
	}
	return fmt.Sprintf("To keep that within %s, set %s under [games.%s]; or add cores or workers.", text.Duration(forecast.Bearable), strings.Join(settings, " or "), w.Game)
}
