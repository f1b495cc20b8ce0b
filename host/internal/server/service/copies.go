package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/sdk"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/param"
)

// copyFinder traces each submission's strategy to whoever had it first, over all versions and
// rounds, and flags it to the organiser. It decides nothing. One goroutine uses it.
type copyFinder struct {
	*Round
	quizzes map[string]*quiz // by game
}

// step compares all that are waiting. One that fails waits for the next step, and
// so do the later ones of its game, since their origins depend on its own.
func (f *copyFinder) step(ctx context.Context) error {
	waiting, err := f.store.Uncompared()
	stuck := map[string]bool{}
	for _, s := range waiting {
		if ctx.Err() != nil {
			return ctx.Err()
		} else if stuck[s.Game] {
			continue
		}
		if failed := f.compare(ctx, s); failed != nil {
			stuck[s.Game], err = true, errors.Join(err, fmt.Errorf("submission %d: %w", s.ID, failed))
		}
	}
	return err
}

func (f *copyFinder) compare(ctx context.Context, s store.Submission) error {
	g, err := f.quiz(ctx, s.Game)
	if err != nil {
		return err
	}
	suspect := suspect{Submission: s, quiz: g}
	bot := f.bot(s.Entrant, s.SHA256, param.Set{})
	if suspect.marks, err = g.fingerprint(ctx, g.With(bot)); err != nil {
		return err
	}
	file, err := bot.Read()
	if err != nil {
		return err
	}
	origin, err := suspect.starter(ctx, sdk.Starters(g.Info(), contest.LanguageOf(file)))
	if err == nil && origin == nil {
		origin, err = suspect.trace(ctx)
	}
	if err != nil {
		return err
	}
	if origin != nil && !origin.IsStarter() {
		f.log.Warn("upload looks like a copy", "entrant", s.Entrant, "game", s.Game, "version", s.Version)
	}
	return f.store.SetCompared(s.ID, origin)
}

// suspect is a submission that is being compared.
type suspect struct {
	store.Submission
	quiz  *quiz
	marks audit.Fingerprint
}

// starter returns an origin if the suspect plays as one of the starters does.
func (s suspect) starter(ctx context.Context, starters [][]byte) (*store.Origin, error) {
	for _, file := range starters {
		alone := audit.StarterGame(s.quiz.Division, file)
		if alone.Bots[0].SHA256 == s.SHA256 {
			return &store.Origin{Identical: true, Agreement: 1}, nil
		}
		marks, err := s.quiz.fingerprint(ctx, alone, file)
		if err != nil {
			return nil, fmt.Errorf("the starter: %w", err)
		} else if agreement := audit.Compare(s.marks, marks); agreement.IsStarter() {
			return &store.Origin{Agreement: agreement.Share()}, nil
		}
	}
	return nil, nil
}

// trace returns who had the suspect's strategy first, or nil if that was its own entrant, alone or in a team.
func (s suspect) trace(ctx context.Context) (*store.Origin, error) {
	first, origin, err := s.firstUpload(ctx)
	if err != nil {
		return nil, err
	}
	// An upload that was original when it came is older than a bot that a later round lists.
	if origin == nil || first.Flagged {
		for _, bot := range s.quiz.Bots {
			if listed, err := s.likeness(ctx, bot); err != nil {
				return nil, err
			} else if listed != nil {
				listed.Listed = bot.Name
				return listed, nil
			}
		}
	}
	if colleagues, err := s.quiz.round.store.Colleagues(s.Entrant); err != nil || slices.Contains(colleagues, first.Entrant) {
		return nil, err
	}
	return origin, nil
}

// firstUpload returns the earliest submission with the suspect's strategy, if there is one.
func (s suspect) firstUpload(ctx context.Context) (store.Traced, *store.Origin, error) {
	earlier, err := s.quiz.round.store.Forerunners(s.Submission)
	if err != nil {
		return store.Traced{}, nil, err
	}
	for _, other := range earlier {
		if other.Flagged && other.IsStarter() {
			continue // it belongs to everyone
		}
		origin, err := s.likeness(ctx, s.quiz.round.bot(other.Entrant, other.SHA256, param.Set{}))
		if err != nil {
			return store.Traced{}, nil, err
		} else if origin == nil {
			continue
		}
		origin.First = other.ID
		origin.Identical = slices.ContainsFunc(earlier, func(t store.Traced) bool { return t.Entrant == other.Entrant && t.SHA256 == s.SHA256 })
		return other, origin, nil
	}
	return store.Traced{}, nil, nil
}

// likeness says how like another bot the suspect is, or nil if it is no copy.
func (s suspect) likeness(ctx context.Context, other contest.Bot) (*store.Origin, error) {
	if other.Identity() == s.SHA256 {
		return &store.Origin{Identical: true, Agreement: 1}, nil
	}
	marks, err := s.quiz.fingerprint(ctx, s.quiz.With(other))
	if agreement := audit.Compare(s.marks, marks); err == nil && agreement.IsCopy() {
		return &store.Origin{Agreement: agreement.Share()}, nil
	}
	return nil, err
}
