// Package final plays a round's final after the close, publishes it, and keeps its files whole.
// Start with Final.Step.
package final

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/store"
)

// watchEvery is how often a final looks for removals. The organiser's commands speak through the database only.
const watchEvery = 250 * time.Millisecond

// Config is what a Final works with.
type Config struct {
	Store    *store.Store // which answers for one round
	Opening  store.Opening
	Loader   *play.Loader
	Executor play.Executor
	// Ranker shows the final's progress, and then its standings.
	Ranker *ranking.Ranker
	// Drain returns when the uploads from before the close have their verdicts.
	Drain func()
	Log   *slog.Logger
}

// Final is one round's final. One goroutine calls Step, and any may call the rest.
type Final struct {
	Config

	mu        sync.Mutex
	published *publication // nil until then
}

// New shows at once a final that an earlier server published.
func New(config Config) (*Final, error) {
	f := &Final{Config: config}
	if err := Adopt(f.Store); err != nil {
		return nil, err
	}
	return f, f.recall()
}

// Step does whatever is due in a closed round. After an error, a later Step tries again.
func (f *Final) Step(ctx context.Context) error {
	if f.publication() != nil {
		return f.Repair()
	}
	phase, err := f.Store.Phase()
	if err == nil && phase.Closed() && !phase.Frozen && !phase.Held {
		// A new stamp tells this folder from any copy that was made before the secret comes out.
		if _, err = f.Store.Claim(); err == nil {
			phase, err = f.Store.Phase()
		}
	}
	if err != nil || !phase.Closed() {
		return err
	} else if phase.Held {
		f.Ranker.ShowActivity(api.Waiting)
		return nil
	}
	if err = f.play(ctx); errors.Is(err, store.ErrFinalChanged) {
		f.Log.Info("a bot was removed or put back; its game begins again, with the same seed")
		f.Ranker.ShowActivity(api.Waiting)
		return nil
	} else if err != nil && f.publication() == nil {
		f.Ranker.ShowActivity(api.Delayed)
	}
	return err
}

// play freezes the entries, plays the final and publishes it. It can be
// stopped anywhere: the next call goes on from the saved blocks, to the same bytes.
func (f *Final) play(ctx context.Context) error {
	f.Ranker.ShowActivity(api.Waiting)
	f.Drain()
	if err := f.Store.Freeze(); err != nil {
		return err
	}
	reveal, err := f.Store.Reveal()
	if err != nil {
		return err
	}
	final, err := reveal.Final(f.Loader.Games, f.Opening.Name, f.Store.File)
	if err != nil {
		return err
	}
	f.Log.Info("entries are frozen; playing the final", "round", f.Opening.Round, "entries", len(reveal.Entries), "removed", len(reveal.Removed))
	played, err := f.playUnlessChanged(ctx, final, reveal.Removed)
	if err != nil {
		return err
	}
	rankings := finalRankings(reveal, played)
	files, err := collect(os.DirFS(f.dir()), reveal)
	if err == nil {
		err = f.Store.Publish(reveal.Removed, rankings, files)
	}
	if err != nil {
		return err
	}
	for _, ranked := range rankings {
		f.Ranker.LogFailures(ranked)
	}
	f.Log.Info("the final is published", "round", f.Opening.Round, "folder", f.dir())
	return f.recall()
}

func finalRankings(reveal commitment.Reveal, played []results.Game) (rankings []*store.Ranking) {
	for _, result := range played {
		rankings = append(rankings, &store.Ranking{Final: true, Seed: reveal.Seed(), Result: result})
	}
	return rankings
}

// playUnlessChanged stops with store.ErrFinalChanged, even in the middle of a match, when the removals change.
func (f *Final) playUnlessChanged(ctx context.Context, final *contest.Contest, removed []commitment.Removal) ([]results.Game, error) {
	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop(nil)
	watching.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(watchEvery):
			}
			if now, err := f.Store.Removals(); err == nil && !slices.Equal(now, removed) {
				stop(store.ErrFinalChanged)
			}
		}
	})
	played, err := f.playIntoFolder(ctx, final)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return played, err
}

// playIntoFolder leaves the folder empty if no game has bots enough.
func (f *Final) playIntoFolder(ctx context.Context, final *contest.Contest) ([]results.Game, error) {
	if err := f.setAside(); err != nil {
		return nil, err
	}
	if len(final.Games) == 0 {
		return nil, errors.Join(os.RemoveAll(f.dir()), os.Mkdir(f.dir(), 0o777))
	}
	admitted, err := f.Loader.Admit(ctx, final, true)
	if err != nil {
		return nil, err
	}
	defer admitted.Close()
	// The folder is the server's own, so whatever else is in its place may go.
	output := archive.Output{Dir: f.dir(), Resume: true, Force: true, Served: true, EditReplay: ranking.Conceal}
	outcome, err := output.Run(ctx, admitted, play.Options{Executor: f.Executor, Progress: f.Ranker.ShowProgress})
	if err != nil {
		return nil, err
	}
	return outcome.Games, nil
}

func (f *Final) dir() string { return f.Store.FinalDir(f.Opening.Round) }
