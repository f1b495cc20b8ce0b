package ranking

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/contest"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
)

// watchEvery is how often a run looks for a reason to stop. The organiser's commands speak through the database only.
const watchEvery = 500 * time.Millisecond

var errOutdated = errors.New("entries have closed, or a bot has been taken out")

// refresh ranks each game whose entries have changed. Uploads that come during a run share the next.
func (r *Ranker) refresh(ctx context.Context) (err error) {
	for _, d := range r.Terms.Divisions {
		if failed := r.refreshGame(ctx, d.Name()); errors.Is(failed, errOutdated) {
			r.setActivity(d.Name(), api.Waiting)
			return err
		} else if failed != nil {
			r.setActivity(d.Name(), api.Delayed)
			err = errors.Join(err, fmt.Errorf("%s: %w", d.Name(), failed))
		}
	}
	return err
}

func (r *Ranker) refreshGame(ctx context.Context, game string) error {
	fields, err := r.survey()
	if err != nil {
		return err
	}
	d := fields[game]
	if last := r.Status().Board(game).Ranking; isCurrent(last, d) {
		r.setRanking(game, last)
		return nil
	} else if len(d.Bots) < 2 {
		r.setRanking(game, nil)
		return nil
	}

	r.setActivity(game, api.Running)
	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { r.watch(ctx, stop, d) })
	ranking, err := r.rank(ctx, d.Clone())
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	stop(nil)
	watching.Wait()
	if err == nil {
		r.setRanking(game, ranking)
	}
	return err
}

// survey returns each game with the bots that should be playing, and marks the tables that are behind.
func (r *Ranker) survey() (map[string]*contest.Division, error) {
	entries, err := r.Store.Entries()
	if err != nil {
		return nil, err
	}
	fields := map[string]*contest.Division{}
	for _, listed := range r.Terms.Divisions {
		d := listed.Clone()
		for _, entry := range entries {
			if entry.Game == d.Name() {
				d.Bots = append(d.Bots, contest.Bot{Name: entry.Entrant, SHA256: entry.SHA256})
			}
		}
		fields[d.Name()] = d
		r.update(d.Name(), func(b *Board) {
			if b.Activity == api.Idle && len(d.Bots) >= 2 && !isCurrent(b.Ranking, d) {
				b.Activity = api.Waiting
			}
		})
	}
	return fields, nil
}

// isCurrent reports whether a table is of just the bots that a division has.
func isCurrent(ranking *store.Ranking, d *contest.Division) bool {
	if ranking == nil {
		return false
	}
	ranked := hashesByName(botsOf(ranking))
	for _, refused := range ranking.Result.Refused {
		ranked[refused.Bot] = refused.SHA256
	}
	return maps.Equal(ranked, hashesByName(d.Bots))
}

func hashesByName(bots []contest.Bot) map[string]string {
	hashes := make(map[string]string, len(bots))
	for _, bot := range bots {
		hashes[bot.Name] = bot.SHA256
	}
	return hashes
}

// watch stops a run at the close, or when one of its bots is disqualified: that
// is how an organiser ends a run that the bot holds up. An upload stops no run,
// or a stream of them would keep every table from being finished.
func (r *Ranker) watch(ctx context.Context, stop context.CancelCauseFunc, playing *contest.Division) {
	for {
		if phase, err := r.Store.Phase(); err == nil && phase.Closed() {
			stop(errOutdated)
		}
		if fields, err := r.survey(); err == nil {
			entered := hashesByName(fields[playing.Name()].Bots)
			if slices.ContainsFunc(playing.Bots, func(bot contest.Bot) bool { return entered[bot.Name] == "" }) {
				stop(errOutdated)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchEvery):
		}
	}
}

// rank plays and stores one live table. Its seed is new, and owes nothing to the final's secret.
func (r *Ranker) rank(ctx context.Context, d *contest.Division) (*store.Ranking, error) {
	started := time.Now()
	if err := r.keepLoaded(d); err != nil {
		return nil, err
	}
	ranking := &store.Ranking{Seed: commitment.NewSecret()}
	arena, err := r.Library.Loader.Admit(ctx, &contest.Contest{Seed: ranking.Seed, Divisions: []*contest.Division{d}}, true)
	if err != nil {
		return nil, err
	}
	if ranking.Result, err = r.playInTime(ctx, arena); err != nil {
		return nil, err
	}
	for i, refused := range ranking.Result.Refused {
		r.Log.Warn("a stored bot is no longer admitted", "game", d.Name(), "bot", refused.Bot, "reason", refused.Reason)
		ranking.Result.Refused[i].Reason = "is not admitted by this release of Ludus" // the true one may quote a trap
	}
	if err := r.Store.AddRanking(ranking); err != nil {
		return nil, err
	}
	r.Log.Info("ranked", "game", d.Name(), "ranking", ranking.ID, "bots", len(d.Bots), "matches", ranking.Result.Matches, "took", time.Since(started).Round(time.Millisecond))
	return ranking, nil
}
