package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/text"
)

type compareCommand struct {
	field   opponentFlags
	options compare.Options
	json    bool
	strict  bool
}

func newCompareCommand(games game.Catalog) *cobra.Command {
	c := &compareCommand{options: compare.Options{Seed: contest.DefaultSeed}}
	cmd := &cobra.Command{
		Use:   "compare --game GAME OLD NEW...",
		Short: "Say whether a new bot is better than an old one, or which of many is best",
		Long: `Put OLD and NEW in turn into the same field, seats and dice, until it is clear that NEW is
better, worse, or no different beyond a margin. Of more than two bots, find the best: each
stops once another has clearly beaten it. Finished matches are remembered, and not played again.

A bot is a .py, .js, .zip or .wasm file, or house:NAME. The field is the game's house bots, or a contest file's bots.`,
		Example: `  ludus compare --game weakest-link house:sniper fox.wasm
  ludus compare --game weakest-link versions/*.wasm
  ludus compare --game weakest-link fox.wasm:depth=2 fox.wasm:depth=3 fox.wasm:depth=4
  ludus compare --game gladiators --contest contest.toml --margin 0.01 old.wasm new.wasm`,
		Args: cobra.MinimumNArgs(2),
		RunE: c.run,
	}
	c.field.add(cmd, games)
	requireFlags(cmd, "game")
	addSeedFlag(cmd, &c.options.Seed, "decides the seats and the dice")
	addCountFlag(cmd, &c.options.MaxMatches, contest.MaxMatchesPerBot, "max-matches", "stop, undecided, after this many matches for each bot")
	flags := cmd.Flags()
	flags.Var(&parsedFlag{kind: "score", parse: c.setMargin}, "margin", "the largest difference that does not matter (default: the least that a contest could show)")
	flags.BoolVar(&c.strict, "fail-if-worse", false, "of two bots: exit with 1 if the new one is worse, or crashes too often to be ranked")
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

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) > compare.MaxCandidates {
		return usageErrorf("compare takes at most %d bots, and these are %d; to search a range of parameters, use 'ludus tune'", compare.MaxCandidates, len(args))
	}
	if c.strict && len(args) > 2 {
		return usageErrorf("--fail-if-worse takes two bots: the old one, and then the new one")
	}
	field, bots, closeAll, err := c.field.open(cmd, args)
	if err != nil {
		return err
	}
	defer closeAll()
	for i, bot := range bots {
		if first := slices.IndexFunc(bots, func(b contest.Bot) bool { return b.Identity() == bot.Identity() }); first < i {
			notef(cmd, "Note: %s and %s are the same bot.", bots[first].Label(), bot.Label())
		}
	}
	if len(bots) > 2 {
		bots = namedApart(bots)
	}

	status := newStatusLine(cmd)
	if status.terminal != nil {
		c.options.Progress = func(soFar *compare.Race) { status.show(func() string { return raceStatus(soFar) }) }
	}
	race, err := compare.Run(cmd.Context(), field, bots, c.options)
	status.clear()
	// The intervals hold whenever one stops, so Ctrl-C loses nothing.
	if err == nil || race != nil && cmd.Context().Err() != nil {
		err = errors.Join(c.print(cmd, race), err)
		noteMemory(cmd, field)
	}
	if err == nil && c.strict && (race.Pair().Verdict == stats.Worse || race.Pair().New.Disqualified) {
		return errReported
	}
	return err
}

// namedApart calls bots that share a name by their paths, as v1/fox.wasm and v2/fox.wasm.
func namedApart(bots []contest.Bot) []contest.Bot {
	renamed := slices.Clone(bots)
	for i, bot := range bots {
		if slices.ContainsFunc(bots, func(other contest.Bot) bool { return other.Name == bot.Name && other.Origin != bot.Origin }) {
			renamed[i].Name = bot.Label()
		}
	}
	return renamed
}

func (c *compareCommand) print(cmd *cobra.Command, race *compare.Race) error {
	if len(race.Candidates) == 2 {
		return printFindings(cmd, race.Pair(), findings.Compare, c.json)
	}
	return printFindings(cmd, race, findings.Race, c.json)
}

func raceStatus(race *compare.Race) string {
	if len(race.Candidates) == 2 {
		return fmt.Sprintf("%s matches: %s", text.Count(race.Matches), findings.Estimate(race.Pair()))
	}
	left := findings.Left(race)
	return fmt.Sprintf("%s matches: %d of %d left, led by %s", text.Count(race.Matches), len(left), len(race.Candidates), left[0])
}
