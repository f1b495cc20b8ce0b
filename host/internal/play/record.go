package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
)

// Single is one match to record: any bots, with the dice of one of a game's matches.
type Single struct {
	Game   *contest.Division
	Seed   string
	Number int
	Seated []contest.Bot // by seat, or by side
	// Guests take some seats, and all or none of a side's. Their bots give only the names.
	Guests map[int]match.Guest
	// Messages records each move's message and reply.
	Messages bool
	// Moved is match.Watch's, and may be nil.
	Moved func(seat int, fuel int64) (stay bool)
}

// Scheduled returns one of a settled game's own matches.
func Scheduled(g *contest.Division, seed string, number int) (Single, error) {
	if err := g.CheckPlanned(); err != nil {
		return Single{}, err
	} else if count := g.Planned(); number < 0 || number >= count {
		return Single{}, fmt.Errorf("%s has matches 0 to %d, and no match %d", g.Name(), count-1, number)
	}
	single := Single{Game: g, Seed: seed, Number: number}
	for _, bot := range g.Plan(seed).NewSeating().Lineup(number) {
		single.Seated = append(single.Seated, g.Bots[bot])
	}
	return single, nil
}

// Replay plays one match of a settled game again. It loads only the bots that are seated there.
func (l *Loader) Replay(ctx context.Context, g *contest.Division, seed string, number int) (*replay.Replay, error) {
	single, err := Scheduled(g, seed, number)
	if err != nil {
		return nil, err
	}
	return l.RecordSingle(ctx, single)
}

// Record is RecordSingle with no guests and no messages.
func (l *Loader) Record(ctx context.Context, g *contest.Division, seed string, number int, seated []contest.Bot) (*replay.Replay, error) {
	return l.RecordSingle(ctx, Single{Game: g, Seed: seed, Number: number, Seated: seated})
}

// RecordSingle plays a match. A referee's failure is part of the replay.
func (l *Loader) RecordSingle(ctx context.Context, single Single) (*replay.Replay, error) {
	recording := &match.Recording{Messages: single.Messages}
	runner, err := l.playSingle(ctx, single, nil, recording)
	failure, failed := errors.AsType[*game.Failure](err)
	if err != nil && (!failed || runner == nil) { // a referee may fail as it is loaded
		return nil, err
	}
	return single.Replay(runner, recording, failure), nil
}

// Replay returns the match that a runner has just recorded, and that may have ended in a failure.
func (s Single) Replay(runner *match.Runner, recording *match.Recording, failure *game.Failure) *replay.Replay {
	info := s.Game.Info()
	recorded := &replay.Replay{
		Format: replay.Format, Prices: s.Game.Prices, Game: info.Name, Version: info.Version, GameSHA256: info.SHA256, Seed: s.Seed, Match: s.Number,
		Rules: s.Game.Rules, Case: runner.Case(), Sides: info.Sides, Events: recording.Entries(), Failure: cmp.Or(failure, runner.Failure), Ruling: runner.Ruling,
	}
	for seat, place := range info.BySeat(len(s.Seated)) {
		bot := s.Seated[place]
		recorded.Seats = append(recorded.Seats, replay.Seat{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Score: runner.BySeat()[seat].Score})
	}
	return recorded
}

// playSingle plays under the game's own referee, unless it is given another. The runner that it returns is closed.
func (l *Loader) playSingle(ctx context.Context, single Single, referee game.Referee, recording *match.Recording) (runner *match.Runner, err error) {
	g, places := single.Game, len(single.Seated)
	isGuest := func(place int) bool {
		return referee != nil && single.Guests[place] != nil || referee == nil && single.Guests[g.Info().SeatsOf(place)[0]] != nil
	}
	var sandboxed []contest.Bot
	for place, bot := range single.Seated {
		if !isGuest(place) {
			sandboxed = append(sandboxed, bot)
		}
	}
	loaded, err := l.Load(ctx, g.With(sandboxed...), single.Seed)
	if err != nil {
		return nil, err
	}
	defer loaded.Close()
	if referee == nil {
		runner = loaded.NewRunner(ctx, places)
	} else {
		runner = loaded.NewRunnerFor(ctx, referee, places)
	}
	defer runner.Close()
	for seat, guest := range single.Guests {
		runner.Invite(seat, guest)
	}
	lineup, images := make([]*sandbox.Image, places), loaded.Images
	for place := range lineup {
		if !isGuest(place) {
			lineup[place], images = images[0], images[1:]
		}
	}
	if _, err := runner.Play(lineup, g.Plan(single.Seed).Dice(single.Number), match.Watch{Recording: recording, Moved: single.Moved}); err != nil {
		return runner, fmt.Errorf("%s, match %d: %w", g.Name(), single.Number, err)
	}
	return runner, nil
}

// Replay plays one of the game's matches again.
func (g *Loaded) Replay(ctx context.Context, number int) (*replay.Replay, error) {
	return g.loader.Replay(ctx, g.Division, g.Seed, number)
}
