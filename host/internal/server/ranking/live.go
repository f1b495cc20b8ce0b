package ranking

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/live"
)

// watchEvery is how often a run looks at the entries and the phase. The organiser's commands speak through the database only.
const watchEvery = 500 * time.Millisecond

// liveRun plays the live standings. Its own goroutine has the games, and each turn has a goroutine that reports to it.
type liveRun struct {
	*Ranker
	games     []*liveGame
	scheduler live.Scheduler
	workers   play.FixtureExecutor // nil if this machine plays everything

	turns   map[*live.Turn]*turn
	playing sync.WaitGroup
	reports chan report
}

// Run plays the live standings until entries close or ctx ends, and returns when
// all its matches have stopped. After an error, a later Run goes on from what was saved.
func (r *Ranker) Run(ctx context.Context) (err error) {
	r.forewarn.Do(r.logWorstCase)
	run := &liveRun{Ranker: r, scheduler: live.Scheduler{Cores: r.cores()}, turns: map[*live.Turn]*turn{}, reports: make(chan report)}
	run.workers, _ = r.Executor.(play.FixtureExecutor)
	if err = run.run(ctx); err != nil {
		r.ShowActivity(api.Delayed)
	} else {
		r.ShowActivity(api.Waiting)
	}
	return err
}

// cores returns how many matches this machine plays at once.
func (r *Ranker) cores() int {
	if local, ok := r.Executor.(play.Local); ok && local.Jobs > 0 {
		return local.Jobs
	}
	return max(1, runtime.GOMAXPROCS(0)-1)
}

func (r *liveRun) run(ctx context.Context) error {
	for _, terms := range r.Terms.Games {
		g, err := r.openGame(terms, r.workers != nil)
		if err != nil {
			return err
		}
		r.games, r.scheduler.Games = append(r.games, g), append(r.scheduler.Games, g.state)
	}
	ctx, stop := context.WithCancel(ctx)
	defer r.playing.Wait()
	defer stop()
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for due := true; ; {
		if due {
			if phase, err := r.Store.Phase(); err != nil {
				return err
			} else if phase.Closed() {
				return r.saveAll()
			} else if err := r.survey(); err != nil {
				return err
			}
		}
		for _, g := range r.games {
			if err := g.refresh(); err != nil {
				return err
			}
		}
		r.dispatch(ctx)
		select {
		case <-ctx.Done():
			return r.saveAll()
		case <-ticker.C:
			due = true
		case news := <-r.reports:
			due = false
			r.take(news)
		}
	}
}

func (r *liveRun) survey() error {
	entries, err := r.Store.Entries()
	if err == nil {
		for _, g := range r.games {
			g.enter(entries)
		}
	}
	return err
}

// saveAll keeps the matches that have been played since the last standings.
func (r *liveRun) saveAll() (err error) {
	for _, g := range r.games {
		err = errors.Join(err, g.saveMatches())
	}
	return err
}

// dispatch stops the turns that are no longer wanted, and hands out the free cores.
func (r *liveRun) dispatch(ctx context.Context) {
	busy := 0
	for _, t := range r.turns {
		if t.Over() {
			t.cancel()
		}
		if t.hasCore {
			busy++
		}
	}
	for busy < r.scheduler.Cores {
		next := r.scheduler.Next()
		if next == nil {
			return
		}
		if r.turns[next] == nil {
			r.start(ctx, next)
		} else {
			r.turns[next].resume <- struct{}{}
		}
		if !next.Remote {
			r.turns[next].hasCore = true
			busy++
		}
	}
}

func (r *liveRun) start(ctx context.Context, next *live.Turn) {
	g := r.games[slices.Index(r.scheduler.Games, next.Game)]
	t := &turn{Turn: next, game: g, run: r, runEnded: ctx.Done(), resume: make(chan struct{}, 1), retry: g.retryAfter()}
	ctx, t.cancel = context.WithCancel(ctx)
	r.turns[next] = t
	r.playing.Go(func() { t.play(ctx) })
}

func (r *liveRun) take(news report) {
	t, g := news.turn, news.turn.game
	t.hasCore = false
	r.scheduler.Take(t.Turn, news.Report)
	if len(news.Played) > 0 {
		g.failures = 0
		g.touch()
	}
	for _, refused := range news.refused {
		r.Log.Warn("a stored bot is no longer admitted", "game", g.Name(), "bot", refused.Name, "reason", refused.Reason)
		g.state.Refuse(refused.Bot)
		g.touch()
	}
	if news.err != nil {
		r.Log.Error("live matches failed, and will be tried again", "game", g.Name(), "in", t.retry, "error", news.err)
		t.failed, g.failing, g.failures = true, g.failing+1, g.failures+1
	}
	if news.Ended {
		if t.cancel(); t.failed {
			g.failing--
		}
		delete(r.turns, t.Turn)
	}
}
