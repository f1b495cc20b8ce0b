package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/analysis/gamecheck"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// GameCheck tells a game's author what the suite found.
func GameCheck(r *gamecheck.Report) string {
	title := fmt.Sprintf("%s, version %d", r.Game, r.Version)
	if r.SHA256 != "" {
		title += fmt.Sprintf(", SHA-256 %.12s", r.SHA256)
	}
	var rows [][]string
	var problems []string
	for _, test := range r.Tests {
		verdict := "ok"
		if test.Problem != "" {
			verdict = "FAILED"
			told := fmt.Sprintf("Not so that %s:\n  %s\n", test.Name, test.Problem)
			if test.Failure != nil {
				told += "  " + strings.ReplaceAll(test.Failure.Error(), "\n", "\n  ") + "\n"
			}
			problems = append(problems, told)
		}
		rows = append(rows, []string{verdict, test.Name, text.Plural(test.Matches, "match", "matches")})
	}
	parts := append([]string{title + "\n", render.Columns(rows, []bool{true, true, true})}, problems...)
	if r.Seats != nil {
		told := seatsText(r.Seats, r.SeatMatches) + advantage(r.Seats)
		if r.Sides {
			told = strings.NewReplacer("seat", "side", "Seat", "Side").Replace(told)
		}
		parts = append(parts, told)
	}
	if fuel := r.RefereeFuel; fuel != nil {
		parts = append(parts, fmt.Sprintf("The referee's worst step, between two asks, took %s fuel, which is %s of its limit.\n"+
			"It used %s of its memory, and the longest match had %s.\n",
			text.Count(fuel.WorstStep), percent(float64(fuel.WorstStep)/float64(fuel.Limit)), percent(float64(fuel.Memory)/float64(fuel.MemoryLimit)), text.Plural(int(fuel.Asks), "ask", "asks")))
	}
	return strings.Join(parts, "\n")
}

func advantage(seats []audit.Seat) string {
	byMean := func(a, b audit.Seat) int { return cmp.Compare(a.Mean, b.Mean) }
	best, worst := slices.MaxFunc(seats, byMean), slices.MinFunc(seats, byMean)
	if best.CI95 == nil || best.CI95[0] <= worst.CI95[1] {
		return "No seat has a clear advantage.\n"
	}
	return fmt.Sprintf("Seat %d has an advantage over seat %d. A contest gives each bot each seat equally often.\n", slices.Index(seats, best)+1, slices.Index(seats, worst)+1)
}
