package compare

import (
	"fmt"
	"math"
	"strings"

	"ludus/host/internal/contest/stats"
	"ludus/host/internal/render/standings"
)

// Text tells the result to the bots' author.
func (r *Result) Text() string {
	rows := [][]string{{"", "Bot", "Mean", "Faults", "Fuel/move"}}
	var warnings string
	for i, side := range []Side{r.Old, r.New} {
		title := [...]string{"Old", "New"}[i]
		rows = append(rows, []string{title, side.Bot, r.score(side.Mean), standings.Number(float64(side.Faults.Total()), 0), standings.Number(side.Fuel.Mean, 0)})
		if side.Disqualified {
			warnings += fmt.Sprintf("The %s bot crashes so often that a contest would disqualify it, whatever it scores; 'ludus check' says why.\n", strings.ToLower(title))
		}
	}
	return fmt.Sprintf("%s: %s matches each, in the same seats with the same dice\n\n%s\nDifference: %s\n%s\n%s",
		r.Game, standings.Number(float64(r.Matches), 0), standings.Align(rows, []bool{true, true, false, false, false}), r.Estimate(), r.conclusion(), warnings)
}

// Estimate writes the difference with its interval.
func (r *Result) Estimate() string {
	if r.CI95 == nil {
		return r.signed(r.Difference) + ", with too few matches for an interval"
	}
	return fmt.Sprintf("%s (95%%: %s to %s)", r.signed(r.Difference), r.signed(r.CI95[0]), r.signed(r.CI95[1]))
}

func (r *Result) conclusion() string {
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
func (r *Result) score(value float64) string {
	const fewest, most = 2, 9
	decimals := fewest
	for decimals < most && r.Margin > 0 && r.Margin*math.Pow10(decimals) < 10 {
		decimals++
	}
	return standings.Number(value, decimals)
}

func (r *Result) signed(value float64) string {
	if value > 0 {
		return "+" + r.score(value)
	}
	return r.score(value)
}
