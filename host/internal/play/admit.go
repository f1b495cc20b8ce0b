package play

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"ludus/host/internal/contest"
	"ludus/host/internal/wasm/sandbox"
)

// Arena is a contest whose bots are loaded. It is valid while its loader keeps their modules.
type Arena struct {
	// Contest is resolved: its bots are sorted, the refused ones are set
	// apart, and each number of matches is the one that is played.
	Contest *contest.Contest
	Fields  []*Field // one for each division
}

// RefusedError lists the bots that stop a contest.
type RefusedError struct {
	Bots []contest.Refused
}

func (e *RefusedError) Error() string {
	lines := make([]string, len(e.Bots))
	for i, bot := range e.Bots {
		lines[i] = bot.String()
	}
	return strings.Join(lines, "\n")
}

// Admit loads every bot of a contest, which it leaves unchanged. Unless
// skipRefused is set, any refusal is a *RefusedError that lists them all.
func (l *Loader) Admit(ctx context.Context, c *contest.Contest, skipRefused bool) (*Arena, error) {
	resolved := *c
	resolved.Divisions = nil
	var refused []contest.Refused
	for _, entered := range c.Divisions {
		d := entered.Clone()
		if err := l.setRefusedApart(ctx, d); err != nil {
			return nil, err
		}
		refused = append(refused, d.Refused...)
		resolved.Divisions = append(resolved.Divisions, d)
	}
	if len(refused) > 0 && !skipRefused {
		return nil, &RefusedError{refused}
	}

	arena := &Arena{Contest: &resolved}
	for _, d := range resolved.Divisions {
		if err := d.Settle(); err != nil {
			if len(d.Refused) > 0 {
				err = fmt.Errorf("%w after these were refused:\n%s", err, (&RefusedError{d.Refused}).Error())
			}
			return nil, c.Explain(err)
		}
		d.MatchesPerBot = d.Blocks() * d.Seats()
		field, err := l.Field(ctx, d, c.Seed)
		if err != nil {
			return nil, err
		}
		arena.Fields = append(arena.Fields, field)
	}
	return arena, nil
}

func (l *Loader) setRefusedApart(ctx context.Context, d *contest.Division) error {
	modules, refused, err := l.loadAll(ctx, d)
	if err != nil {
		return err
	}
	var admitted []contest.Bot
	for i, bot := range d.Bots {
		if modules[i] != nil {
			admitted = append(admitted, bot)
		}
	}
	d.Bots, d.Refused = admitted, append(d.Refused, refused...)
	return nil
}

// loadAll loads a division's bots on all cores. A refused bot's module is nil.
func (l *Loader) loadAll(ctx context.Context, d *contest.Division) ([]*sandbox.Image, []contest.Refused, error) {
	modules := make([]*sandbox.Image, len(d.Bots))
	refusals := make([]*sandbox.Refusal, len(d.Bots))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, bot := range d.Bots {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			modules[i], err = l.Load(ctx, d, bot)
			if err != nil && !errors.As(err, &refusals[i]) {
				return fmt.Errorf("%s %w", bot.Label(), err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	var refused []contest.Refused
	for i, refusal := range refusals {
		if refusal != nil {
			refused = append(refused, contest.Refused{Bot: d.Bots[i], Reason: refusal.Reason})
		}
	}
	return modules, refused, nil
}
