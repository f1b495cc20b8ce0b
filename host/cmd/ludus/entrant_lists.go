package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/game"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

func newListEntrantsCommand(games game.Catalog) *cobra.Command {
	var uploads bool
	cmd := &cobra.Command{Use: "list", Short: "List the entrants and their bots", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&uploads, "uploads", false, "give each entrant's last upload to each game a row, with its time and what went wrong")
	return dataFolder{games: games}.on(cmd, func(cmd *cobra.Command, s *service.Service, _ []string) error {
		accounts, err := s.Accounts()
		if err != nil {
			return err
		} else if uploads {
			return printRows(cmd, uploadRows(accounts))
		}
		return printRows(cmd, entrantRows(accounts))
	})
}

func entrantRows(entrants []service.Account) [][]string {
	rows := [][]string{{"Name", "Role", "Token", "Bots"}}
	for _, e := range entrants {
		role, token := "entrant", "valid"
		if e.Organiser {
			role = "organiser"
		} else if e.IsTeam {
			role, token = "team", "-"
		} else if e.Team != "" {
			role = "in " + e.Team
		}
		if e.Revoked {
			token = "revoked"
		}
		var bots []string
		for _, submission := range e.Submissions {
			bot := fmt.Sprintf("%s v%d", submission.Game, submission.Version)
			if status := submission.Status(); status != "active" {
				bot += " (" + status + ")"
			}
			bots = append(bots, bot)
		}
		for _, b := range e.NotEntered {
			bots = append(bots, fmt.Sprintf("%s upload %s", b.Game, b.Status()))
		}
		rows = append(rows, []string{e.Label(), role, token, strings.Join(bots, ", ")})
	}
	return rows
}

func uploadRows(entrants []service.Account) [][]string {
	rows := [][]string{{"Name", "Game", "Version", "Received (UTC)", "Status", "Note"}}
	for _, e := range entrants {
		for _, s := range e.Submissions {
			rows = append(rows, []string{e.Label(), s.Game, fmt.Sprint(s.Version), minute(s.ReceivedAt), s.Status(), s.Warning()})
		}
		for _, b := range e.NotEntered {
			rows = append(rows, []string{e.Label(), b.Game, "-", minute(b.ReceivedAt), b.Status(), text.Printable(b.FileName + " " + b.Reason)})
		}
		if len(e.Submissions)+len(e.NotEntered) == 0 && !e.Organiser && e.Team == "" {
			seen := "has not signed in"
			if !e.SignedInAt.IsZero() {
				seen = "last signed in " + minute(e.SignedInAt)
			}
			rows = append(rows, []string{e.Label(), "-", "-", "-", "no bot", seen})
		}
	}
	return rows
}

func minute(t time.Time) string { return t.Format("2006-01-02 15:04") }

func listCopies(cmd *cobra.Command, s *service.Service, _ []string) error {
	found, err := s.Copies()
	if err != nil {
		return err
	}
	displayNames, err := s.DisplayNames()
	if err != nil {
		return err
	}
	label := func(name string) string { return service.Entrant{Name: name, DisplayName: displayNames[name]}.Label() }
	if found.Pending > 0 {
		notef(cmd, "Uploads that the server has still to compare: %d.", found.Pending)
	}
	var parts []string
	for _, g := range found.Groups {
		rows := [][]string{{"  " + label(g.Original), "", "", "first, in the contest file", ""}}
		if g.First != nil {
			rows[0] = []string{rows[0][0], fmt.Sprint("v", g.First.Version), g.First.ReceivedAt.Format(time.RFC3339), "first", ""}
		}
		for _, c := range g.Later {
			how, now := text.Number(100*c.Agreement, 1)+"% of moves", c.Last.State
			if c.Identical {
				how = "the same bytes"
			}
			if c.Last.Active {
				now = "plays it now"
			}
			rows = append(rows, []string{"  " + label(c.Entrant), fmt.Sprint("v", c.Version), c.ReceivedAt.Format(time.RFC3339), how, now})
		}
		parts = append(parts, g.Game+": one strategy, in the order of upload\n"+leftColumns(rows))
	}
	starters := map[string][]string{}
	for _, starter := range found.Starters {
		starters[starter.Game] = append(starters[starter.Game], label(starter.Entrant))
	}
	parts = []string{cmp.Or(strings.Join(parts, "\n"), "No copy has been found.\n")}
	for _, game := range slices.Sorted(maps.Keys(starters)) {
		parts = append(parts, fmt.Sprintf("%s: starters, unchanged or nearly so: %s\n", game, strings.Join(starters[game], ", ")))
	}
	return tell(cmd, nil, "%s", strings.Join(parts, "\n"))
}
