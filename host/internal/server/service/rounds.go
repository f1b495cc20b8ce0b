package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

const (
	// stepEvery is how often background work looks for something to do. The organiser's commands speak through the database only.
	stepEvery = 500 * time.Millisecond
	// longestRetry is the longest that failed background work waits.
	longestRetry = 30 * time.Second
)

// Current returns the same value until a round opens, or is reopened. It looks in the database each time,
// so that a round or its final is served as soon as its command has returned.
func (s *Service) Current() *Round {
	_ = s.follow() // the request will meet the same failure, and advance reports it
	r := s.current.Load()
	if r.preview.Load() != nil {
		_ = r.recall() // it may have been published; as above, stepFinal reports a failure
	}
	return r
}

// Numbered returns any round, or a denial.
func (s *Service) Numbered(number int) (*Round, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if number < 1 || number > len(s.rounds) {
		return nil, denial.New(denial.NotFound, "there is no round %d; the current round is %d", number, len(s.rounds))
	}
	return s.rounds[number-1], nil
}

// advance opens a planned round, once the last one's final is shown and so has its folder.
func (s *Service) advance(ctx context.Context) (err error) {
	if s.current.Load().Status().Reveal != nil {
		err = s.openPlanned(ctx)
	}
	return errors.Join(err, s.follow())
}

// repairInTurn returns a step that looks over one past round's final each time, so that a long season costs no more.
func (s *Service) repairInTurn() func(context.Context) error {
	turn := 0
	return func(context.Context) error {
		past := s.current.Load().Opening.Round - 1
		if past == 0 {
			return nil
		}
		turn = turn%past + 1
		round, _ := s.Numbered(turn) // it is before the current one
		return round.repair()
	}
}

// follow takes up the database's current round, if it is not the one being served.
func (s *Service) follow() error {
	isServed := func(o store.Opening) bool {
		served := s.current.Load()
		return served != nil && served.Opening.Secret == o.Secret && served.Opening.OpenedAt.Equal(o.OpenedAt)
	}
	if opening, err := s.store.Opening(); err != nil || isServed(opening) {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	opening, err := s.store.Opening() // another request may have been quicker
	if err != nil || isServed(opening) || s.ctx.Err() != nil && s.current.Load() != nil {
		return err
	}
	all := slices.Clone(s.rounds[:max(0, len(s.rounds)-1)]) // the one being served is made anew, from what the database says of its end
	for len(all) < opening.Round {
		next, err := s.loadRound(len(all) + 1)
		if err != nil {
			return err
		}
		all = append(all, next)
	}
	s.rounds = all
	s.run(all[len(all)-1])
	return nil
}

// run starts a round's background work in place of the last one's.
func (s *Service) run(round *Round) {
	s.stopCurrent()
	var ctx context.Context
	ctx, s.stopCurrent = context.WithCancel(s.ctx)
	s.repeat(ctx, "looking for copies", (&copyFinder{Round: round, quizzes: map[string]*quiz{}}).step)
	var warned store.Phase
	s.repeat(ctx, "ranking", func(ctx context.Context) error {
		phase, err := round.store.Phase()
		if err != nil {
			return err
		} else if phase.MayReopen() && phase != warned {
			warned = phase
			s.log.Warn("this folder is a restored copy, so the final waits for 'ludus close' or 'ludus round reopen', or the organiser's page", "round", phase.Round, "closed", phase.Closed())
		}
		if phase.Closed() {
			return round.stepFinal(ctx)
		}
		return round.runLive(ctx)
	})
	s.current.Store(round)
	s.log.Info("serving", "round", round.Opening.Round, "commitment", round.Opening.Commitment())
}

// repeat calls step in the background until ctx ends, and ever less often while it fails.
func (s *Service) repeat(ctx context.Context, work string, step func(context.Context) error) {
	s.background.Go(func() {
		for wait := time.Duration(0); sleep(ctx, wait); {
			if err := step(ctx); err != nil && ctx.Err() == nil {
				wait = min(2*max(wait, stepEvery), longestRetry)
				s.log.Error(work+" failed, and will be tried again", "in", wait, "error", err)
			} else {
				wait = stepEvery
			}
		}
	})
}

// sleep reports whether ctx has outlasted the time.
func sleep(ctx context.Context, span time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(span):
	}
	return ctx.Err() == nil
}
