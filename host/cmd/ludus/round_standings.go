package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/render"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

func newListRoundsCommand(games game.Catalog) *cobra.Command {
	return dataFolder{games: games}.on(&cobra.Command{Use: "list", Short: "List the rounds, with their deadlines and commitments", Args: cobra.NoArgs}, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		return listRounds(cmd, s)
	})
}

func listRounds(cmd *cobra.Command, s *service.Service) error {
	about, err := s.Season(true)
	rows := [][]string{{"Round", "State", "Closes", "Games", "Commitment"}}
	for _, round := range about.Rounds {
		state, closes := round.State, ""
		if round.Held {
			state = "held"
			notef(cmd, "Note: this folder is a restored copy, so round %d waits for 'ludus close' or 'ludus round reopen'.", round.Round)
		}
		if round.KeptBack {
			state = "kept back"
		}
		if at := cmp.Or(round.ClosedAt, round.Deadline); at != nil {
			closes = at.Format(time.RFC3339)
		}
		rows = append(rows, []string{strconv.Itoa(round.Round), state, closes, strings.Join(round.Games, ", "), round.Commitment})
	}
	return tell(cmd, err, "%s", render.Columns(rows, []bool{false, true, true, true, true}))
}

func newRoundStandingsCommand(games game.Catalog) *cobra.Command {
	format := "text"
	cmd := &cobra.Command{
		Use:     "standings [ROUND]",
		Short:   "Print the season table, or what became of every entrant in one round",
		Example: "  ludus round standings --data data\n  ludus round standings 2 --csv week2.csv --data data",
		Args:    cobra.MaximumNArgs(1),
	}
	addChoiceFlag(cmd, "format", format, "how to print them", []string{"text", "csv", "json"}, func(name string) { format = name })
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, args []string) error {
		if len(args) == 0 {
			return printSeason(cmd, s, format)
		}
		switch round, err := strconv.Atoi(args[0]); {
		case err != nil || round < 1:
			return usageErrorf("%s is not the number of a round; 'ludus round list' has them", text.Quote(args[0]))
		case format == "json":
			return usageErrorf("a round's JSON is its final's, in %s; choose text or csv", s.FinalDir(round))
		case format == "csv":
			return s.WriteRoundCSV(cmd.OutOrStdout(), round)
		default:
			return printRound(cmd, s, round)
		}
	})
}

func printSeason(cmd *cobra.Command, s *service.Service, format string) error {
	if format == "csv" {
		return s.WriteSeasonCSV(cmd.OutOrStdout())
	}
	about, err := s.Season(true)
	switch {
	case err != nil:
		return err
	case format == "json":
		return printJSON(cmd, about)
	case len(about.Table) == 0:
		return tell(cmd, nil, "The table begins when the first final is published.")
	}
	rows := [][]string{{"Rank", "Name", "Points"}}
	for round := range about.Table[0].Rounds {
		rows[0] = append(rows[0], fmt.Sprint("R", round+1))
	}
	for _, row := range about.Table {
		cells := []string{rankText(row.Rank), labelOf(service.Entrant{Name: row.Name, DisplayName: row.DisplayName}, row.Kind), text.Number(row.Points, 1)}
		for _, score := range row.Rounds {
			switch points := text.Number(score.Points, 1); {
			case !score.Played:
				cells = append(cells, "-")
			case !score.Counted:
				cells = append(cells, "("+points+")")
			default:
				cells = append(cells, points)
			}
		}
		rows = append(rows, cells)
	}
	left := make([]bool, len(rows[0]))
	left[1] = true
	return tell(cmd, nil, "%s\n%s", render.Columns(rows, left), about.Rule)
}

func printRound(cmd *cobra.Command, s *service.Service, round int) error {
	record, err := s.Everyone(round)
	if err != nil {
		return err
	}
	rows := [][]string{{"Game", "Rank", "Name", "Mean", "Points", "Status"}}
	for _, line := range record.Lines {
		row := []string{line.Game, "", labelOf(line.Person, line.Kind), "", "", line.Status}
		if line.Standing != nil {
			row[1], row[3], row[4] = rankText(line.FinalRank), text.Number(line.Standing.Mean, 3), text.Number(line.Points(), 1)
		}
		if line.Reason != "" {
			row[5] += ": " + text.Printable(line.Reason)
		}
		rows = append(rows, row)
	}
	return tell(cmd, err, "%s", render.Columns(rows, []bool{true, false, true, false, false, true}))
}

func rankText(rank *int) string {
	if rank == nil {
		return ""
	}
	return strconv.Itoa(*rank)
}

func labelOf(e service.Entrant, kind string) string {
	if kind != season.Entrant {
		return fmt.Sprintf("%s [%s]", text.Printable(e.Name), kind)
	}
	if e.Team != "" {
		return text.Printable(e.Label() + ", in " + e.Team)
	}
	return text.Printable(e.Label())
}
