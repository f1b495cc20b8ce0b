package service

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/text"
)

// Friendly is a match between chosen entries, which counts for nothing.
type Friendly struct {
	Game *contest.Division
	Bots []string // for the first seats; house bots take any that are left
	Seed string
}

// Entered returns, by name, the bots that can play a friendly: those of the published final, or else those that are entered now.
func (r *Round) Entered(g *contest.Division) (bots []contest.Bot, _ error) {
	if status := r.Status(); status.Reveal == nil {
		entries, err := r.store.Entries()
		if err != nil {
			return nil, err
		}
		entered, _ := r.withEntries(g, entries)
		bots = entered.Bots
	} else if final := status.Game(g.Name()).Ranking; final != nil {
		bots = r.botsOf(final)
	}
	slices.SortFunc(bots, func(a, b contest.Bot) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return bots, nil
}

// MostChosen returns how many bots a friendly of a game can be given.
func MostChosen(g *contest.Division) int { return min(g.SeatsFor(MostOpponents), MostOpponents) }

// Friendly plays a match as one of the viewer's tries, and stores nothing. It keeps the logs and traps of
// only those bots that the viewer may read. The try lasts until encode returns, so that must not wait for the client.
func (r *Round) Friendly(ctx context.Context, viewer Entrant, f Friendly, encode func(*replay.Replay) error) error {
	seated, err := r.seat(f)
	if err != nil {
		return err
	}
	return r.service.asTry(ctx, viewer.Name, func(ctx context.Context, pass *gate.Pass) error {
		played, err := r.service.Arena.Replay(ctx, arena.JobOf(f.Game.Single(f.Seed, seated...), f.Seed), 0, seated, func() error { return pass.Yield(ctx) })
		if refused, ok := errors.AsType[*play.RefusedError](err); ok { // the reason may quote the bot's source
			return denial.New(denial.Invalid, "this round's rules and limits do not admit %s; choose another bot", refused.Bots[0].Name)
		} else if r.service.setAsideLethal(err); err != nil {
			return err
		}
		conceal(played, viewer)
		return encode(played)
	})
}

func (r *Round) seat(f Friendly) ([]contest.Bot, error) {
	if err := contest.CheckSeed(f.Seed); err != nil {
		return nil, denial.New(denial.Invalid, "the seed %v", err)
	} else if most := MostChosen(f.Game); len(f.Bots) == 0 || len(f.Bots) > most {
		return nil, denial.New(denial.Invalid, "choose from 1 to %d bots, not %d", most, len(f.Bots))
	}
	entered, err := r.Entered(f.Game)
	if err != nil {
		return nil, err
	}
	chosen := f.Game.With()
	for _, name := range f.Bots {
		i := slices.IndexFunc(entered, func(bot contest.Bot) bool { return bot.Name == name })
		if i < 0 {
			return nil, denial.New(denial.NotFound, "no bot named %q is entered in %s", text.Printable(text.Shorten(name, 120)), f.Game.Name())
		}
		chosen.Bots = append(chosen.Bots, entered[i])
	}
	seated, _, err := chosen.SingleMatch(f.Seed, false)
	if err != nil {
		return nil, denial.New(denial.Invalid, "%v", err)
	}
	return seated, nil
}
