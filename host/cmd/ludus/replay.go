package main

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
)

type replayCommand struct {
	game   gameFlag
	number int
	seed   string
	loader *play.Loader
	output matchOutput
}

func newReplayCommand(games game.Catalog) *cobra.Command {
	r := new(replayCommand)
	cmd := &cobra.Command{
		Use:   "replay DIR --game GAME --match N",
		Short: "Tell any match of a contest, move by move",
		Long:  "Tell any match of the result folder DIR, move by move. In place of DIR, a contest file gives the matches that it would play.",
		Example: `  ludus replay results --game weakest-link --match 0
  ludus replay results --game gladiators --match 7 --html match.html`,
		Args: cobra.ExactArgs(1),
		RunE: r.run,
	}
	addGameFlag(cmd, games, &r.game, "the match's game, if the contest has several")
	cmd.Flags().IntVar(&r.number, "match", 0, "the match's number, from 0")
	requireFlags(cmd, "match")
	addSeedFlag(cmd, &r.seed, "with a contest file: use this seed, not the file's")
	r.loader = newLoader(cmd, games)
	r.output.addFlags(cmd, games)
	return cmd
}

func (r *replayCommand) run(cmd *cobra.Command, args []string) error {
	defer r.loader.Close()
	c, err := r.open(cmd, args)
	if err != nil {
		return err
	}
	g, err := r.chosenGame(c)
	if err != nil {
		return err
	}
	if err := r.output.check(g.Game); err != nil {
		return err
	}
	match, err := r.loader.Replay(cmd.Context(), g, c.Seed, r.number)
	if err != nil {
		return err
	}
	return r.output.write(cmd, g.Game, match)
}

// open returns a result folder's contest, or a contest file's as a run would settle it.
func (r *replayCommand) open(cmd *cobra.Command, args []string) (*contest.Contest, error) {
	if !strings.EqualFold(filepath.Ext(args[0]), ".toml") {
		if r.seed != "" {
			return nil, usageErrorf("--seed is for a contest file; a result folder has its own")
		}
		f, err := archive.Open(r.loader.Games, args[0])
		if err != nil {
			return nil, err
		}
		return f.Contest, nil
	}
	c, err := loadContest(args, r.game)
	if err != nil {
		return nil, err
	}
	c.Seed = cmp.Or(r.seed, c.Seed)
	admitted, err := r.loader.Admit(cmd.Context(), c, true)
	if err != nil {
		return nil, err
	}
	admitted.Close()
	return admitted.Settled, nil
}

func (r *replayCommand) chosenGame(c *contest.Contest) (*contest.Game, error) {
	switch chosen, err := r.game.find(c.Catalog()); {
	case err != nil:
		return nil, err
	case chosen != nil:
		return c.Game(chosen.Info().Name)
	case len(c.Games) == 1:
		return c.Games[0], nil
	}
	return nil, usageErrorf("the contest has %d games; choose one with --game", len(c.Games))
}
