package main

import (
	"errors"
	"fmt"
	"io"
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
	var asJSON, headToHead bool
	var bot string
	format := "table"
	cmd := &cobra.Command{
		Use:   "standings DIR",
		Short: "Print the standings of a result folder, or of a served contest's final",
		Long:  "Print the standings that DIR holds, as 'ludus run' prints them. It plays nothing; 'ludus verify' tests them.",
		Example: `  ludus standings results
  ludus standings data/final --format csv > final.csv
  ludus standings results --game gladiators --head-to-head`,
		Args: cobra.ExactArgs(1),
	}
	addGameFlag(cmd, games, &only, "print only this game")
	addChoiceFlag(cmd, "format", format, "how to print the standings", slices.Sorted(maps.Keys(standingsFormats)), func(name string) { format = name })
	cmd.Flags().BoolVar(&asJSON, "json", false, "print results.json, or with --head-to-head a list of records")
	cmd.Flags().BoolVar(&headToHead, "head-to-head", false, "print how each bot did against each other")
	cmd.Flags().StringVar(&bot, "bot", "", "with --head-to-head: only the bot with this `name`")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if bot != "" && !headToHead {
			return usageErrorf("--bot is for --head-to-head")
		} else if asJSON {
			format = "json"
		}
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
		if headToHead {
			return printHeadToHead(cmd, f, bot, format)
		}
		reveal, err := commitment.Read(f.Dir)
		switch {
		case err != nil && !errors.Is(err, commitment.ErrNoReveal):
			return err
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

var headToHeadFormats = map[string]func(w io.Writer, g results.Division, bot string) error{
	"table": standings.WriteHeadToHeadText, "markdown": standings.WriteHeadToHeadMarkdown,
	"csv": standings.WriteHeadToHeadCSV, "json": standings.WriteHeadToHeadJSON,
}

func printHeadToHead(cmd *cobra.Command, f *archive.ResultFolder, bot, format string) error {
	if len(f.Results.Games) != 1 {
		return usageErrorf("the contest has %d games; choose one with --game", len(f.Results.Games))
	} else if err := f.ReadHeadToHead(); err != nil {
		return err
	}
	outcome := f.Results.Games[0]
	g, err := f.Contest.Game(outcome.Game)
	if err != nil {
		return err
	} else if outcome.HeadToHead == nil {
		return fmt.Errorf("%s holds no head to head, which earlier releases did not write; 'ludus matches %[1]s --game %s --bot A --with B' lists a pair's matches", f.Dir, g.Name())
	}
	if bot != "" {
		entry, err := findEntry(g, bot)
		if err != nil {
			return usageErrorf("--bot: %w", err)
		}
		bot = g.Bots[entry].Name
	}
	if format == "table" {
		defer notef(cmd, "To list a pair's matches: ludus matches %s --game %s --bot A --with B", f.Dir, g.Name())
	}
	return headToHeadFormats[format](cmd.OutOrStdout(), outcome, bot)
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
