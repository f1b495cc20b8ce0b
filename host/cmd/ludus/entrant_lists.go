package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

func newListEntrantsCommand() *cobra.Command {
	var uploads bool
	cmd := &cobra.Command{Use: "list", Short: "List the entrants and their bots", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&uploads, "uploads", false, "give each entrant's last upload to each game a row, with its time and what went wrong")
	return onDataFolder(cmd, store.Open, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		standing, err := entrantsStanding(s)
		if err != nil {
			return err
		} else if uploads {
			return printRows(cmd, uploadRows(standing))
		}
		return printRows(cmd, entrantRows(standing))
	})
}

// listedEntrant is an account, with how each of its latest submissions does.
type listedEntrant struct {
	store.Account
	trials []store.Trial
}

func entrantsStanding(s *store.Store) (all []listedEntrant, _ error) {
	roster, err := s.Accounts()
	if err != nil {
		return nil, err
	}
	rankings := map[string]*store.Ranking{}
	for _, account := range roster {
		listed := listedEntrant{Account: account}
		for _, submission := range account.Submissions {
			if _, read := rankings[submission.Game]; !read {
				if rankings[submission.Game], err = s.Ranking(submission.Game, 0); err != nil && !denial.Is(err, denial.NotFound) {
					return nil, err
				}
			}
			trial, err := s.TrialOf(submission, rankings[submission.Game])
			if err != nil {
				return nil, err
			}
			listed.trials = append(listed.trials, trial)
		}
		all = append(all, listed)
	}
	return all, nil
}

func entrantRows(entrants []listedEntrant) [][]string {
	rows := [][]string{{"Name", "Role", "Token", "Bots"}}
	for _, e := range entrants {
		role, token := "entrant", "valid"
		if e.Organiser {
			role = "organiser"
		}
		if e.Revoked {
			token = "revoked"
		}
		var bots []string
		for i, submission := range e.Submissions {
			bot := fmt.Sprintf("%s v%d", submission.Game, submission.Version)
			if status := statusOf(submission, e.trials[i]); status != store.Playing {
				bot += " (" + status + ")"
			}
			bots = append(bots, bot)
		}
		for _, b := range e.Setbacks {
			bots = append(bots, fmt.Sprintf("%s upload %s", b.Game, setbackStatus(b)))
		}
		rows = append(rows, []string{e.Label(), role, token, strings.Join(bots, ", ")})
	}
	return rows
}

func uploadRows(entrants []listedEntrant) [][]string {
	rows := [][]string{{"Name", "Game", "Version", "Received (UTC)", "Status", "Note"}}
	for _, e := range entrants {
		for i, s := range e.Submissions {
			rows = append(rows, []string{e.Label(), s.Game, fmt.Sprint(s.Version), minute(s.ReceivedAt), statusOf(s, e.trials[i]), e.trials[i].Warning()})
		}
		for _, b := range e.Setbacks {
			rows = append(rows, []string{e.Label(), b.Game, "-", minute(b.ReceivedAt), setbackStatus(b), text.Printable(b.FileName + " " + b.Reason)})
		}
		if len(e.Submissions)+len(e.Setbacks) == 0 && !e.Organiser {
			seen := "has not signed in"
			if !e.SignedInAt.IsZero() {
				seen = "last signed in " + minute(e.SignedInAt)
			}
			rows = append(rows, []string{e.Label(), "-", "-", "-", "no bot", seen})
		}
	}
	return rows
}

func statusOf(s store.Submission, trial store.Trial) string {
	if s.Active && trial.Crashing {
		return "crashes"
	}
	return s.State
}

func setbackStatus(b store.Setback) string {
	if b.Held != "" {
		return "held back"
	}
	return "refused"
}

func minute(t time.Time) string { return t.Format("2006-01-02 15:04") }

func listCopies(cmd *cobra.Command, s *store.Store, _ []string) error {
	found, err := s.Copies()
	if err != nil {
		return err
	}
	displayNames, err := s.DisplayNames()
	if err != nil {
		return err
	}
	label := func(name string) string { return store.Entrant{Name: name, DisplayName: displayNames[name]}.Label() }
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
