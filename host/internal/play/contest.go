package play

import (
	"context"
	"fmt"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
)

// Contest is a contest whose bots are admitted and loaded.
type Contest struct {
	// Settled is the contest as it is played and recorded: see contest.Division.Settle.
	Settled *contest.Contest
	Games   []*Loaded
}

// Admit loads every bot of a contest, which it leaves unchanged. Unless
// skipRefused is set, any refusal is a *RefusedError that lists them all.
func (l *Loader) Admit(ctx context.Context, c *contest.Contest, skipRefused bool) (*Contest, error) {
	all, refusals, games := new(RefusedError), make([][]contest.Refused, len(c.Games)), make([]*contest.Division, len(c.Games))
	for i, g := range c.Games {
		entered := &Loaded{Division: g}
		if err := l.loadAll(ctx, entered, false); err != nil {
			return nil, err
		}
		defer entered.Close()
		games[i], refusals[i] = entered.Division, entered.refusedBots()
		all.Bots = slices.Concat(all.Bots, g.Refused, refusals[i])
	}
	if len(all.Bots) > 0 && !skipRefused {
		return nil, all
	}

	admitted := &Contest{Settled: &contest.Contest{Name: c.Name, Seed: c.Seed, File: c.File}}
	for i, g := range games {
		var loaded *Loaded
		settled, err := g.Settle(refusals[i])
		if err == nil {
			loaded, err = l.Load(ctx, settled, c.Seed)
		} else if len(all.Bots) > 0 {
			err = fmt.Errorf("%w after these were refused:\n%s", err, all.Error())
		}
		if err != nil {
			admitted.Close()
			return nil, c.Explain(err)
		}
		admitted.Settled.Games, admitted.Games = append(admitted.Settled.Games, settled), append(admitted.Games, loaded)
	}
	return admitted, nil
}

// Run plays the contest, one game after another.
func (c *Contest) Run(ctx context.Context, options Options) (*results.Results, error) {
	all := &results.Results{Format: c.Settled.Format(), Prices: c.Settled.Prices(), Name: c.Settled.Name, Seed: c.Settled.Seed}
	if local, ok := options.executor().(Local); ok {
		for _, g := range c.Games {
			if err := g.CheckRoom(ctx, local.jobsFor(g.Blocks())); err != nil {
				return nil, err
			}
		}
	}
	for _, g := range c.Games {
		result, err := g.Rank(ctx, options)
		if err != nil {
			return nil, err
		}
		all.Games = append(all.Games, result)
	}
	return all, nil
}

// Close lets go of the bots.
func (c *Contest) Close() {
	for _, g := range c.Games {
		g.Close()
	}
}
