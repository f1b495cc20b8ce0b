package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/server/store"
)

// Launch is what a server's command line says of its contest.
type Launch struct {
	// Contest is the contest file. If it is nil, the data folder's contest is served as it was opened.
	Contest *contest.Contest
	// Deadline, unless nil, replaces the stored one. The zero time is none.
	Deadline *time.Time
	// SeasonChoices, where they are given, replace the stored ones.
	api.SeasonChoices
	// Address is where the server can be reached.
	Address string
}

// Start takes the folder for one server, and begins the work that goes on until ctx ends or Close.
func (s *Service) Start(ctx context.Context, launch Launch, settings Settings) (err error) {
	if s.unlock, err = s.store.Lock(); err != nil {
		return err
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	s.settings, s.log, s.stopCurrent = settings, settings.Log, func() {}
	s.setLimits(settings.Limits, settings.Tries)
	if err := s.open(ctx, launch); err != nil {
		return err
	}
	// The spool may hold uploads that an earlier server never answered.
	if err := cmp.Or(s.store.SetAddress(launch.Address), os.RemoveAll(s.spool()), os.Mkdir(s.spool(), 0o700), s.follow()); err != nil {
		return err
	}
	s.repeat(s.ctx, "opening the next round", s.advance)
	s.repeat(s.ctx, "repairing a final", s.repairInTurn())
	return nil
}

func (s *Service) setLimits(limits api.Limits, tries TryLimits) {
	const (
		// Each of these waits for the disk, and could crowd out other writers. The editor saves less often than this.
		signInsPerHour, savesPerHour = 100, 3000
		// A try that waits may hold a match's instances. An endless loop, which cannot pause, is every beginner's mistake.
		waitingPerTry, overrunsPerTry = 31, 3
	)
	s.signUps = &gate.Allowance{PerHour: limits.SignUpsPerHour, Denial: "your address has had its %d sign-ups for the hour"}
	s.signIns = &gate.Allowance{PerHour: signInsPerHour, Denial: "you have signed in %d times within an hour"}
	s.saves = &gate.Allowance{PerHour: savesPerHour, Denial: "you have saved %d times within an hour"}
	s.uploads = &gate.Allowance{PerHour: limits.UploadsPerHour, Denial: "you have made %d uploads within an hour, which is the limit"}
	s.tries = &gate.Allowance{PerHour: tries.PerHour, Denial: "you have made %d tries within an hour, which is the limit"}

	usual := func(slots int) gate.Limit { return gate.Limit{AtOnce: slots, Waiting: slots * gate.WaitingPerSlot} }
	s.uploading = &gate.Gate{Work: "uploads", All: gate.Limit{AtOnce: math.MaxInt}, Each: usual(1)}
	s.checking = &gate.Gate{Work: "uploads", All: usual(limits.Admissions), Each: usual(1)}
	s.replaying = &gate.Gate{Work: "replays", All: usual(limits.Replays), Each: usual(1)}
	s.trying = &gate.Gate{Work: "tries", All: gate.Limit{AtOnce: tries.AtOnce, Waiting: tries.AtOnce * waitingPerTry}, Each: usual(1), Overruns: tries.AtOnce * overrunsPerTry}
}

// open begins round 1 in a new data folder, or checks that the contest file is still the season's, and
// follows the flags that are remembered.
func (s *Service) open(ctx context.Context, launch Launch) error {
	opening, err := s.store.Opening()
	if errors.Is(err, store.ErrNotOpened) && launch.Contest != nil {
		if err = s.begin(ctx, launch); err == nil {
			opening, err = s.store.Opening()
		}
	}
	if err != nil {
		return err
	}
	settings, err := stored.Decode(opening.Terms)
	if err == nil {
		err = settings.CheckVersions(s.Games)
	}
	if err != nil {
		return fmt.Errorf("the contest in %s was opened by another release, and its commitment binds it: %w", s.Dir(), err)
	}
	if err := s.followFile(opening, launch); err != nil {
		return err
	}
	if err := s.claim(launch); err != nil {
		return err
	}
	if err := s.Choose(launch.SeasonChoices); err != nil {
		return err
	}
	first, err := s.store.InRound(1).Opening()
	s.SeasonID = cmp.Or(first.FirstCommitment, first.Commitment())
	return err
}

func (s *Service) begin(ctx context.Context, launch Launch) error {
	terms, err := s.prepare(ctx, launch.Contest, new(contest.Division))
	if err != nil {
		return err
	}
	if err := s.store.Begin(terms, *cmp.Or(launch.Deadline, new(time.Time))); err != nil {
		return err
	}
	s.log.Warn("opened a new contest, since the data folder had none", "data", s.Dir(), "file", launch.Contest.File)
	return nil
}

// claim finds out whether the folder is a restored copy, and then moves the deadline.
func (s *Service) claim(launch Launch) error {
	if err := s.store.Claim(); err != nil {
		return err
	}
	phase, err := s.Phase()
	if err != nil {
		return err
	}
	if launch.Deadline != nil {
		if err := s.store.FollowDeadlineFlag(*launch.Deadline); err != nil && phase.Held {
			return fmt.Errorf("cannot move the deadline: %w; to take entries again, use 'ludus round reopen'", err)
		} else if err != nil {
			return fmt.Errorf("cannot move the deadline: %w", err)
		}
	}
	return nil
}

// followFile takes the round's name from the contest file. A file of an earlier or a planned
// round changes nothing, so that one command line serves a whole season. Any other is refused.
func (s *Service) followFile(current store.Opening, launch Launch) error {
	c := launch.Contest
	if c == nil {
		return nil
	}
	changes, err := s.changesSince(current.Terms, c)
	if err != nil {
		return err
	} else if len(changes) == 0 {
		return s.store.Rename(c.Name)
	}
	others, err := s.store.AllTerms()
	if err != nil {
		return err
	}
	for _, terms := range others {
		if differences, err := s.changesSince(terms, c); err == nil && len(differences) == 0 {
			s.log.Info("the contest file is of another round; serving the current one as it was opened", "file", c.File, "round", current.Round)
			return nil
		}
	}
	return c.Explain(fmt.Errorf("the contest is not the one that was committed to:%s\n"+
		"Undo the change, serve the contest --as-opened, or make it the next round with 'ludus round next'", archive.Indent(changes)))
}

func (s *Service) changesSince(terms []byte, c *contest.Contest) ([]string, error) {
	opened, err := stored.Decode(terms)
	if err != nil {
		return nil, err
	}
	now, err := stored.Of(opened.Continue(c))
	if err != nil {
		return nil, err
	}
	now.Name, now.Seed = opened.Name, opened.Seed
	for i := range now.Games {
		now.Games[i].Runtimes = opened.Games[0].Runtimes // they are in the data folder, and in no contest file
	}
	secret, err := s.secretChanges(opened, c)
	return append(archive.Changes(opened, "at the opening", now, "now"), secret...), err
}
