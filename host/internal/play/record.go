package play

import (
	"context"
	"errors"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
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
	Seated []contest.Bot // by seat
	// Guests take some seats, by index. Their bots give only the names.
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
	g, recording := single.Game, &match.Recording{Messages: single.Messages}
	recorded := &replay.Replay{
		Format: replay.Format, Prices: g.Prices, Game: g.Name(), Version: g.Info().Version, GameSHA256: g.Info().SHA256,
		Seed: single.Seed, Match: single.Number, Rules: g.Rules,
	}
	outcomes, runner, err := l.playSingle(ctx, single, nil, recording)
	if failure, failed := errors.AsType[*game.Failure](err); failed {
		outcomes, recorded.Failure = make([]rank.Outcome, len(single.Seated)), failure
	} else if err != nil {
		return nil, err
	} else {
		recorded.Failure, recorded.Ruling = runner.Failure, runner.Ruling
	}
	recorded.Events = recording.Entries()
	for seat, bot := range single.Seated {
		recorded.Seats = append(recorded.Seats, SeatOf(bot, outcomes[seat].Score))
	}
	return recorded, nil
}

// SeatOf returns a bot's entry in a replay.
func SeatOf(bot contest.Bot, score float64) replay.Seat {
	return replay.Seat{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Score: score}
}

// playSingle plays under the game's own referee, unless it is given another. The runner that it returns is closed.
func (l *Loader) playSingle(ctx context.Context, single Single, referee game.Referee, recording *match.Recording) (_ []rank.Outcome, runner *match.Runner, err error) {
	g, seats := single.Game, len(single.Seated)
	var sandboxed []contest.Bot
	for seat, bot := range single.Seated {
		if single.Guests[seat] == nil {
			sandboxed = append(sandboxed, bot)
		}
	}
	loaded, err := l.Load(ctx, g.With(sandboxed...), single.Seed)
	if err != nil {
		return nil, nil, err
	}
	defer loaded.Close()
	if referee == nil {
		runner = loaded.NewRunner(ctx, seats)
	} else {
		runner = loaded.NewRunnerFor(ctx, referee, seats)
	}
	defer runner.Close()
	lineup, images := make([]*sandbox.Image, seats), loaded.Images
	for seat := range lineup {
		if guest := single.Guests[seat]; guest != nil {
			runner.Invite(seat, guest)
		} else {
			lineup[seat], images = images[0], images[1:]
		}
	}
	outcomes, err := runner.Play(lineup, g.Plan(single.Seed).Dice(single.Number), match.Watch{Recording: recording, Moved: single.Moved})
	if err != nil {
		return nil, nil, fmt.Errorf("%s, match %d: %w", g.Name(), single.Number, err)
	}
	return outcomes, runner, nil
}

// Replay plays one of the game's matches again.
func (g *Loaded) Replay(ctx context.Context, number int) (*replay.Replay, error) {
	return g.loader.Replay(ctx, g.Division, g.Seed, number)
}
