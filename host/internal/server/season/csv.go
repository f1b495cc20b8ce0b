package season

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// personColumns say who a row is about, in the words of the roster.
var personColumns = []string{"name", "display_name", "email", "id", "kind"}

// people has the entrants by name.
type people map[string]store.Entrant

func peopleOf(entrants []store.Entrant) people {
	byName := people{}
	for _, e := range entrants {
		byName[e.Name] = e
	}
	return byName
}

func (p people) of(name string) store.Entrant { return cmp.Or(p[name], store.Entrant{Name: name}) }

func personCells(e store.Entrant, kind string) []string {
	return []string{text.Cell(e.Name), text.Cell(e.DisplayName), text.Cell(e.Email), text.Cell(e.RosterID), kind}
}

var (
	standingColumns   = []string{"matches", "total", "mean", "ci95_low", "ci95_high", "best_rank", "worst_rank", "fuel_faults", "trap_faults", "illegal_faults"}
	botColumns        = []string{"version", "uploaded_in_round", "received_at", "sha256"}
	failureColumns    = []string{"failed_matches", "referee_faults"}
	tournamentColumns = []string{"rating", "final_rank"}
)

// WriteRoundCSV writes a row for each game and entrant, with or without a bot, and for each of the organiser's bots.
func (b *Book) WriteRoundCSV(w io.Writer, round int) error {
	record, err := b.Everyone(round)
	if err != nil {
		return err
	}
	rows := [][]string{slices.Concat([]string{"round", "game", "rank"}, personColumns, []string{"status", "reason", "points"}, standingColumns, botColumns, failureColumns, tournamentColumns)}
	for _, line := range record.Lines {
		rank, earned := "", ""
		if line.Standing != nil {
			rank = optional(line.Standing.Rank)
		}
		if record.Phase.Published() {
			earned = number(line.Points())
		}
		rows = append(rows, slices.Concat([]string{strconv.Itoa(record.Phase.Round), line.Game, rank}, personCells(line.Person, line.Kind),
			[]string{line.Status, text.Cell(line.Reason), earned}, standingCells(line), botCells(line), failureCells(line), tournamentCells(line)))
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

// WriteSeasonCSV writes the season table with every entrant, and their points and status in each finished round.
func (b *Book) WriteSeasonCSV(w io.Writer) error {
	season, finished, err := b.season(true)
	if err != nil {
		return err
	}
	entrants, err := b.store.Competitors()
	if err != nil {
		return err
	}
	header := slices.Concat([]string{"rank"}, personColumns, []string{"status", "points"})
	statuses := make([]map[string][]Line, len(finished))
	for i, record := range finished {
		header = append(header, fmt.Sprintf("round_%d_points", i+1), fmt.Sprintf("round_%d_status", i+1))
		statuses[i] = map[string][]Line{}
		for _, line := range record.with(entrants).Lines {
			statuses[i][line.Name] = append(statuses[i][line.Name], line)
		}
	}
	known, rows := peopleOf(entrants), [][]string{header}
	for _, row := range season.Table {
		status := Ranked
		if row.Kind != Entrant {
			status = "unranked"
		} else if row.Rank == nil {
			status = NoBot
		}
		cells := slices.Concat([]string{optional(row.Rank)}, personCells(known.of(row.Name), row.Kind), []string{status, number(row.Points)})
		for i, score := range row.Rounds {
			cells = append(cells, number(score.Points), roundStatus(statuses[i][row.Name]))
		}
		rows = append(rows, cells)
	}
	return csv.NewWriter(w).WriteAll(rows)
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
