package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/store"
)

// open begins round 1 in a new data folder, or checks that the contest file is still the season's, and
// follows the flags that are remembered. It returns a name for the season that never changes.
func open(ctx context.Context, s *store.Store, options Options) (seasonID string, _ error) {
	opening, err := s.Opening()
	if errors.Is(err, store.ErrNotOpened) && options.Contest != nil {
		if err = begin(ctx, s, options); err == nil {
			opening, err = s.Opening()
		}
	}
	if err != nil {
		return "", err
	}
	settings, err := stored.Decode(opening.Terms)
	if err == nil {
		err = settings.CheckVersions(options.Loader.Games)
	}
	if err != nil {
		return "", fmt.Errorf("the contest in %s was opened by another release, and its commitment binds it: %w", s.Dir(), err)
	}
	if err := followFile(s, opening, options); err != nil {
		return "", err
	}
	if err := claim(s, options); err != nil {
		return "", err
	}
	if err := season.Choose(s, api.SeasonChoices{PublishCode: options.PublishCode}); err != nil {
		return "", err
	}
	first, err := s.InRound(1).Opening()
	return cmp.Or(first.FirstCommitment, first.Commitment()), err
}

func begin(ctx context.Context, s *store.Store, options Options) error {
	terms, err := season.Prepare(ctx, options.Loader, options.Contest, nil, func(warning string) { options.Log.Warn(warning) })
	if err != nil {
		return err
	}
	var deadline time.Time
	if options.Deadline != nil {
		deadline = *options.Deadline
	}
	if err := s.Begin(store.Opening{Name: terms.Name, Secret: commitment.NewSecret(), Terms: terms.Encoded}, terms.Bots, terms.Others, deadline); err != nil {
		return err
	}
	options.Log.Warn("opened a new contest, since the data folder had none", "data", s.Dir(), "file", options.Contest.File)
	return nil
}

// claim finds out whether the folder is a restored copy, and then moves the deadline.
func claim(s *store.Store, options Options) error {
	wasCopy, err := s.Claim()
	if err != nil {
		return err
	}
	phase, err := s.Phase()
	if err != nil {
		return err
	}
	if options.Deadline != nil {
		if err := s.FollowDeadlineFlag(*options.Deadline); err != nil && phase.Held {
			return fmt.Errorf("cannot move the deadline: %w; to take entries again, use 'ludus round reopen'", err)
		} else if err != nil {
			return fmt.Errorf("cannot move the deadline: %w", err)
		}
	}
	if phase.Held {
		options.Log.Warn("this folder is a restored copy, and its round has closed; the final waits for 'ludus close' or 'ludus round reopen', or the organiser's page", "round", phase.Round)
	} else if wasCopy && phase.Restored {
		options.Log.Warn("this folder is a restored copy; if the original has published this round's secret, draw a new one with 'ludus round reopen'", "round", phase.Round)
	}
	return nil
}

// followFile takes the round's name from the contest file. A file of an earlier or a planned
// round changes nothing, so that one command line serves a whole season. Any other is refused.
func followFile(s *store.Store, current store.Opening, options Options) error {
	c := options.Contest
	if c == nil {
		return nil
	}
	changes, err := changesSince(current.Terms, c)
	if err != nil {
		return err
	} else if len(changes) == 0 {
		return s.Rename(c.Name)
	}
	others, err := s.AllTerms()
	if err != nil {
		return err
	}
	for _, terms := range others {
		if differences, err := changesSince(terms, c); err == nil && len(differences) == 0 {
			options.Log.Info("the contest file is of another round; serving the current one as it was opened", "file", c.File, "round", current.Round)
			return nil
		}
	}
	return c.Explain(fmt.Errorf("the contest is not the one that was committed to:%s\n"+
		"Undo the change, serve the contest --as-opened, or make it the next round with 'ludus round next'", archive.Indent(changes)))
}

func changesSince(terms []byte, c *contest.Contest) ([]string, error) {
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
	return archive.Changes(opened, "at the opening", now, "now"), nil
}
