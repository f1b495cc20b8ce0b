package play

import (
	"context"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/play/match"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
)

// Field is a division with its seed and its bots loaded. Any goroutine may use it.
type Field struct {
	Division *contest.Division
	Seed     string
	Modules  []*sandbox.Image // one for each of the division's bots
}

// Field loads a division's bots and takes them as they are listed: unsorted,
// and with any repeats. A refusal is a *RefusedError. Contests go through Admit.
func (l *Loader) Field(ctx context.Context, d *contest.Division, seed string) (*Field, error) {
	modules, refused, err := l.loadAll(ctx, d)
	if err != nil {
		return nil, err
	}
	if len(refused) > 0 {
		return nil, &RefusedError{refused}
	}
	return &Field{Division: d, Seed: seed, Modules: modules}, nil
}

// Replay plays one match of a settled division again, and records it. It loads
// only the bots that are seated there.
func (l *Loader) Replay(ctx context.Context, d *contest.Division, seed string, number int) (*replay.Replay, error) {
	if count := d.Matches(); number < 0 || number >= count {
		return nil, fmt.Errorf("%s has matches 0 to %d, and no match %d", d.Name(), count-1, number)
	}
	lineup := d.Plan(seed).NewSeating().Lineup(number)
	field := &Field{Division: d, Seed: seed, Modules: make([]*sandbox.Image, len(d.Bots))}
	for _, bot := range lineup {
		var err error
		if field.Modules[bot], err = l.Load(ctx, d, d.Bots[bot]); err != nil {
			return nil, fmt.Errorf("%s %w", d.Bots[bot].Label(), err)
		}
	}
	return field.Record(ctx, number, lineup)
}

// Record plays a match with the dice of the given number and any lineup: an
// index into the division's bots for each seat.
func (f *Field) Record(ctx context.Context, number int, lineup []int) (*replay.Replay, error) {
	worker := f.NewWorker(ctx)
	defer worker.Close()
	recording := new(match.Recording)
	outcomes, err := worker.PlayMatch(number, lineup, match.Watch{Recording: recording})
	if err != nil {
		return nil, err
	}
	info := f.Division.Game.Info()
	recorded := &replay.Replay{
		Format: replay.Format, Prices: sandbox.PriceVersion, Game: info.Name, Version: info.Version,
		Seed: f.Seed, Match: number, Rules: f.Division.Rules, Events: recording.Entries(),
	}
	for seat, index := range lineup {
		bot := f.Division.Bots[index]
		recorded.Seats = append(recorded.Seats, replay.Seat{Bot: bot.Name, SHA256: bot.SHA256, Score: outcomes[seat].Score})
	}
	return recorded, nil
}
