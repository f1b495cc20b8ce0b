package standings

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/text"
)

var csvHeader = []string{
	"game", "rank", "bot", "status", "matches", "total", "mean", "ci95_low", "ci95_high", "best_rank", "worst_rank",
	"close_to_next", "fuel_faults", "trap_faults", "illegal_faults", "fuel_mean", "fuel_max", "sha256",
}

// failureHeader ends every table. Columns are only ever added at the end, since people's formulas name them by their letters.
var failureHeader = []string{"failed_matches", "referee_faults"}

// WriteCSV writes one table for all games, with unrounded numbers.
func WriteCSV(w io.Writer, r *results.Results) error { return WriteEntriesCSV(w, r, nil) }

// Entries is what a result folder knows of a game's bots besides their results.
type Entries struct {
	House   map[string]bool // by name
	Removed []results.Refused
}

// WriteEntriesCSV is WriteCSV with a row for each removed bot, and a column that marks house bots.
func WriteEntriesCSV(w io.Writer, r *results.Results, games map[string]Entries) error {
	var rows [][]string
	add := func(figures []string, house string, failures ...string) {
		if games != nil {
			figures = append(slices.Clone(figures), house)
		}
		rows = append(rows, slices.Concat(figures, failures))
	}
	add(csvHeader, "house", failureHeader...)
	for _, g := range r.Games {
		entries := games[g.Game]
		for _, bot := range g.Standings {
			add(csvRow(g.Game, bot), strconv.FormatBool(entries.House[bot.Bot]), strconv.Itoa(bot.Failed), strconv.FormatInt(bot.Faults.Referee, 10))
		}
		absent := func(status string, bots []results.Refused) {
			for _, bot := range bots {
				row := make([]string, len(csvHeader))
				copy(row, []string{text.Cell(g.Game), "", text.Cell(bot.Bot), status})
				row[len(row)-1] = text.Cell(bot.SHA256)
				add(row, strconv.FormatBool(entries.House[bot.Bot]), "", "")
			}
		}
		absent("refused", g.Refused)
		absent("removed", entries.Removed)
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
		text.Cell(game), rank, text.Cell(bot.Bot), status, strconv.Itoa(bot.Matches), number(bot.Total), number(bot.Mean), low, high, best, worst,
		strconv.FormatBool(bot.CloseToNext), count(bot.Faults.Fuel), count(bot.Faults.Trap), count(bot.Faults.Illegal),
		number(bot.Fuel.Mean), count(bot.Fuel.Max), text.Cell(bot.SHA256),
	}
}
