package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
)

type replayCommand struct {
	game   game.Game
	number int
	loader *play.Loader
	output matchOutput
}

func newReplayCommand(games game.Catalog) *cobra.Command {
	r := new(replayCommand)
	cmd := &cobra.Command{
		Use:   "replay DIR --game GAME --match N",
		Short: "Tell any match of a finished contest, move by move",
		Example: `  ludus replay results --game weakest-link --match 0
  ludus replay results --game gladiators --match 7 --html match.html`,
		Args: cobra.ExactArgs(1),
		RunE: r.run,
	}
	addGameFlag(cmd, games, &r.game, "the match's game, if the contest has several")
	cmd.Flags().IntVar(&r.number, "match", 0, "the match's number, from 0")
	requireFlags(cmd, "match")
	r.loader = newLoader(cmd, games)
	r.output.addFlags(cmd, games)
	return cmd
}

func (r *replayCommand) run(cmd *cobra.Command, args []string) error {
	f, err := archive.Open(r.loader.Games, args[0])
	if err != nil {
		return err
	}
	g, err := r.chosenGame(f.Contest)
	if err != nil {
		return err
	}
	if err := r.output.check(g.Game); err != nil {
		return err
	}
	defer r.loader.Close()
	match, err := r.loader.Replay(cmd.Context(), g, f.Contest.Seed, r.number)
	if err != nil {
		return err
	}
	return r.output.write(cmd, g.Game, match)
}

func (r *replayCommand) chosenGame(c *contest.Contest) (*contest.Game, error) {
	switch {
	case r.game != nil:
		return c.Game(r.game.Info().Name)
	case len(c.Games) == 1:
		return c.Games[0], nil
	}
	return nil, usageErrorf("the contest has %d games; choose one with --game", len(c.Games))
}
