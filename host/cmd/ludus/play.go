package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
)

type playCommand struct {
	game     gameFlag
	seed     string
	settings settingsFlags
	shuffle  bool
	loader   *play.Loader
	output   matchOutput
}

func newPlayCommand(games game.Catalog) *cobra.Command {
	p := &playCommand{seed: contest.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "play --game GAME [BOT...]",
		Short: "Play one match and tell it move by move",
		Long: `Play one match and tell it move by move, with each bot's logs, fuel and faults.

A BOT is a .py, .js, .zip or .wasm file, or house:NAME. The bots take the seats in order, and house bots fill the rest.`,
		Example: `  ludus play --game weakest-link --shuffle fox.wasm
  ludus play --game water-balloon --rule steps=50 house:chaser house:lobber
  ludus play --game gladiators --html match.html`,
		RunE: p.run,
	}
	addGameFlag(cmd, games, &p.game, "the game to play")
	requireFlags(cmd, "game")
	addSeedFlag(cmd, &p.seed, "decides the dice, and which house bots play")
	p.settings.add(cmd, games, "rules and limits")
	cmd.Flags().BoolVar(&p.shuffle, "shuffle", false, "draw the seats from the seed")
	p.loader = newLoader(cmd, games)
	p.output.addFlags(cmd, games)
	return cmd
}

func (p *playCommand) run(cmd *cobra.Command, args []string) (err error) {
	chosen, err := p.game.findIn(p.settings.file)
	if err != nil {
		return err
	}
	if err := p.output.check(chosen); err != nil {
		return err
	}
	g, err := p.settings.of(chosen)
	if err != nil {
		return err
	}
	if g.Bots, err = readBots(p.loader.Games, chosen, args); err != nil {
		return err
	}
	if g.Bots, _, err = g.SingleMatch(p.seed, p.shuffle); err != nil {
		return usageError{err}
	}
	defer p.loader.Close()
	match, err := p.loader.Record(cmd.Context(), g, p.seed, 0, g.Bots)
	if err != nil {
		return err
	}
	return p.output.write(cmd, chosen, match)
}
