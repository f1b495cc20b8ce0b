package service

import (
	"context"
	"errors"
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

// Numbered returns any round, or a denial. A past one is loaded only now, so that a long season starts as soon as a short one.
func (s *Service) Numbered(number int) (_ *Round, err error) {
	switch current := s.current.Load(); {
	case number == current.Opening.Round:
		return current, nil
	case number < 1 || number > current.Opening.Round:
		return nil, denial.New(denial.NotFound, "there is no round %d; the current round is %d", number, current.Opening.Round)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.past[number] == nil {
		loaded, err := s.loadRound(number)
		if err != nil {
			return nil, err
		}
		s.past[number] = loaded
	}
	return s.past[number], nil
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
		round, err := s.Numbered(past + 1 - turn) // the latest first
		if err != nil {
			return err
		}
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
	round, err := s.loadRound(opening.Round)
	if err == nil {
		s.run(round)
	}
	return err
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
