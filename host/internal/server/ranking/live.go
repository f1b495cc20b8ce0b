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
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
)

// watchEvery is how often a run looks for a reason to stop. The organiser's commands speak through the database only.
const watchEvery = 500 * time.Millisecond

var errOutdated = errors.New("entries have closed, or a bot has been taken out")

// refresh ranks each game whose entries have changed. Uploads that come during a run share the next.
func (r *Ranker) refresh(ctx context.Context) (err error) {
	for _, g := range r.Terms.Games {
		if failed := r.refreshGame(ctx, g.Name()); errors.Is(failed, errOutdated) {
			r.setActivity(g.Name(), api.Waiting)
			return err
		} else if failed != nil {
			r.setActivity(g.Name(), api.Delayed)
			err = errors.Join(err, fmt.Errorf("%s: %w", g.Name(), failed))
		}
	}
	return err
}

func (r *Ranker) refreshGame(ctx context.Context, game string) error {
	games, err := r.survey()
	if err != nil {
		return err
	}
	g := games[game]
	if last := r.Status().Game(game).Ranking; isCurrent(last, g) {
		r.setRanking(game, last)
		return nil
	} else if len(g.Bots) < 2 {
		r.setRanking(game, nil)
		return nil
	}

	r.setActivity(game, api.Running)
	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { r.watch(ctx, stop, g) })
	ranking, err := r.rank(ctx, g)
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

// survey returns each game with the bots that should be playing, and marks the rankings that are behind.
func (r *Ranker) survey() (map[string]*contest.Game, error) {
	entries, err := r.Store.Entries()
	if err != nil {
		return nil, err
	}
	games := map[string]*contest.Game{}
	for _, listed := range r.Terms.Games {
		g := listed.With(listed.Bots...)
		for _, entry := range entries {
			if entry.Game == g.Name() {
				g.Bots = append(g.Bots, r.Store.Bot(entry.Entrant, entry.SHA256))
			}
		}
		games[g.Name()] = g
		r.update(g.Name(), func(s *GameStatus) {
			if s.Activity == api.Idle && len(g.Bots) >= 2 && !isCurrent(s.Ranking, g) {
				s.Activity = api.Waiting
			}
		})
	}
	return games, nil
}

// isCurrent reports whether a ranking is of just the bots that a game has.
func isCurrent(ranking *store.Ranking, g *contest.Game) bool {
	if ranking == nil {
		return false
	}
	ranked := map[string]string{}
	for _, standing := range ranking.Result.Standings {
		ranked[standing.Bot] = standing.SHA256
	}
	for _, refused := range ranking.Result.Refused {
		ranked[refused.Bot] = refused.SHA256
	}
	return maps.Equal(ranked, hashesByName(g.Bots))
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
// or a stream of them would keep every ranking from being finished.
func (r *Ranker) watch(ctx context.Context, stop context.CancelCauseFunc, playing *contest.Game) {
	for {
		if phase, err := r.Store.Phase(); err == nil && phase.Closed() {
			stop(errOutdated)
		}
		if games, err := r.survey(); err == nil {
			entered := hashesByName(games[playing.Name()].Bots)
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

// rank plays and stores one live ranking. Its seed is new, and owes nothing to the final's secret.
func (r *Ranker) rank(ctx context.Context, g *contest.Game) (*store.Ranking, error) {
	started := time.Now()
	ranking := &store.Ranking{Seed: commitment.NewSecret()}
	admitted, err := r.Loader.Admit(ctx, &contest.Contest{Seed: ranking.Seed, Games: []*contest.Game{g}}, true)
	if err != nil {
		return nil, err
	}
	defer admitted.Close()
	// Bots that burn their fuel may make the run take past LiveTime. It then settles for its first blocks.
	const fewestBlocks = 2 // one gives no intervals
	loaded, until := admitted.Games[0], time.Now().Add(r.LiveTime)
	inTime := func(blocks int) bool { return blocks < fewestBlocks || time.Now().Before(until) }
	if ranking.Result, err = loaded.Rank(ctx, play.Options{Executor: r.Executor, Progress: r.showProgress}, inTime); err != nil {
		return nil, err
	}
	if ranking.Result.Blocks < loaded.Blocks() {
		r.Log.Warn("live standings were cut short", "game", g.Name(), "blocks", ranking.Result.Blocks, "of", loaded.Blocks())
	}
	for i, refused := range ranking.Result.Refused {
		r.Log.Warn("a stored bot is no longer admitted", "game", g.Name(), "bot", refused.Bot, "reason", refused.Reason)
		ranking.Result.Refused[i].Reason = "is not admitted by this release of Ludus" // the true one may quote a trap
	}
	if err := r.Store.AddRanking(ranking); err != nil {
		return nil, err
	}
	r.logFailures(ranking)
	r.Log.Info("ranked", "game", g.Name(), "ranking", ranking.ID, "bots", len(g.Bots), "matches", ranking.Result.Matches, "took", time.Since(started).Round(time.Millisecond))
	return ranking, nil
}
