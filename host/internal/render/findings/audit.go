package findings

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// Audit tells the findings to an organiser.
func Audit(r *audit.Report) string {
	var parts []string
	for _, g := range r.Games {
		parts = append(parts, fmt.Sprintf("%s: %d bots, each asked the same %s moves\n", g.Game, g.Bots, text.Count(g.Moves)), pairsText(g, r.Threshold))
		if len(g.Unjudged) > 0 {
			parts = append(parts, fmt.Sprintf("Too few replies to compare: %s\n", strings.Join(g.Unjudged, ", ")))
		}
		parts = append(parts, seatsText(g.Seats, g.Matches))
	}
	return strings.Join(parts, "\n")
}

func pairsText(g audit.Game, threshold float64) string {
	if len(g.Pairs) == 0 {
		return fmt.Sprintf("No two bots agree on %.6g%% of moves or more.\n", 100*threshold)
	}
	rows := [][]string{{"Bot", "Bot", "Agreement", "Moves", ""}}
	for _, pair := range g.Pairs {
		share, note := "100%", ""
		if pair.Share < 1 {
			// Rounded down, so that 100% means every move.
			share = text.Number(float64(pair.Same*10_000/pair.Moves)/100, 2) + "%"
		}
		if pair.SameModule {
			note = "the same module"
		}
		rows = append(rows, []string{pair.Bots[0], pair.Bots[1], share, text.Count(pair.Moves), note})
	}
	return fmt.Sprintf("Bots that agree on %.6g%% of moves or more:\n", 100*threshold) + render.Columns(rows, []bool{true, true, false, false, true})
}

func seatsText(seats []audit.Seat, matches int) string {
	decimals := 3
	for _, seat := range seats {
		if math.Abs(seat.Mean) > 1 {
			decimals = 2
		}
	}
	rows := [][]string{{"Seat", "Mean", "± 95%"}}
	for i, seat := range seats {
		margin := "-"
		if seat.CI95 != nil {
			margin = text.Number(seat.CI95[1]-seat.Mean, decimals)
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), text.Number(seat.Mean, decimals), margin})
	}
	return fmt.Sprintf("What each seat is worth, over %s matches:\n", text.Count(matches)) + render.Columns(rows, make([]bool, 3))
}
