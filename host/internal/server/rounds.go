package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/server/copies"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/final"
	"ludus/host/internal/server/intake"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/store"
	"ludus/host/internal/server/web"
)

// rounds has the parts of every round, and runs those of the current one. The organiser's
// commands open a round in the database, and rounds follows: there is no other way in.
type rounds struct {
	store   *store.Store
	uploads *intake.Intake
	options Options

	ctx        context.Context // of all background work
	cancel     context.CancelFunc
	background sync.WaitGroup

	current atomic.Pointer[web.Round]

	mu          sync.Mutex
	all         []*web.Round // from round 1
	stopCurrent context.CancelFunc
}

func startRounds(ctx context.Context, s *store.Store, uploads *intake.Intake, options Options) (*rounds, error) {
	r := &rounds{store: s, uploads: uploads, options: options, stopCurrent: func() {}}
	r.ctx, r.cancel = context.WithCancel(ctx)
	if err := r.follow(); err != nil {
		r.stop()
		return nil, err
	}
	r.background.Go(func() { repeat(r.ctx, options.Log, "opening the next round", r.advance) })
	r.background.Go(func() { repeat(r.ctx, options.Log, "repairing a final", r.repairInTurn()) })
	return r, nil
}

// stop returns when all background work has ended.
func (r *rounds) stop() {
	r.mu.Lock()
	r.cancel()
	r.mu.Unlock()
	r.background.Wait()
}

// Current looks in the database each time, so that a round is served as soon as its command has returned.
func (r *rounds) Current() *web.Round {
	_ = r.follow() // the request will meet the same failure, and advance reports it
	return r.current.Load()
}

func (r *rounds) Numbered(number int) (*web.Round, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if number < 1 || number > len(r.all) {
		return nil, denial.New(denial.NotFound, "there is no round %d; the current round is %d", number, len(r.all))
	}
	return r.all[number-1], nil
}

// advance opens a planned round when its time has come.
func (r *rounds) advance(context.Context) error { return errors.Join(r.openPlanned(), r.follow()) }

// repairInTurn returns a step that looks over one past round's final each time, so that a long season costs no more.
func (r *rounds) repairInTurn() func(context.Context) error {
	turn := 0
	return func(context.Context) error {
		past := r.current.Load().Opening.Round - 1
		if past == 0 {
			return nil
		}
		turn = turn%past + 1
		round, _ := r.Numbered(turn) // it is before the current one
		return round.Final.Repair()
	}
}

// openPlanned waits until the final is shown, and so has its folder, as whoever watches the server expects.
func (r *rounds) openPlanned() error {
	if r.current.Load().Ranker.Status().Reveal == nil {
		return nil
	}
	return r.store.OpenPlanned()
}

// follow takes up the database's current round, if it is not the one being served.
func (r *rounds) follow() error {
	isServed := func(o store.Opening) bool {
		served := r.current.Load()
		return served != nil && served.Opening.Secret == o.Secret && served.Opening.OpenedAt.Equal(o.OpenedAt)
	}
	if opening, err := r.store.Opening(); err != nil || isServed(opening) {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	opening, err := r.store.Opening() // another request may have been quicker
	if err != nil || isServed(opening) || r.ctx.Err() != nil && r.current.Load() != nil {
		return err
	}
	all := slices.Clone(r.all[:max(0, len(r.all)-1)]) // the one being served is made anew, from what the database says of its end
	for len(all) < opening.Round {
		next, err := r.load(len(all) + 1)
		if err != nil {
			return err
		}
		all = append(all, next)
	}
	r.all = all
	r.run(all[len(all)-1])
	return nil
}

// load makes a round's parts. Its terms are always played as they were stored.
func (r *rounds) load(number int) (_ *web.Round, err error) {
	round, o := &web.Round{Store: r.store.InRound(number)}, r.options
	if round.Opening, err = round.Store.Opening(); err != nil {
		return nil, err
	}
	if round.Terms, err = season.Restore(r.store, o.Loader.Games, round.Opening.Terms); err != nil {
		return nil, fmt.Errorf("round %d: %w", number, err)
	}
	if round.Ranker, err = ranking.New(ranking.Config{
		Store: round.Store, Loader: o.Loader, Opening: round.Opening, Terms: round.Terms, Executor: o.Executor, LiveTime: o.LiveTime, Log: o.Log,
	}); err != nil {
		return nil, err
	}
	round.Final, err = final.New(final.Config{
		Store: round.Store, Loader: o.Loader, Opening: round.Opening, Executor: o.Executor, Ranker: round.Ranker, Drain: r.uploads.Drain, Log: o.Log,
	})
	return round, err
}

// run starts a round's background work in place of the last one's.
func (r *rounds) run(round *web.Round) {
	r.stopCurrent()
	var ctx context.Context
	ctx, r.stopCurrent = context.WithCancel(r.ctx)
	log := r.options.Log
	finder := &copies.Finder{Store: round.Store, Loader: r.options.Loader, Terms: round.Terms, Seed: commitment.NewSecret(), Log: log}
	r.background.Go(func() { repeat(ctx, log, "looking for copies", finder.Step) })
	r.background.Go(func() {
		repeat(ctx, log, "ranking", func(ctx context.Context) error {
			if phase, err := round.Store.Phase(); err != nil {
				return err
			} else if phase.Closed() {
				return round.Final.Step(ctx)
			}
			return round.Ranker.Run(ctx)
		})
	})
	r.current.Store(round)
	log.Info("serving", "round", round.Opening.Round, "commitment", round.Opening.Commitment())
}
