package findings

import (
	"fmt"
	"math"
	"strings"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// Compare tells a result to the bots' author.
func Compare(r *compare.Result) string {
	rows := [][]string{{"", "Bot", "Mean", "Faults", "Fuel/move"}}
	var warnings string
	for i, side := range []compare.Side{r.Old, r.New} {
		title := [...]string{"Old", "New"}[i]
		rows = append(rows, []string{title, side.Bot, score(r, side.Mean), text.Count(side.Faults.Total()), text.Number(side.Fuel.Mean, 0)})
		if side.Disqualified {
			warnings += fmt.Sprintf("The %s bot crashes so often that a contest would disqualify it, whatever it scores; 'ludus check' says why.\n", strings.ToLower(title))
		}
	}
	return fmt.Sprintf("%s: %s matches each, in the same seats with the same dice\n\n%s\nDifference: %s\n%s\n%s",
		r.Game, text.Count(r.Matches), render.Columns(rows, []bool{true, true, false, false, false}), Estimate(r), conclusion(r), warnings)
}

// Estimate writes the difference with its interval.
func Estimate(r *compare.Result) string {
	if r.CI95 == nil {
		return signed(r, r.Difference) + ", with too few matches for an interval"
	}
	return fmt.Sprintf("%s (95%%: %s to %s)", signed(r, r.Difference), signed(r, r.CI95[0]), signed(r, r.CI95[1]))
}

func conclusion(r *compare.Result) string {
	switch r.Verdict {
	case stats.Better:
		return "The new bot is better."
	case stats.Worse:
		return "The new bot is worse."
	case stats.Same:
		return fmt.Sprintf("There is no difference beyond the margin of %v.", r.Margin)
	}
	return "Undecided: the comparison was stopped before it could tell."
}

// score gives the decimals that show two digits of the margin, and at least two.
func score(r *compare.Result, value float64) string {
	const fewest, most = 2, 9
	decimals := fewest
	for decimals < most && r.Margin > 0 && r.Margin*math.Pow10(decimals) < 10 {
		decimals++
	}
	return text.Number(value, decimals)
}

func signed(r *compare.Result, value float64) string {
	if value > 0 {
		return "+" + score(r, value)
	}
	return score(r, value)
}
