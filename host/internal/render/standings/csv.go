package standings

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/text"
)

var csvHeader = []string{
	"game", "rank", "bot", "status", "matches", "total", "mean", "ci95_low", "ci95_high", "best_rank", "worst_rank",
	"close_to_next", "fuel_faults", "trap_faults", "illegal_faults", "fuel_mean", "fuel_max", "sha256",
}

// WriteCSV writes one table for all games, with unrounded numbers.
func WriteCSV(w io.Writer, r *results.Results) error {
	rows := [][]string{csvHeader}
	for _, g := range r.Games {
		for _, bot := range g.Standings {
			rows = append(rows, csvRow(g.Game, bot))
		}
		for _, bot := range g.Refused {
			row := make([]string, len(csvHeader))
			copy(row, []string{CSVText(g.Game), "", CSVText(bot.Bot), "refused"})
			row[len(row)-1] = CSVText(bot.SHA256)
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func csvRow(game string, bot results.Standing) []string {
	number := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	count := func(value int64) string { return strconv.FormatInt(value, 10) }
	status, rank, low, high, best, worst := "disqualified", "", "", "", "", ""
	if !bot.Disqualified() {
		status, rank = "ranked", strconv.Itoa(*bot.Rank)
	}
	if bot.CI95 != nil {
		low, high = number(bot.CI95[0]), number(bot.CI95[1])
	}
	if bot.RankRange != nil {
		best, worst = strconv.Itoa(bot.RankRange[0]), strconv.Itoa(bot.RankRange[1])
	}
	return []string{
		CSVText(game), rank, CSVText(bot.Bot), status, strconv.Itoa(bot.Matches), number(bot.Total), number(bot.Mean), low, high, best, worst,
		strconv.FormatBool(bot.CloseToNext), count(bot.Faults.Fuel), count(bot.Faults.Trap), count(bot.Faults.Illegal),
		number(bot.Fuel.Mean), count(bot.Fuel.Max), CSVText(bot.SHA256),
	}
}

// CSVText keeps a spreadsheet from taking text for a formula, by an apostrophe
// before it. Where semicolons divide cells, each piece could start one.
func CSVText(s string) string {
	pieces := strings.Split(text.Printable(s), ";")
	for i, piece := range pieces {
		if strings.IndexAny(strings.TrimLeft(piece, ` "`), "=+-@") == 0 {
			pieces[i] = "'" + piece
		}
	}
	return strings.Join(pieces, ";")
}
