package main

import (
	"io"
	"math"

	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/matches"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/render/matchlist"
)

type matchesCommand struct {
	source matchSource
	query  matches.Query
	bot    string
	with   []string
	csv    bool
}

func newMatchesCommand(games game.Catalog) *cobra.Command {
	m := new(matchesCommand)
	cmd := &cobra.Command{
		Use:   "matches DIR",
		Short: "List a contest's matches as JSON Lines or CSV",
		Long: `Plays the matches of the result folder DIR again, on all cores, and prints them in order.
In place of DIR, a contest file gives the matches that it would play.

JSON Lines has a line for each match. CSV has a row for each seat, or with --messages for each move.`,
		Example: `  ludus matches results --game weakest-link --bot fox --lost --limit 10
  ludus matches results --game gladiators --format csv > matches.csv
  ludus matches results --game weakest-link --bot fox --faulted --messages`,
		Args: cobra.ExactArgs(1),
		RunE: m.run,
	}
	m.source.addFlags(cmd, games)
	flags := cmd.Flags()
	flags.StringVar(&m.bot, "bot", "", "only matches of the bot with this `name`")
	flags.StringArrayVar(&m.with, "with", nil, "only matches that also seat the bot with this `name`; may be repeated")
	flags.BoolVar(&m.query.Lost, "lost", false, "only matches in which another bot scored more than --bot")
	flags.BoolVar(&m.query.Won, "won", false, "only matches in which --bot scored more than every other bot")
	flags.BoolVar(&m.query.Faulted, "faulted", false, "only matches with a fault: of --bot, or else of any bot")
	flags.BoolVar(&m.query.Messages, "messages", false, "add every move, with its message, reply and log")
	cmd.MarkFlagsMutuallyExclusive("lost", "won")
	addCountFlag(cmd, &m.query.Limit, math.MaxInt32, "limit", "stop after printing so many matches")
	addChoiceFlag(cmd, "format", "jsonl", "how to print them", []string{"jsonl", "csv"}, func(name string) { m.csv = name == "csv" })
	addJobsFlag(cmd, &m.query.Jobs)
	return cmd
}

func (m *matchesCommand) run(cmd *cobra.Command, args []string) error {
	hasBot := cmd.Flags().Changed("bot")
	if (m.query.Lost || m.query.Won) && !hasBot {
		return usageErrorf("--lost and --won need --bot, to say whose matches")
	}
	defer inThisProcess(m.source.loader).Close()
	g, seed, err := m.source.open(cmd, args[0])
	if err != nil {
		return err
	}
	if err := m.findBots(g, hasBot); err != nil {
		return err
	}
	loaded, err := m.source.loader.Load(cmd.Context(), g, seed)
	if err != nil {
		return err
	}
	defer loaded.Close()

	header, encode := "", matchlist.JSONLines(g, m.query.Messages)
	if m.csv {
		header, encode = matchlist.CSV(g, m.query.Messages)
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), header); err != nil {
		return err
	}
	written, err := m.query.Stream(cmd.Context(), loaded, encode, cmd.OutOrStdout())
	if err == nil && written == 0 {
		notef(cmd, "No match of %s fits.", g.Name())
	}
	return err
}

func (m *matchesCommand) findBots(g *contest.Division, hasBot bool) error {
	if hasBot {
		bot, err := findEntry(g, m.bot)
		if err != nil {
			return usageErrorf("--bot: %w", err)
		}
		m.query.Bot = &bot
	}
	for _, name := range m.with {
		bot, err := findEntry(g, name)
		if err != nil {
			return usageErrorf("--with: %w", err)
		}
		m.query.With = append(m.query.With, bot)
	}
	return nil
}
