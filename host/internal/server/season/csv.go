package season

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// These say who a row is about, in the words of the roster. The second come last, so that no column of an earlier release moves.
var personColumns, morePersonColumns = []string{"name", "display_name", "email", "id", "kind"}, []string{"first_name", "last_name", "team"}

func personCells(e store.Entrant, kind string) []string {
	return []string{text.Cell(e.Name), text.Cell(cmp.Or(e.DisplayName, e.Name)), text.Cell(e.Email), text.Cell(e.RosterID), kind}
}

func morePersonCells(e store.Entrant) []string {
	return []string{text.Cell(e.FirstName), text.Cell(e.LastName), text.Cell(e.Team)}
}

var (
	standingColumns   = []string{"matches", "total", "mean", "ci95_low", "ci95_high", "best_rank", "worst_rank", "fuel_faults", "trap_faults", "illegal_faults"}
	botColumns        = []string{"version", "uploaded_in_round", "received_at", "sha256"}
	failureColumns    = []string{"failed_matches", "referee_faults"}
	tournamentColumns = []string{"rating", "final_rank"}
)

// WriteRoundCSV writes a row for each game and person, with or without a bot, and for each of the organiser's bots.
func (b *Book) WriteRoundCSV(w io.Writer, round int) error {
	record, err := b.Everyone(round)
	if err != nil {
		return err
	}
	rows := [][]string{slices.Concat([]string{"round", "game", "rank"}, personColumns, []string{"status", "reason", "points"}, standingColumns, botColumns, failureColumns, tournamentColumns, morePersonColumns)}
	for _, line := range record.Lines {
		rank, earned := "", ""
		if line.Standing != nil {
			rank = optional(line.Standing.Rank)
		}
		if record.Phase.Published() {
			earned = number(line.Points())
		}
		rows = append(rows, slices.Concat([]string{strconv.Itoa(record.Phase.Round), line.Game, rank}, personCells(line.Person, line.Kind),
			[]string{line.Status, text.Cell(line.Reason), earned}, standingCells(line), botCells(line), failureCells(line), tournamentCells(line), morePersonCells(line.Person)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func standingCells(line Line) []string {
	s := line.Standing
	if s == nil {
		return make([]string, len(standingColumns))
	}
	interval, ranks := make([]string, 2), make([]string, 2)
	if s.CI95 != nil {
		interval = []string{number(s.CI95[0]), number(s.CI95[1])}
	}
	if s.RankRange != nil {
		ranks = []string{strconv.Itoa(s.RankRange[0]), strconv.Itoa(s.RankRange[1])}
	}
	return slices.Concat([]string{strconv.Itoa(s.Matches), number(s.Total), number(s.Mean)}, interval, ranks,
		[]string{fmt.Sprint(s.Faults.Fuel), fmt.Sprint(s.Faults.Trap), fmt.Sprint(s.Faults.Illegal)})
}

func failureCells(line Line) []string {
	if s := line.Standing; s != nil {
		return []string{strconv.Itoa(s.Failed), fmt.Sprint(s.Faults.Referee)}
	}
	return make([]string, len(failureColumns))
}

func tournamentCells(line Line) []string {
	if s := line.Standing; s != nil && s.Rating != nil {
		return []string{number(*s.Rating), optional(line.FinalRank)}
	}
	return []string{"", optional(line.FinalRank)}
}

func botCells(line Line) []string {
	if s := line.Submission; s.ID != 0 {
		return []string{strconv.Itoa(s.Version), strconv.Itoa(s.Round), s.ReceivedAt.Format(time.RFC3339), line.SHA256}
	}
	return []string{"", "", "", line.SHA256}
}

// WriteSeasonCSV writes a row for each person, and for each of the organiser's bots. In each round a person has the points of the bot that they then shared.
func (b *Book) WriteSeasonCSV(w io.Writer) error {
	season, finished, err := b.season(true)
	if err != nil {
		return err
	}
	phase, err := b.store.InRound(0).Phase()
	if err != nil {
		return err
	}
	header := slices.Concat([]string{"rank"}, personColumns, []string{"status", "points"})
	rounds := make([]map[string][]Line, phase.Round) // by person
	for i := range rounds {
		record, err := b.Everyone(i + 1)
		if err != nil {
			return err
		} else if i < len(finished) {
			header = append(header, fmt.Sprintf("round_%d_points", i+1), fmt.Sprintf("round_%d_status", i+1))
		}
		rounds[i] = map[string][]Line{}
		for _, line := range record.Lines {
			rounds[i][line.Person.Name] = append(rounds[i][line.Person.Name], line)
		}
	}
	table := map[string]api.SeasonRow{}
	for _, row := range season.Table {
		table[row.Name] = row
	}
	var sheet []sheetRow
	for _, row := range season.Table {
		if row.Kind != Entrant || len(rounds[0][row.Name]) > 0 { // a team has no lines
			sheet = append(sheet, sheetRowOf(row, table, rounds, *season.BestRounds))
		}
	}
	slices.SortStableFunc(sheet, func(a, b sheetRow) int { return b.tenths - a.tenths })
	rows := [][]string{append(header, morePersonColumns...)}
	for _, row := range sheet {
		rows = append(rows, row.cells)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

type sheetRow struct {
	tenths int
	cells  []string
}

// sheetRowOf gives a person the rank of the last bot that they had in a final. Without one, their status is the last that says anything.
func sheetRowOf(row api.SeasonRow, table map[string]api.SeasonRow, rounds []map[string][]Line, best int) sheetRow {
	own := runningRow{SeasonRow: api.SeasonRow{Rounds: slices.Clone(row.Rounds)}, tenths: make([]int, len(row.Rounds))}
	person, status := store.Entrant{Name: row.Name}, NoBot
	var byRound []string
	for i, round := range rounds {
		lines := round[row.Name]
		if len(lines) > 0 {
			person = lines[0].Person
		}
		for _, line := range lines {
			if line.Status != NoBot && line.Status != NotJoined {
				status = line.Status
			}
		}
		if bot := table[person.Bot()]; i < len(own.tenths) {
			var score api.RoundScore
			if i < len(bot.Rounds) { // unless it has just been renamed
				score = bot.Rounds[i]
			}
			if own.tenths[i] = int(math.Round(10 * score.Points)); score.Played {
				own.Rank = bot.Rank
			}
			byRound = append(byRound, number(score.Points), roundStatus(lines))
		}
	}
	if own.addUp(len(own.tenths), best); row.Kind != Entrant {
		status = "unranked"
	} else if own.Rank != nil {
		status = Ranked
	}
	return sheetRow{own.total, slices.Concat([]string{optional(own.Rank)}, personCells(person, row.Kind), []string{status, number(own.Points)}, byRound, morePersonCells(person))}
}

// roundStatus is one status for a round's games if they agree, and otherwise each game's.
func roundStatus(lines []Line) string {
	if len(lines) == 0 {
		return NoBot
	} else if !slices.ContainsFunc(lines, func(line Line) bool { return line.Status != lines[0].Status }) {
		return lines[0].Status
	}
	var each []string
	for _, line := range lines {
		each = append(each, line.Game+": "+line.Status)
	}
	return strings.Join(each, ", ")
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func optional(value *int) string {
	if value == nil {
		return ""
	}
	return strconv.Itoa(*value)
}
