package findings

import (
	"fmt"
	"strconv"
	"strings"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// Audit tells the findings to an organiser.
func Audit(r *audit.Report) string { return auditText(r, false) }

// AuditWithGrid is Audit with the whole grid of who helps whom, however large the field.
func AuditWithGrid(r *audit.Report) string { return auditText(r, true) }

func auditText(r *audit.Report, wholeGrid bool) string {
	var parts []string
	for _, g := range r.Games {
		parts = append(parts, fmt.Sprintf("%s: %d bots, each asked the same %s moves\n", g.Game, g.Bots, text.Count(g.Moves)))
		if len(g.Starters) > 0 {
			parts = append(parts, fmt.Sprintf("Starters, unchanged or nearly so (%s):\n%s", text.Count(len(g.Starters)), namesText(g.Starters)))
		}
		parts = append(parts, groupsText(g, r.Threshold))
		if len(g.Unjudged) > 0 {
			parts = append(parts, fmt.Sprintf("Too few replies to compare: %s\n", strings.Join(g.Unjudged, ", ")))
		}
		parts = append(parts, seatsText(g.Seats, g.Matches), companyText(g.Company, wholeGrid))
	}
	return strings.Join(parts, "\n")
}

// groupsText gives the larger groups a paragraph each, and those of two bots a row of a table.
func groupsText(g audit.Findings, threshold float64) string {
	if len(g.Groups) == 0 && len(g.Starters) > 1 {
		return fmt.Sprintf("No two of the other bots agree on %.6g%% of moves or more.\n", 100*threshold)
	} else if len(g.Groups) == 0 {
		return fmt.Sprintf("No two bots agree on %.6g%% of moves or more.\n", 100*threshold)
	}
	var parts []string
	rows := [][]string{{"Bot", "Bot", "Agreement", "Moves", ""}}
	for _, group := range g.Groups {
		share, note := "100%", ""
		if group.Share < 1 {
			// Rounded down, so that 100% means every move.
			share = text.Number(float64(group.Same*10_000/group.Moves)/100, 2) + "%"
		}
		how := fmt.Sprintf("each agreeing with another on at least %s of %s moves", share, text.Count(group.Moves))
		if group.SameModule {
			note, how = "the same module", "all the same module"
		} else if group.Share == 1 {
			how = fmt.Sprintf("agreeing on 100%% of %s moves", text.Count(group.Moves))
		}
		if len(group.Bots) == 2 {
			rows = append(rows, []string{group.Bots[0], group.Bots[1], share, text.Count(group.Moves), note})
		} else {
			parts = append(parts, fmt.Sprintf("A group of %s, %s:\n%s", text.Count(len(group.Bots)), how, namesText(group.Bots)))
		}
	}
	if len(rows) > 1 {
		parts = append([]string{render.Columns(rows, []bool{true, true, false, false, true})}, parts...)
	}
	return fmt.Sprintf("Bots that agree on %.6g%% of moves or more:\n", 100*threshold) + strings.Join(parts, "\n")
}

// namesText lists names on indented lines.
func namesText(names []string) string {
	const width = 100
	var out strings.Builder
	line := "  " + names[0]
	for _, name := range names[1:] {
		if len(line)+len(name) < width {
			line += ", " + name
		} else {
			out.WriteString(line + ",\n")
			line = "  " + name
		}
	}
	return out.String() + line + "\n"
}

func seatsText(seats []audit.Seat, matches int) string {
	decimals := render.MeanDecimals(seats, func(seat audit.Seat) float64 { return seat.Mean })
	rows := [][]string{{"Seat", "Mean", "95% interval"}}
	for i, seat := range seats {
		interval := "-"
		if seat.CI95 != nil {
			interval = text.Number(seat.CI95[0], decimals) + " to " + text.Number(seat.CI95[1], decimals)
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), text.Number(seat.Mean, decimals), interval})
	}
	return fmt.Sprintf("What each seat is worth, over %s matches:\n", text.Count(matches)) + render.Columns(rows, make([]bool, 3))
}
