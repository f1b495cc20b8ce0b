package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

type playCommand struct {
	game      gameFlag
	seed      string
	settings  settingsFlags
	shuffle   bool
	processes execFlag
	feed      string
	watch     bool
	port      int
	loader    *play.Loader
	output    matchOutput
}

func newPlayCommand(games game.Catalog) *cobra.Command {
	p := &playCommand{seed: contest.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "play --game GAME [BOT...]",
		Short: "Play one match and tell it move by move",
		Long: `Play one match and tell it move by move, with each bot's logs, fuel and faults.

A BOT is a .py, .js, .zip or .wasm file, or house:NAME. The bots take the seats in order, and house bots fill the rest.
With --contest, which takes a contest file or a result folder, a BOT may also be the name of one of its bots.

--exec seats an ordinary process before them, for a debugger. It is not sandboxed, and has no limits.
--watch plays again whenever a file is saved, and shows the match in a browser. A BOT may then be a project's folder, which it builds.`,
		Example: `  ludus play --game weakest-link --shuffle fox.wasm
  ludus play --game water-balloon --rule steps=50 house:chaser house:lobber
  ludus play --game gladiators --html match.html
  ludus play --contest results fox owl
  ludus play --game weakest-link --watch fox
  ludus play --game weakest-link --exec 'python3 bot.py'
  ludus play --game weakest-link --feed turn.json fox.wasm`,
		RunE: p.run,
	}
	addGameFlag(cmd, games, &p.game, "the game to play")
	addSeedFlag(cmd, &p.seed, "decides the dice, the case, and which house bots play")
	p.settings.add(cmd, games, "rules and limits")
	cmd.Flag("contest").Usage = "take the rules, limits and bots' names from this contest file or result folder"
	cmd.Flags().BoolVar(&p.shuffle, "shuffle", false, "draw the seats from the seed")
	p.processes.add(cmd)
	addPathFlag(cmd, &p.feed, "feed", "play no match, but give one bot the messages that --save wrote to this file")
	cmd.Flags().BoolVar(&p.watch, "watch", false, "build and play again on every save, and serve the match's page to this machine")
	addCountFlag(cmd, &p.port, 65535, "port", "with --watch: the page's port (default: any that is free)")
	p.loader = newLoader(cmd, games)
	p.output.addFlags(cmd, games)
	for _, other := range []string{"watch", "shuffle", "html", "save", "format"} {
		cmd.MarkFlagsMutuallyExclusive("feed", other)
	}
	cmd.MarkFlagsMutuallyExclusive("watch", "save")
	return cmd
}

func (p *playCommand) run(cmd *cobra.Command, args []string) error {
	defer p.loader.Close()
	if p.settings.file == "" && len(args) > 0 && isContest(args[0]) { // as replay and matches take it
		p.settings.file, args = args[0], args[1:]
	}
	if p.watch {
		return p.playOnSave(cmd, args)
	} else if p.port != 0 {
		return usageErrorf("--port is for --watch")
	}
	g, err := p.chosenGame()
	if err != nil {
		return err
	}
	if g.Bots, err = p.readBots(g, args); err != nil {
		return err
	}
	if p.feed != "" {
		return p.feedMessages(cmd, g)
	}
	match, err := p.record(cmd.Context(), cmd, g)
	if err != nil {
		return err
	}
	return p.output.write(cmd, g.Game, match)
}

// record plays a match of the processes, the game's bots, and house bots.
func (p *playCommand) record(ctx context.Context, cmd *cobra.Command, g *contest.Division) (*replay.Replay, error) {
	seated, order, err := g.With(slices.Concat(p.processes.bots(), g.Bots)...).SingleMatch(p.seed, p.shuffle)
	if err != nil {
		return nil, usageError{err}
	}
	single := play.Single{Game: g.Single(p.seed, seated...), Seed: p.seed, Seated: seated, Messages: p.output.needsMessages()}
	stop, err := p.processes.start(ctx, cmd, &single, order, g.Info().SeatsOf)
	if err != nil {
		return nil, err
	}
	defer stop()
	return p.loader.RecordSingle(ctx, single)
}

// fedMoves is the JSON of --feed.
type fedMoves struct {
	Format int           `json:"format"`
	Bot    string        `json:"bot"`
	Moves  []replay.Move `json:"moves"`
}

func (p *playCommand) feedMessages(cmd *cobra.Command, g *contest.Division) error {
	bots := slices.Concat(p.processes.bots(), g.Bots)
	if len(bots) != 1 {
		return usageErrorf("--feed takes one bot, or one --exec, and not %d", len(bots))
	}
	messages, err := replay.ReadMessages(p.feed, g.Info().Manifest)
	if err != nil {
		return err
	}
	single := play.Single{Game: g.With(bots...), Seed: p.seed, Seated: bots}
	stop, err := p.processes.start(cmd.Context(), cmd, &single, []int{0}, func(int) []int { return []int{0} })
	if err != nil {
		return err
	}
	moves, err := p.loader.Feed(cmd.Context(), single, messages)
	if stop(); err != nil {
		return err
	}
	if left := len(messages) - len(moves); left > 0 {
		defer notef(cmd, "After that crash, %s left over.", text.Plural(left, "message was", "messages were"))
	}
	return printFindings(cmd, fedMoves{replay.Format, bots[0].Name, moves}, func(fed fedMoves) (told string) {
		var lines []string
		for i := range fed.Moves {
			lines = append(lines, replay.TellMoves(fed.Moves[i:i+1], []string{fed.Bot})...)
		}
		return printable(lines)
	}, p.output.json)
}
