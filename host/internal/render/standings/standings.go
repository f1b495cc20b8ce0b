// Package standings writes the standings of results: for a terminal, a spreadsheet or a forum post.
package standings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// closeMark follows the rank of a bot that cannot be told apart from the next.
const closeMark = "≈"

// sheet is a table as people read it. Its text is printable, and not escaped.
type sheet struct {
	title   string // empty if it goes on from the sheet before
	minor   bool   // the title stands under an earlier one
	summary string
	columns []column
	rows    [][]string
	notes   []string
}

type column struct {
	title string
	left  bool // its alignment
}

func sheetsOf(games game.Catalog, r *results.Results) (sheets []sheet) {
	for _, g := range r.Games {
		if sheets = append(sheets, newSheet(games, g)); g.Playoff != nil {
			sheets = append(sheets, playoffSheets(g.Playoff)...)
		}
	}
	return sheets
}

func newSheet(games game.Catalog, g results.Division) sheet {
	s := sheet{title: text.Printable(g.Game), notes: notes(g), columns: []column{
		{"Rank", false}, {"Bot", true}, {"Total", false}, {"Mean", false}, {"95% interval", false}, {"Could rank", false}, {"Faults", false}, {"Fuel/move", false},
	}}
	if found := games.Version(g.Game, g.Version); found != nil {
		s.title = found.Info().Title
	}
	s.summary = fmt.Sprintf("%s, %s, %s", text.Plural(len(g.Standings), "bot", "bots"), text.Plural(g.Matches, "match", "matches"),
		cmp.Or(render.Pairing(g), text.Count(g.Blocks*g.Seats)+" seats for each bot"))

	totalDecimals, meanDecimals, highWidth := precision(g.Standings)
	for _, bot := range g.Standings {
		interval := "-"
		if g.Exact {
			interval = "exact"
		} else if bot.CI95 != nil {
			interval = fmt.Sprintf("%s to %*s", text.Number(bot.CI95[0], meanDecimals), highWidth, text.Number(bot.CI95[1], meanDecimals))
		}
		s.rows = append(s.rows, []string{
			rank(bot), text.Printable(bot.Bot), text.Number(bot.Total, totalDecimals), text.Number(bot.Mean, meanDecimals), interval,
			rankRange(bot), faults(bot.Faults), text.Number(bot.Fuel.Mean, 0),
		})
	}
	if slices.ContainsFunc(g.Standings, func(bot results.Standing) bool { return bot.Rating != nil }) {
		s.addRatings(g.Standings)
	}
	return s
}

// addRatings adds a last column: "1612 (1589 to 1635)".
func (s *sheet) addRatings(bots []results.Standing) {
	title := "Rating"
	for i, bot := range bots {
		rating, low, high := render.Rating(bot)
		if low != "" {
			title, rating = "Rating (95% interval)", fmt.Sprintf("%s (%4s to %4s)", rating, low, high)
		}
		s.rows[i] = append(s.rows[i], cmp.Or(rating, "-"))
	}
	s.columns = append(s.columns, column{title, false})
}

// precision chooses one layout for a game's numbers, so that their points line up.
func precision(bots []results.Standing) (totalDecimals, meanDecimals, highWidth int) {
	meanDecimals = render.MeanDecimals(bots, func(bot results.Standing) float64 { return bot.Mean })
	for _, bot := range bots {
		if bot.Total != math.Trunc(bot.Total) {
			totalDecimals = 1
		}
		if bot.CI95 != nil {
			highWidth = max(highWidth, len(text.Number(bot.CI95[1], meanDecimals)))
		}
	}
	return totalDecimals, meanDecimals, highWidth
}

func rank(bot results.Standing) string {
	switch {
	case bot.Disqualified():
		return "NR  "
	case bot.CloseToNext:
		return fmt.Sprintf("%d %s", *bot.Rank, closeMark)
	}
	return fmt.Sprintf("%d  ", *bot.Rank)
}

func rankRange(bot results.Standing) string {
	switch r := bot.RankRange; {
	case r == nil:
		return "-"
	case r[0] == r[1]:
		return strconv.Itoa(r[0])
	default:
		return fmt.Sprintf("%d-%d", r[0], r[1])
	}
}

func faults(f results.Faults) string { return text.Count(f.Total()) }

func notes(g results.Division) []string {
	var notes []string
	if slices.ContainsFunc(g.Standings, func(s results.Standing) bool { return s.CloseToNext }) {
		notes = append(notes, closeMark+" cannot be told apart from the next bot")
	}
	if certainty := render.Certainty(g); certainty != "" {
		notes = append(notes, certainty)
	}
	if settled := tieBreaks(g.Standings); settled != nil {
		notes = append(notes, "Of equal means, "+render.List(settled, 4))
	}
	if !g.Exact && !slices.ContainsFunc(g.Standings, func(s results.Standing) bool { return s.CI95 != nil }) {
		notes = append(notes, "One block gives no intervals; raise matches_per_bot")
	}
	if g.Failed > 0 {
		notes = append(notes, render.Failures(g))
	}
	for _, bot := range g.Standings {
		if bot.Faults.Total() > 0 {
			notes = append(notes, faultNote(bot, g.Limits))
		}
	}
	for _, bot := range g.Refused {
		notes = append(notes, text.Printable("Refused: "+bot.Bot+" "+bot.Reason))
	}
	return notes
}

func tieBreaks(bots []results.Standing) (settled []string) {
	for i := 1; i < len(bots); i++ {
		if how := render.TieBreak(bots[i-1]); how != "" {
			settled = append(settled, text.Printable(fmt.Sprintf("%s is above %s (%s)", bots[i-1].Bot, bots[i].Bot, how)))
		}
	}
	return settled
}

func faultNote(bot results.Standing, limits results.Limits) string {
	var kinds []string
	for _, kind := range results.FaultKinds(&bot.Faults, &bot.FirstFaults) {
		if *kind.First != nil {
			kinds = append(kinds, fmt.Sprintf("%s %s (first in match %d)", text.Count(*kind.Count), kind.Name, **kind.First))
		}
	}
	note := "Faults of " + text.Printable(bot.Bot) + ": " + strings.Join(kinds, ", ")
	if bot.Disqualified() {
		note += fmt.Sprintf("; not ranked, for crashing in more than %.6g%% of its matches", 100*limits.MaxFaultRate)
	}
	return note
}
