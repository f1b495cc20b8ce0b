package service

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/store"
)

// stepFinal does whatever is due in a closed round. After an error, a later call tries again.
func (r *Round) stepFinal(ctx context.Context) error {
	if err := r.recall(); err != nil {
		return err
	} else if r.publication() != nil || r.preview.Load() != nil {
		return r.repair()
	}
	phase, err := r.store.Phase()
	if err == nil && phase.Closed() && !phase.Frozen && !phase.Held {
		// A new stamp tells this folder from any copy that was made before the secret comes out.
		if err = r.store.Claim(); err == nil {
			phase, err = r.store.Phase()
		}
	}
	if err != nil || !phase.Closed() {
		return err
	} else if phase.Held {
		r.showActivity(api.Waiting)
		return nil
	}
	err = r.playFinal(ctx)
	if r.service.setAsideLethal(err); errors.Is(err, store.ErrFinalChanged) {
		r.log.Info("a bot was removed or put back; its game begins again, with the same seed")
		r.showActivity(api.Waiting)
		return nil
	} else if err != nil && r.publication() == nil {
		r.showActivity(api.Delayed)
	}
	return err
}

// playFinal freezes the entries, plays the final and stores it. It can be
// stopped anywhere: the next call goes on from the saved blocks, to the same bytes.
func (r *Round) playFinal(ctx context.Context) error {
	r.showActivity(api.Waiting)
	for !r.service.checking.IsEmpty() { // uploads from before the close count
		if !sleep(ctx, stepEvery/10) {
			return ctx.Err()
		}
	}
	if err := r.store.Freeze(); err != nil {
		return err
	}
	reveal, err := r.store.Reveal()
	if err != nil {
		return err
	}
	final, err := reveal.Final(r.service.Games, r.Opening.Name, r.store.File)
	if err != nil {
		return err
	}
	r.log.Info("entries are frozen; playing the final", "round", r.Opening.Round, "entries", len(reveal.Entries), "removed", len(reveal.Removed))
	played, err := r.playUnlessChanged(ctx, final, reveal.Removed)
	if err != nil {
		return err
	}
	rankings := finalRankings(reveal, played)
	files, err := collect(os.DirFS(r.dir()), reveal)
	if err == nil {
		err = r.store.SaveFinal(reveal.Removed, rankings, files)
	}
	if err != nil {
		return err
	}
	for _, ranked := range rankings {
		r.logFailures(ranked)
	}
	if err = r.recall(); r.preview.Load() != nil {
		r.log.Info("the final is played, and kept back until 'ludus round publish' or the organiser's page", "round", r.Opening.Round, "folder", r.dir())
	} else if err == nil {
		r.log.Info("the final is published", "round", r.Opening.Round, "folder", r.dir())
	}
	return err
}

func finalRankings(reveal commitment.Reveal, played []results.Division) (rankings []*store.Ranking) {
	for _, result := range played {
		rankings = append(rankings, &store.Ranking{Final: true, Seed: reveal.Seed(), Result: result})
	}
	return rankings
}

// playUnlessChanged stops with store.ErrFinalChanged, even in the middle of a match, when the removals change.
func (r *Round) playUnlessChanged(ctx context.Context, final *contest.Contest, removed []commitment.Removal) ([]results.Division, error) {
	ctx, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop(nil)
	watching.Go(func() {
		for sleep(ctx, stepEvery/2) {
			if now, err := r.store.Removals(); err == nil && !slices.Equal(now, removed) {
				stop(store.ErrFinalChanged)
			}
		}
	})
	played, err := r.playIntoFolder(ctx, final)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return played, err
}

// playIntoFolder leaves the folder empty if no game has bots enough.
func (r *Round) playIntoFolder(ctx context.Context, final *contest.Contest) ([]results.Division, error) {
	if err := r.moveAway(); err != nil {
		return nil, err
	}
	if len(final.Games) == 0 {
		return nil, errors.Join(os.RemoveAll(r.dir()), os.Mkdir(r.dir(), 0o777))
	}
	job, err := stored.Of(final)
	if err != nil {
		return nil, err
	}
	names, err := r.store.DisplayNames()
	if err != nil {
		return nil, err
	}
	return r.service.Arena.Final(ctx, arena.Job{Contest: job}, r.dir(), names, r.showProgress)
}

func (r *Round) dir() string { return r.store.FinalDir(r.Opening.Round) }
