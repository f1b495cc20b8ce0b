package audit

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ludus/host/internal/render/standings"
)

// Text tells the findings to an organiser.
func (r *Report) Text() string {
	var parts []string
	for _, g := range r.Games {
		parts = append(parts, fmt.Sprintf("%s: %d bots, each asked the same %s moves\n", g.Game, g.Bots, count(g.Moves)), g.pairsText(r.Threshold))
		if len(g.Unjudged) > 0 {
			parts = append(parts, fmt.Sprintf("Too few replies to compare: %s\n", strings.Join(g.Unjudged, ", ")))
		}
		parts = append(parts, g.seatsText())
	}
	return strings.Join(parts, "\n")
}

func (g *Game) pairsText(threshold float64) string {
	if len(g.Pairs) == 0 {
		return fmt.Sprintf("No two bots agree on %.6g%% of moves or more.\n", 100*threshold)
	}
	rows := [][]string{{"Bot", "Bot", "Agreement", "Moves", ""}}
	for _, pair := range g.Pairs {
		share, note := "100%", ""
		if pair.Share < 1 {
			// Rounded down, so that 100% means every move.
			share = standings.Number(float64(pair.Same*10_000/pair.Moves)/100, 2) + "%"
		}
		if pair.SameModule {
			note = "the same module"
		}
		rows = append(rows, []string{pair.Bots[0], pair.Bots[1], share, count(pair.Moves), note})
	}
	return fmt.Sprintf("Bots that agree on %.6g%% of moves or more:\n", 100*threshold) + standings.Align(rows, []bool{true, true, false, false, true})
}

func (g *Game) seatsText() string {
	decimals := 3
	for _, seat := range g.Seats {
		if math.Abs(seat.Mean) > 1 {
			decimals = 2
		}
	}
	rows := [][]string{{"Seat", "Mean", "± 95%"}}
	for i, seat := range g.Seats {
		margin := "-"
		if seat.CI95 != nil {
			margin = standings.Number(seat.CI95[1]-seat.Mean, decimals)
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), standings.Number(seat.Mean, decimals), margin})
	}
	return fmt.Sprintf("What each seat is worth, over %s matches:\n", count(g.Matches)) + standings.Align(rows, make([]bool, 3))
}

func count(n int) string { return standings.Number(float64(n), 0) }
