package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/tune"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
)

type tuneCommand struct {
	field   opponentFlags
	ranges  []tune.Range
	options tune.Options
	json    bool
}

func newTuneCommand(games game.Catalog) *cobra.Command {
	c := &tuneCommand{options: tune.Options{Seed: contest.DefaultSeed}}
	cmd := &cobra.Command{
		Use:   "tune BOT --game GAME --param NAME=LOW..HIGH",
		Short: "Search for the best values of a bot's parameters",
		Long: `Search for the values at which BOT scores most, and then test them against BOT as it is, on fresh dice.
A bot reads a parameter with ludus.param(name, default). The field is the game's house bots, or a contest file's bots.

Finished matches are remembered, so after Ctrl-C the same command goes on where it stopped.`,
		Example: `  ludus tune fox.wasm --game weakest-link --param greed=0..1
  ludus tune fox.py --game gladiators --param fear=-2..2 --param depth=1..6:int
  ludus tune fox.wasm:depth=3 --game nim --contest contest.toml --param greed=0..1 --matches 100000`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	c.field.add(cmd, games)
	cmd.Flags().Var(&parsedFlag{kind: "range", parse: c.addRange}, "param", "a parameter to search, as greed=0..1, or depth=1..6:int for whole numbers; may be repeated")
	requireFlags(cmd, "game", "param")
	addSeedFlag(cmd, &c.options.Seed, "decides the candidates, the seats and the dice")
	addCountFlag(cmd, &c.options.Budget, contest.MaxMatchesPerBot, "matches", "about the most matches to play in all (default: a minute's worth on two cores, or more if they are dear)")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the result as JSON")
	return cmd
}

func (c *tuneCommand) addRange(written string) error {
	r, err := tune.ParseRange(written)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(c.ranges, func(other tune.Range) bool { return other.Name == r.Name }):
		return fmt.Errorf("%s has a range already", r.Name)
	case len(c.ranges) == tune.MaxRanges:
		return fmt.Errorf("a search takes at most %d parameters; tune them in groups", tune.MaxRanges)
	}
	c.ranges = append(c.ranges, r)
	return nil
}

func (c *tuneCommand) run(cmd *cobra.Command, args []string) error {
	field, bots, closeAll, err := c.field.open(cmd, args)
	if err != nil {
		return err
	}
	defer closeAll()

	bar := newProgressBar(cmd)
	if bar.terminal != nil {
		c.options.Progress = func(step string, matches, budget int) {
			bar.show(play.Progress{Game: step, Played: min(matches, budget), Matches: budget})
		}
	}
	c.options.Staged = func(soFar *tune.Result) {
		bar.clear()
		notef(cmd, "%s", findings.Stage(soFar))
	}
	result, err := tune.Run(cmd.Context(), field, bots[0], c.ranges, c.options)
	bar.clear()
	if result != nil && (err == nil || cmd.Context().Err() != nil) {
		tuned := joinWords([]string{bots[0].WithParams(result.Params).Label()})
		err = errors.Join(printFindings(cmd, result, func(r *tune.Result) string { return findings.Tune(r, tuned) }, c.json), err)
	}
	noteMemory(cmd, field)
	return err
}
