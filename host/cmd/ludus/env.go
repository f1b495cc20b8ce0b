package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/play/training"
)

type envCommand struct {
	game     gameFlag
	settings settingsFlags
	seed     string
	jobs     int
	client   bool
	loader   *play.Loader
}

func newEnvCommand(games game.Catalog) *cobra.Command {
	e := &envCommand{seed: contest.DefaultSeed}
	cmd := &cobra.Command{
		Use:   "env --game GAME [BOT...]",
		Short: "Let a learner play many matches at once, over stdin and stdout",
		Long: `Gives a learner one seat in each of many matches, for training. The other seats go to
the BOTs, or else to the entries of --contest, or else to the house bots.

Each line of stdin is a request, and is answered by one line on stdout:

  {"reset":N,"seed":"TEXT"}   begins N matches, and returns the learner's first message in each
  {"step":[REPLY,…]}          gives one reply to each, and returns the next messages and any scores

With --client it writes ludus_env.py, which does this in the shape of Gymnasium.`,
		Example: `  ludus env --client
  echo '{"reset":2}' | ludus env --game weakest-link`,
		RunE: e.run,
	}
	addGameFlag(cmd, games, &e.game, "the game to play")
	e.settings.add(cmd, games, "opponents, rules and limits")
	addSeedFlag(cmd, &e.seed, "decides the seats and dice, until a reset gives another")
	addCountFlag(cmd, &e.jobs, training.MaxMatches, "jobs", "cores to step the matches on (default: all)")
	cmd.Flags().BoolVar(&e.client, "client", false, "write the Python client, "+training.ClientName+", in this folder")
	cmd.MarkFlagsMutuallyExclusive("game", "client")
	e.loader = inThisProcess(newLoader(cmd, games))
	return cmd
}

func (e *envCommand) run(cmd *cobra.Command, args []string) error {
	if e.client {
		if len(args) > 0 {
			return usageErrorf("--client takes no name; it writes %s in this folder", training.ClientName)
		}
		return writeEnvClient(cmd)
	}
	g, err := e.opponents(args)
	if err != nil {
		return err
	}
	defer e.loader.Close()
	loaded, err := e.loader.Load(cmd.Context(), g, e.seed)
	if err != nil {
		return err
	}
	defer loaded.Close()
	env := training.New(cmd.Context(), loaded, e.jobs)
	defer env.Close()
	return env.Serve(cmd.InOrStdin(), cmd.OutOrStdout())
}

func (e *envCommand) opponents(args []string) (*contest.Division, error) {
	chosen, err := e.game.findIn(e.settings.file)
	if err != nil {
		return nil, err
	} else if chosen == nil {
		return nil, usageErrorf("choose a game with --game, or write the Python client with --client")
	}
	g, err := e.settings.of(chosen)
	if err != nil {
		return nil, err
	}
	switch {
	case len(args) > 0:
		g.Bots, err = botfile.ReadAll(e.loader.Games, chosen, args)
	case e.settings.file == "":
		g.Bots = contest.HouseBots(g)
	default:
		var entered *contest.Contest
		if entered, err = contestfile.Load(e.loader.Games, e.settings.file, chosen); err == nil {
			g.Bots, err = entered.Games[0].Bots, contest.SortBots(entered.Games[0].Bots)
		}
	}
	if err == nil && len(g.Bots) == 0 {
		err = fmt.Errorf("%s has no bots to play against", g.Name())
	}
	return g, err
}

func writeEnvClient(cmd *cobra.Command) error {
	const name = training.ClientName
	if present, err := os.ReadFile(name); files.Exists(name) && (err != nil || !bytes.Equal(present, training.Client)) {
		return fmt.Errorf("there is another %s here; move it away first", name)
	}
	if err := files.WriteAtomically(name, training.Client); err != nil {
		return err
	}
	notef(cmd, "Wrote %s. Start with: from ludus_env import Env, VectorEnv", name)
	return nil
}
