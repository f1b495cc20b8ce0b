package play

import (
	"context"
	"errors"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
)

// Replay plays one match of a settled game again. It loads only the bots that are seated there.
func (l *Loader) Replay(ctx context.Context, g *contest.Game, seed string, number int) (*replay.Replay, error) {
	if count := g.Matches(); number < 0 || number >= count {
		return nil, fmt.Errorf("%s has matches 0 to %d, and no match %d", g.Name(), count-1, number)
	}
	var seated []contest.Bot
	for _, bot := range g.Plan(seed).NewSeating().Lineup(number) {
		seated = append(seated, g.Bots[bot])
	}
	return l.Record(ctx, g, seed, number, seated)
}

// Record plays any bots, given by seat, with the dice of one of a game's matches. A referee's failure is part of the replay.
func (l *Loader) Record(ctx context.Context, g *contest.Game, seed string, number int, seated []contest.Bot) (*replay.Replay, error) {
	loaded, err := l.Load(ctx, g.With(seated...), seed)
	if err != nil {
		return nil, err
	}
	defer loaded.Close()
	runner := match.NewRunner(ctx, g.Info().Manifest, loaded.Rules.NewReferee(len(seated)), len(seated))
	defer runner.Close()
	recording := new(match.Recording)
	outcomes, err := runner.Play(loaded.Images, g.Plan(seed).Dice(number), match.Watch{Recording: recording})
	failure, failed := errors.AsType[*game.Failure](err)
	if failed {
		outcomes = make([]match.Outcome, len(seated))
	} else if err != nil {
		return nil, fmt.Errorf("%s, match %d: %w", g.Name(), number, err)
	}
	recorded := &replay.Replay{
		Format: replay.Format, Prices: g.Prices, Game: g.Name(), Version: g.Info().Version, GameSHA256: g.Info().SHA256,
		Seed: seed, Match: number, Rules: g.Rules, Events: recording.Entries(), Failure: failure,
	}
	for seat, bot := range seated {
		recorded.Seats = append(recorded.Seats, replay.Seat{Bot: bot.Name, SHA256: bot.SHA256, Score: outcomes[seat].Score})
	}
	return recorded, nil
}

// Replay plays one of the game's matches again.
func (g *Game) Replay(ctx context.Context, number int) (*replay.Replay, error) {
	return g.loader.Replay(ctx, g.Game, g.Schedule.Seed, number)
}
