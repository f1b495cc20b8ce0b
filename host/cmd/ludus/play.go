package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
)

func init() { register(newPlayCommand) }

type playCommand struct {
	game     game.Game
	seed     string
	settings string
	rules    []string
	shuffle  bool
	loader   play.Loader
	output   matchOutput
}

func newPlayCommand() *cobra.Command {
	p := &playCommand{seed: contest.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "play --game GAME [BOT...]",
		Short: "Play one match and tell it move by move",
		Long: `Play one match and tell it move by move, with each bot's logs, fuel and faults.

A BOT is a .wasm file or house:NAME. The bots take the seats in order, and house bots fill the rest.`,
		Example: `  ludus play --game weakest-link --shuffle fox.wasm
  ludus play --game water-balloon --rule steps=50 house:chaser house:lobber
  ludus play --game gladiators --html match.html`,
		RunE: p.run,
	}
	addGameFlag(cmd, &p.game, "the game to play")
	requireFlags(cmd, "game")
	addSeedFlag(cmd, &p.seed, "decides the dice, and which house bots play")
	addPathFlag(cmd, &p.settings, "contest", "take the rules and limits from this contest file")
	addRuleFlag(cmd, &p.rules)
	cmd.Flags().BoolVar(&p.shuffle, "shuffle", false, "draw the seats from the seed")
	addEngineFlag(cmd, &p.loader.Engine)
	p.output.addFlags(cmd)
	return cmd
}

func (p *playCommand) run(cmd *cobra.Command, args []string) (err error) {
	if err := p.output.check(p.game); err != nil {
		return err
	}
	d := contest.NewDivision(p.game)
	if p.settings != "" {
		if d, err = contest.LoadSettings(p.settings, d.Name()); err != nil {
			return err
		}
	}
	if err := d.SetRules(p.rules); err != nil {
		return usageErrorf("--rule: %w", err)
	}
	for _, argument := range args {
		bot, err := contest.ReadBot(d.Name(), argument)
		if err != nil {
			return err
		}
		d.Bots = append(d.Bots, bot)
	}
	lineup, err := d.FillSeats(p.seed, p.shuffle)
	if err != nil {
		return usageError{err}
	}

	defer p.loader.Close()
	field, err := p.loader.Field(cmd.Context(), d, p.seed)
	if err != nil {
		return err
	}
	match, err := field.Record(cmd.Context(), 0, lineup)
	if err != nil {
		return err
	}
	return p.output.write(cmd, p.game, match)
}
