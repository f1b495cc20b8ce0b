package main

import (
	"github.com/spf13/cobra"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/text"
)

// opponentFlags say whom candidates play against, and where.
type opponentFlags struct {
	game     gameFlag
	settings settingsFlags
	jobs     int
	fresh    bool
	loader   *play.Loader
	hub      natsFlags
}

func (f *opponentFlags) add(cmd *cobra.Command, games game.Catalog) {
	addGameFlag(cmd, games, &f.game, "the game to play")
	f.settings.add(cmd, games, "opponents, rules and limits")
	addJobsFlag(cmd, &f.jobs)
	f.loader = newLoader(cmd, games)
	cmd.Flags().BoolVar(&f.fresh, "no-cache", false, "play every match, and remember none")
	f.hub.add(cmd, "hand the matches to workers through this NATS server")
}

// open reads the bots that arguments name, and returns them with their field.
func (f *opponentFlags) open(cmd *cobra.Command, args []string) (field *play.Opponents, bots []contest.Bot, closeAll func(), err error) {
	chosen, err := f.game.findIn(f.settings.file)
	if err != nil {
		return nil, nil, nil, err
	}
	if bots, err = botfile.ReadAll(f.loader.Games, chosen, args); err != nil {
		return nil, nil, nil, err
	}
	g, err := f.opponents(chosen, bots)
	if err != nil {
		return nil, nil, nil, err
	}
	executor, disconnect, err := f.hub.executorOr(cmd, f.jobs)
	if err != nil {
		return nil, nil, nil, err
	}
	return &play.Opponents{Loader: f.loader, Game: g, Executor: executor, Remember: !f.fresh}, bots, func() {
		disconnect()
		f.loader.Close()
	}, nil
}

func (f *opponentFlags) opponents(chosen game.Game, candidates []contest.Bot) (*contest.Division, error) {
	g, err := f.settings.of(chosen)
	if err != nil {
		return nil, err
	} else if g.Bots = contest.HouseBots(g); f.settings.file == "" || g.IsSolo() { // whose bots never meet
		return g, nil
	}
	entered, err := contestfile.Load(f.loader.Games, f.settings.file, chosen)
	if err != nil {
		return nil, err
	}
	g.Bots, g.Refused = compare.Opponents(entered.Games[0].Bots, candidates), entered.Games[0].Refused
	return g, nil
}

// noteMemory says how much was remembered, and after Ctrl-C how to go on.
func noteMemory(cmd *cobra.Command, field *play.Opponents) {
	if field.Remembered > 0 {
		notef(cmd, "Played %s, and remembered %s from earlier runs.", text.Plural(field.Played, "match", "matches"), text.Count(field.Remembered))
	}
	if cmd.Context().Err() != nil && field.Remember {
		notef(cmd, "Finished matches are remembered. To go on, run the same command again.")
	}
}
