package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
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
	// Pause, unless nil, is called between moves, again and again. An error ends the match.
	Pause func() error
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
	g, in, err := l.loadSingle(ctx, single, false)
	if err != nil {
		return nil, err
	}
	defer g.Close()
	if in.Pauses = single.Pause != nil; !in.Pauses {
		single.Pause = func() error { return nil }
	}
	var played *replay.Replay
	_, err = recordTask.Follow(ctx, g, func() toRecord { return in }, func(note replay.Carried) error {
		if played = note.Replay; played == nil {
			return single.Pause()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return single.Complete(played)
}

// toRecord is a Single whose bots are loaded.
type toRecord struct {
	Lineup           []int // by seat or side: a bot's index, or noBot for a guest
	Dice             dice.Source
	Number           int
	Messages, Pauses bool
	guests           map[int]match.Guest
}

// recordTask's last note is the match, and each empty one before it is a pause.
var recordTask = NewTask("record", func(ctx context.Context, g *Loaded, in toRecord, notes Notes[replay.Carried]) (None, error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	runner, watch := g.NewRunner(ctx, len(in.Lineup)), match.Watch{Recording: &match.Recording{Messages: in.Messages}}
	if pause := Seldom(func() error { return notes.Ask(replay.Carried{}) }); in.Pauses {
		watch.Moved = func(int, int64) (stay bool) {
			if err := pause(); err != nil {
				abandon(err)
			}
			return true
		}
	}
	err := g.playOnce(runner, in, watch)
	failure, failed := errors.AsType[*game.Failure](err)
	if err != nil && !failed {
		return None{}, cmp.Or(context.Cause(ctx), err)
	}
	return None{}, notes.Send(replay.Carried{Replay: Recorded(runner, watch.Recording, failure)})
})

// Seldom returns a function that calls pause at most once in some milliseconds, since a pause may have to ask another process.
func Seldom(pause func() error) func() error {
	const interval = 25 * time.Millisecond
	last := time.Now()
	return func() (err error) {
		if time.Since(last) >= interval {
			err, last = pause(), time.Now()
		}
		return err
	}
}

// Recorded returns what a runner knows of the match that it has just recorded, and that may have ended in a failure. Complete adds the rest.
func Recorded(runner *match.Runner, recording *match.Recording, failure *game.Failure) *replay.Replay {
	recorded := &replay.Replay{Case: runner.Case(), Events: recording.Entries(), Failure: cmp.Or(failure, runner.Failure), Ruling: runner.Ruling}
	for _, outcome := range runner.BySeat() {
		recorded.Seats = append(recorded.Seats, replay.Seat{Score: outcome.Score})
	}
	return recorded
}

// Complete says in a Recorded match which it is, and who played.
func (s Single) Complete(r *replay.Replay) (*replay.Replay, error) {
	info := s.Game.Info()
	places := info.BySeat(len(s.Seated))
	if r == nil || len(r.Seats) != len(places) {
		return nil, forged("it has recorded another match")
	}
	r.Format, r.Prices, r.Game, r.Version, r.GameSHA256 = replay.Format, s.Game.Prices, info.Name, info.Version, info.SHA256
	r.Seed, r.Match, r.Rules, r.Sides = s.Seed, s.Number, s.Game.Rules, info.Sides
	for seat, place := range places {
		bot := s.Seated[place]
		r.Seats[seat] = replay.Seat{Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Score: r.Seats[seat].Score}
	}
	return r, nil
}

// loadSingle loads a match's bots. Those that meet a guest or a stand-in for the referee stay in this process with it.
func (l *Loader) loadSingle(ctx context.Context, single Single, withoutReferee bool) (*Loaded, toRecord, error) {
	g := single.Game
	in := toRecord{Dice: g.Plan(single.Seed).Dice(single.Number), Number: single.Number, Messages: single.Messages, guests: single.Guests}
	var sandboxed []contest.Bot
	for place, bot := range single.Seated {
		if !withoutReferee {
			place = g.Info().SeatsOf(place)[0]
		}
		if single.Guests[place] != nil {
			in.Lineup = append(in.Lineup, noBot)
		} else {
			in.Lineup, sandboxed = append(in.Lineup, len(sandboxed)), append(sandboxed, bot)
		}
	}
	loaded, err := l.loadWhole(ctx, &Loaded{Division: g.With(sandboxed...), Seed: single.Seed}, withoutReferee || len(single.Guests) > 0)
	return loaded, in, err
}

// playOnce closes the runner.
func (g *Loaded) playOnce(runner *match.Runner, in toRecord, watch match.Watch) error {
	defer runner.Close()
	for seat, guest := range in.guests {
		runner.Invite(seat, guest)
	}
	lineup := make([]*sandbox.Image, len(in.Lineup))
	for place, bot := range in.Lineup {
		if bot != noBot {
			lineup[place] = g.Images[bot]
		}
	}
	if _, err := runner.Play(lineup, in.Dice, watch); err != nil {
		return fmt.Errorf("%s, match %d: %w", g.Name(), in.Number, err)
	}
	return nil
}

// Replay plays one of the game's matches again.
func (g *Loaded) Replay(ctx context.Context, number int) (*replay.Replay, error) {
	return g.loader.Replay(ctx, g.Division, g.Seed, number)
}
