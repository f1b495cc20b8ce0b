package standings

import (
	"cmp"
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

// laterHeader ends every table. Columns are only ever added at the end, since people's formulas name them by their letters.
var laterHeader = []string{
	"failed_matches", "referee_faults", "rating", "rating_ci95_low", "rating_ci95_high", "tie_break", "playoff_place", "final_rank", "pairing", "adjusted", "exact",
}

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
	add := func(figures []string, house string, later []string) {
		if games != nil {
			figures = append(slices.Clone(figures), house)
		}
		rows = append(rows, slices.Concat(figures, later))
	}
	add(csvHeader, "house", laterHeader)
	for _, g := range r.Games {
		entries := games[g.Game]
		for _, bot := range g.Standings {
			add(csvRow(g.Game, bot), strconv.FormatBool(entries.House[bot.Bot]), laterCells(g, bot))
		}
		absent := func(status string, bots []results.Refused) {
			for _, bot := range bots {
				row := make([]string, len(csvHeader))
				copy(row, []string{text.Cell(g.Game), "", text.Cell(bot.Bot), status})
				row[len(row)-1] = text.Cell(bot.SHA256)
				add(row, strconv.FormatBool(entries.House[bot.Bot]), make([]string, len(laterHeader)))
			}
		}
		absent("refused", g.Refused)
		absent("removed", entries.Removed)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func csvRow(game string, bot results.Standing) []string {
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

func laterCells(g results.Division, bot results.Standing) []string {
	var rating, low, high, place, final string
	if bot.Rating != nil {
		rating = number(*bot.Rating)
	}
	if bot.RatingCI95 != nil {
		low, high = number(bot.RatingCI95[0]), number(bot.RatingCI95[1])
	}
	if rank := g.FinalRank(bot); rank != nil {
		final = strconv.Itoa(*rank)
	}
	if g.Playoff != nil && slices.ContainsFunc(g.Playoff.Places, func(p results.Place) bool { return p.Bot == bot.Bot }) {
		place = final
	}
	return []string{
		strconv.Itoa(bot.Failed), count(bot.Faults.Referee), rating, low, high, text.Cell(bot.TieBreak), place, final,
		text.Cell(string(cmp.Or(g.Pairing, results.Shuffled))), strconv.FormatBool(g.Adjusted), strconv.FormatBool(g.Exact),
	}
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func count(value int64) string { return strconv.FormatInt(value, 10) }
