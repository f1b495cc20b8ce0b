package ranking

import (
	"context"
	"errors"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/live"
)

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

	// These are its own goroutine's.
	news      report
	coreSince time.Time // zero while it has none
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
	err := t.playMatches(ctx)
	if refusal, ok := errors.AsType[*play.RefusedError](err); ok {
		t.news.refused = refusal.Bots
	} else if err != nil && ctx.Err() == nil {
		t.news.err = err
		t.report()
		select {
		case <-ctx.Done():
		case <-time.After(t.retry):
		}
	}
	t.news.Ended = true
	t.report()
}

func (t *turn) playMatches(ctx context.Context) error {
	loaded, err := t.load(ctx)
	if err != nil {
		return err
	}
	defer loaded.Close()
	t.news.Languages = loaded.Languages
	if t.Remote {
		return t.playRemotely(ctx, loaded)
	}
	if t.coreSince.IsZero() {
		t.pause(ctx)
	}
	job := loaded.NewFixtureJob(ctx, t.Fixtures)
	defer job.Close()
	job.Slice, job.Pause = live.Slice, func() { t.pause(ctx) }
	for index := range t.Matches {
		played, err := job.Play(index)
		if err != nil {
			return err
		}
		if t.note(index, played); played.GivenUp {
			break // the field is likely to change
		}
	}
	return nil
}

// load cannot pause. So if it takes long, it gives up its core and goes on beside the other turns.
func (t *turn) load(ctx context.Context) (loaded *play.Game, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		loaded, err = t.run.Loader.Load(ctx, t.game.With(t.Bots...), t.game.series.Seed)
	}()
	select {
	case <-done:
	case <-time.After(live.Slice):
		t.report()
		<-done
	}
	return loaded, err
}

// playRemotely reports what the workers have sent once in each Slice, and not match by match.
func (t *turn) playRemotely(ctx context.Context, loaded *play.Game) error {
	type delivery struct {
		index  int
		played play.Played
	}
	deliveries, ended := make(chan delivery), make(chan error)
	go func() {
		ended <- t.run.workers.PlayFixtures(ctx, loaded, t.Fixtures, func(index int, played play.Played) error {
			deliveries <- delivery{index, played}
			return nil
		})
	}()
	ticker := time.NewTicker(live.Slice)
	defer ticker.Stop()
	for {
		select {
		case d := <-deliveries:
			t.note(d.index, d.played)
		case <-ticker.C:
			if len(t.news.Played) > 0 {
				t.report()
			}
		case err := <-ended:
			return err
		}
	}
}

func (t *turn) note(index int, played play.Played) {
	if t.news.Played == nil {
		t.news.Played = map[int]play.Played{}
	}
	t.news.Played[index] = played
}

func (t *turn) pause(ctx context.Context) {
	t.news.Paused = true
	t.report()
	select {
	case <-t.resume:
		t.coreSince = time.Now()
	case <-ctx.Done():
	}
}

func (t *turn) report() {
	if t.news.turn = t; !t.coreSince.IsZero() {
		t.news.Spent, t.coreSince = time.Since(t.coreSince), time.Time{}
	}
	select {
	case t.run.reports <- t.news:
	case <-t.runEnded:
	}
	t.news = report{}
}
