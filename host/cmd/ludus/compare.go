package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
)

type compareCommand struct {
	game     gameFlag
	settings settingsFlags
	options  compare.Options
	loader   *play.Loader
	json     bool
}

func newCompareCommand(games game.Catalog) *cobra.Command {
	c := &compareCommand{options: compare.Options{Seed: contest.DefaultSeed}}
	cmd := &cobra.Command{
		Use:   "compare --game GAME OLD NEW",
		Short: "Say whether a new bot is better than an old one",
		Long: `Put OLD and NEW in turn into the same field, seats and dice, until it is clear that NEW is
better, worse, or no different beyond a margin.

A bot is a .py, .js, .zip or .wasm file, or house:NAME. The field is the game's house bots, or a contest file's bots.`,
		Example: `  ludus compare --game weakest-link house:sniper fox.wasm
  ludus compare --game gladiators --contest contest.toml --margin 0.01 old.wasm new.wasm`,
		Args: cobra.ExactArgs(2),
		RunE: c.run,
	}
	addGameFlag(cmd, games, &c.game, "the game to play")
	requireFlags(cmd, "game")
	c.settings.add(cmd, games, "opponents, rules and limits")
	addSeedFlag(cmd, &c.options.Seed, "decides the seats and the dice")
	addCountFlag(cmd, &c.options.MaxMatches, contest.MaxMatchesPerBot, "max-matches", "stop, undecided, after this many matches for each bot")
	addJobsFlag(cmd, &c.options.Jobs)
	c.loader = newLoader(cmd, games)
	flags := cmd.Flags()
	flags.Var(&parsedFlag{kind: "score", parse: c.setMargin}, "margin", "the largest difference that does not matter (default: the least that a contest could show)")
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	return cmd
}

func (c *compareCommand) setMargin(value string) (err error) {
	c.options.Margin, err = strconv.ParseFloat(value, 64)
	if margin := c.options.Margin; err != nil || math.IsNaN(margin) || math.IsInf(margin, 0) || margin <= 0 {
		return errors.New("must be a number above 0")
	}
	return nil
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) (err error) {
	chosen, err := c.game.findIn(c.settings.file)
	if err != nil {
		return err
	}
	bots, err := readBots(c.loader.Games, chosen, args)
	if err != nil {
		return err
	}
	g, err := c.settings.of(chosen)
	if err != nil {
		return err
	}
	g.Bots = contest.HouseBots(g)
	if c.settings.file != "" {
		entered, err := contestfile.Load(c.loader.Games, c.settings.file, chosen)
		if err != nil {
			return err
		}
		g.Bots, g.Refused = compare.Opponents(entered.Games[0].Bots, bots), entered.Games[0].Refused
	}
	if bots[0].SHA256 == bots[1].SHA256 {
		notef(cmd, "Note: %s and %s are the same bot.", bots[0].Label(), bots[1].Label())
	}

	defer c.loader.Close()
	clearProgress := c.showProgress(cmd)
	result, err := compare.Run(cmd.Context(), c.loader, g, bots[0], bots[1], c.options)
	clearProgress()
	// The interval holds whenever one stops, so Ctrl-C loses nothing.
	if err == nil || result != nil && cmd.Context().Err() != nil {
		err = errors.Join(printFindings(cmd, result, findings.Compare, c.json), err)
	}
	return err
}

// showProgress keeps the estimate on one line of a terminal: there is no end to draw a bar to.
func (c *compareCommand) showProgress(cmd *cobra.Command) (clearLine func()) {
	terminal := newProgressBar(cmd).terminal
	if terminal == nil {
		return func() {}
	}
	width := 0
	often := rate.Sometimes{Interval: redrawInterval}
	c.options.Progress = func(soFar *compare.Result) {
		often.Do(func() {
			line := fmt.Sprintf("%d matches: %s", soFar.Matches, findings.Estimate(soFar))
			width = max(width, len(line))
			fmt.Fprintf(terminal, "\r%-*s", width, line)
		})
	}
	return func() { fmt.Fprintf(terminal, "\r%s\r", strings.Repeat(" ", width)) }
}
