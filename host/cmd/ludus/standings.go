package main

import (
	"errors"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/render/standings"
)

func newStandingsCommand(games game.Catalog) *cobra.Command {
	var only gameFlag
	var asJSON bool
	format := "table"
	cmd := &cobra.Command{
		Use:   "standings DIR",
		Short: "Print the standings of a result folder, or of a served contest's final",
		Long:  "Print the standings that DIR holds, as 'ludus run' prints them. It plays nothing; 'ludus verify' tests them.",
		Example: `  ludus standings results
  ludus standings data/final --format csv > final.csv`,
		Args: cobra.ExactArgs(1),
	}
	addGameFlag(cmd, games, &only, "print only this game")
	addChoiceFlag(cmd, "format", format, "how to print the standings", slices.Sorted(maps.Keys(standingsFormats)), func(name string) { format = name })
	cmd.Flags().BoolVar(&asJSON, "json", false, "print results.json, not the standings")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f, err := archive.Open(games, args[0])
		if err != nil {
			return err
		}
		if name := only.name(); name != "" {
			if _, err := f.Contest.Game(name); err != nil {
				return err
			}
			f.Results.Games = slices.DeleteFunc(f.Results.Games, func(g results.Division) bool { return g.Game != name })
		}
		reveal, err := commitment.Read(f.Dir)
		switch {
		case err != nil && !errors.Is(err, commitment.ErrNoReveal):
			return err
		case asJSON:
			format = "json"
		case format == "csv":
			return standings.WriteEntriesCSV(cmd.OutOrStdout(), f.Results, entriesOf(f.Contest, reveal))
		}
		for _, removal := range reveal.Removed {
			notef(cmd, "Removed from %s after the close: %s (%s)", removal.Game, removal.Bot, removal.Reason)
		}
		return standingsFormats[format](cmd.OutOrStdout(), f.Contest.Catalog(), f.Results)
	}
	return cmd
}

// entriesOf tells the house's bots from the others. In a final, those are all that the organiser listed. reveal is zero for any other folder.
func entriesOf(c *contest.Contest, reveal commitment.Reveal) map[string]standings.Entries {
	games := map[string]standings.Entries{}
	for _, g := range c.Games {
		entries, entered := standings.Entries{House: map[string]bool{}}, map[string]string{}
		for _, entry := range reveal.Entries {
			if entry.Game == g.Name() {
				entered[entry.Bot] = entry.SHA256
			}
		}
		for _, bot := range g.Entered() {
			if reveal.Secret != "" {
				entries.House[bot.Name] = entered[bot.Name] == ""
			} else {
				entries.House[bot.Name] = contest.Bot{Name: bot.BaseName(), Blob: bot.Blob}.IsHouse(g)
			}
		}
		for _, removal := range reveal.Removed {
			if removal.Game == g.Name() {
				entries.Removed = append(entries.Removed, results.Refused{Bot: removal.Bot, SHA256: entered[removal.Bot]})
			}
		}
		games[g.Name()] = entries
	}
	return games
}
