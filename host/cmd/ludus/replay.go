package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
)

func init() { register(newReplayCommand) }

type replayCommand struct {
	game   game.Game
	number int
	loader play.Loader
	output matchOutput
}

func newReplayCommand() *cobra.Command {
	r := new(replayCommand)
	cmd := &cobra.Command{
		Use:   "replay DIR --game GAME --match N",
		Short: "Tell any match of a finished contest, move by move",
		Example: `  ludus replay results --game weakest-link --match 0
  ludus replay results --game gladiators --match 7 --html match.html`,
		Args: cobra.ExactArgs(1),
		RunE: r.run,
	}
	addGameFlag(cmd, &r.game, "the match's game, if the contest has several")
	cmd.Flags().IntVar(&r.number, "match", 0, "the match's number, from 0")
	requireFlags(cmd, "match")
	addEngineFlag(cmd, &r.loader.Engine)
	r.output.addFlags(cmd)
	return cmd
}

func (r *replayCommand) run(cmd *cobra.Command, args []string) error {
	f, err := archive.Open(args[0])
	if err != nil {
		return err
	}
	d, err := r.division(f.Contest)
	if err != nil {
		return err
	}
	if err := r.output.check(d.Game); err != nil {
		return err
	}
	defer r.loader.Close()
	match, err := r.loader.Replay(cmd.Context(), d, f.Contest.Seed, r.number)
	if err != nil {
		return err
	}
	return r.output.write(cmd, d.Game, match)
}

func (r *replayCommand) division(c *contest.Contest) (*contest.Division, error) {
	switch {
	case r.game != nil:
		return c.Division(r.game.Info().Name)
	case len(c.Divisions) == 1:
		return c.Divisions[0], nil
	}
	return nil, usageErrorf("the contest has %d games; choose one with --game", len(c.Divisions))
}
