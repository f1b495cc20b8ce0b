package service

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/live"
)

// liveRun plays the live standings. Its own goroutine has the games, and each turn has a goroutine that reports to it.
type liveRun struct {
	*Round
	games     []*liveGame
	scheduler live.Scheduler

	turns   map[*live.Turn]*turn
	playing sync.WaitGroup
	reports chan report
}

// runLive plays the live standings until entries close or ctx ends, and returns when
// all its matches have stopped. After an error, a later call goes on from what was saved.
func (r *Round) runLive(ctx context.Context) (err error) {
	r.forewarn.Do(r.logWorstCase)
	run := &liveRun{Round: r, scheduler: live.Scheduler{Cores: r.service.settings.Cores}, turns: map[*live.Turn]*turn{}, reports: make(chan report)}
	if err = run.play(ctx); err != nil {
		r.showActivity(api.Delayed)
	} else {
		r.showActivity(api.Waiting)
	}
	return err
}

func (r *liveRun) play(ctx context.Context) error {
	for _, terms := range r.Terms.Games {
		g, err := r.openGame(terms)
		if err != nil {
			return err
		}
		r.games, r.scheduler.Games = append(r.games, g), append(r.scheduler.Games, g.state)
	}
	ctx, stop := context.WithCancel(ctx)
	defer r.playing.Wait()
	defer stop()
	ticker := time.NewTicker(stepEvery)
	defer ticker.Stop()
	for due := true; ; {
		if due {
			if phase, err := r.store.Phase(); err != nil {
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
		case <-r.service.uploaded:
			due = true
		case news := <-r.reports:
			due = false
			r.take(news)
		}
	}
}

func (r *liveRun) survey() error {
	entries, err := r.store.Entries()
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
		r.service.counts.addMatches(g.Name(), news.Played)
		g.failures = 0
		g.touch()
	}
	for _, refused := range news.refused {
		r.log.Warn("a stored bot is no longer admitted", "game", g.Name(), "bot", refused.Name, "reason", refused.Reason)
		g.state.Refuse(refused.Bot)
		g.touch()
	}
	if news.err != nil {
		r.log.Error("live matches failed, and will be tried again", "game", g.Name(), "in", t.retry, "error", news.err)
		t.failed, g.failing, g.failures = true, g.failing+1, g.failures+1
	}
	if news.Ended {
		if t.cancel(); t.failed {
			g.failing--
		}
		delete(r.turns, t.Turn)
	}
}

// turn plays a live.Turn. Each report gives up its core, and after one that says Paused it waits to be resumed.
type turn struct {
	*live.Turn
	game     *liveGame
	run      *liveRun
	runEnded <-chan struct{}
	resume   chan struct{}
	retry    time.Duration // how long it keeps its matches from being tried again, if it fails

	// These are the run's.
	cancel          context.CancelFunc
	hasCore, failed bool

	coreSince time.Time // its own goroutine's: zero while it has none
}

type report struct {
	turn *turn
	live.Report
	refused []contest.Refused
	err     error // of this machine or the workers, and never a bot's fault
}

func (t *turn) play(ctx context.Context) {
	if !t.Remote {
		t.coreSince = time.Now()
	}
	job := arena.JobOf(t.game.With(t.Bots...), t.game.series.Seed)
	last, err := t.run.service.Arena.Play(ctx, job, t.Fixtures, t.Remote, func(news live.Report) {
		if t.report(report{Report: news}); news.Paused {
			select {
			case <-t.resume:
				t.coreSince = time.Now()
			case <-ctx.Done():
			}
		}
	})
	news := report{Report: last}
	if refusal, ok := errors.AsType[*play.RefusedError](err); ok {
		news.refused = refusal.Bots
	} else if lethal, ok := t.run.service.setAsideLethal(err); ok {
		news.refused = []contest.Refused{{Bot: lethal, Reason: play.LethalReason}}
	} else if err != nil && ctx.Err() == nil {
		t.report(report{Report: last, err: err})
		news = report{}
		sleep(ctx, t.retry)
	}
	news.Ended = true
	t.report(news)
}

func (t *turn) report(news report) {
	if news.turn = t; !t.coreSince.IsZero() {
		news.Spent, t.coreSince = time.Since(t.coreSince), time.Time{}
	}
	select {
	case t.run.reports <- news:
	case <-t.runEnded:
	}
}
