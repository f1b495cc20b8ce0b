package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/play"
	"ludus/host/internal/server/arena"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// prepare makes a contest into a round's terms, once all its bots have been admitted: after the opening they cannot be
// changed. before is a game of the round before, or zero.
func (s *Service) prepare(ctx context.Context, c *contest.Contest, before *contest.Division) (_ *store.Terms, err error) {
	for _, g := range c.Games {
		g.Upgrade()
	}
	if err := s.fixRuntimes(ctx, c, before); err != nil {
		return nil, err
	}
	terms := &store.Terms{Name: c.Name, Others: slices.Collect(maps.Values(c.Games[0].Runtimes))}
	for _, g := range c.Games {
		if len(g.Refused) > 0 {
			return nil, c.Explain(&play.RefusedError{Bots: g.Refused})
		} else if own := g.Plugin(); own != nil {
			terms.Others = append(terms.Others, own.File)
		}
		if err := s.seal(g); err != nil {
			return nil, c.Explain(err)
		}
		terms.Bots, terms.Others = append(terms.Bots, g.Bots...), append(terms.Others, g.Files()...)
		for _, secret := range g.FinalCases {
			terms.Others = append(terms.Others, secret.Blob)
		}
	}
	if terms.Encoded, err = commitment.Terms(c); err != nil {
		return nil, err
	}
	unstored, files := slices.Clone(terms.Others), map[string][]byte{}
	for _, bot := range terms.Bots {
		unstored = append(unstored, bot.Blob)
	}
	for _, file := range unstored {
		if files[file.SHA256], err = file.Read(); err != nil {
			return nil, fmt.Errorf("the file %s %w", file.SHA256, err)
		}
	}
	for _, g := range c.Games {
		job := arena.JobOf(g.With(slices.Concat(g.Bots, contest.HouseBots(g))...), c.Seed) // uploads are tried against the house
		job.Files = files
		if err := s.Arena.Admit(ctx, job); err != nil {
			return nil, c.Explain(err)
		} else if err := s.rehearse(ctx, g, files); err != nil {
			return nil, c.Explain(err)
		}
	}
	return terms, nil
}

// fixRuntimes gives every game all the runtimes that the machine has, since entrants may write in any language.
// Scripts go on running on those of the round before, which their authors have installed, unless that was in an earlier format.
func (s *Service) fixRuntimes(ctx context.Context, c *contest.Contest, before *contest.Division) error {
	runtimes := contest.Runtimes{}
	added, err := s.Arena.AddedLanguages(ctx)
	if err != nil {
		return err
	}
	languages := slices.Concat(contest.Languages, added, before.Runtimes.Languages())
	for i, language := range languages {
		if slices.Index(languages, language) < i {
			continue
		}
		earlier, wasTaken := before.Runtimes[language]
		if !c.Games[0].TakesScripts() {
			break
		} else if wasTaken && before.Format == c.Games[0].Format {
			runtimes[language] = earlier
			continue
		}
		switch runtime, err := s.Arena.Runtime(ctx, language); {
		case errors.As(err, new(*script.Missing)) && wasTaken:
			s.Warn(fmt.Sprintf("bots in %s go on running on an earlier release's runtime, since %v", language, err))
			runtimes[language] = earlier
		case errors.As(err, new(*script.Missing)) && !needs(c, language):
			s.Warn(fmt.Sprintf("this contest will never take bots in %s, since %v. Then open it in a new data folder, or give its next round a contest file", language, err))
		case err != nil:
			return err
		default:
			runtimes[language] = blob.Of(runtime)
		}
	}
	for _, g := range c.Games {
		// An entrant may find a way to trip a referee, and must not stop the contest by that.
		g.Runtimes, g.SurvivesFailures = runtimes, g.Plugin() != nil
		if err := g.SettleFactors(); err != nil {
			return err
		}
	}
	return nil
}

// needs reports whether a contest's own referees or bots are written in a language.
func needs(c *contest.Contest, language pack.Language) bool {
	return slices.ContainsFunc(c.Games, func(g *contest.Division) bool {
		own := g.Plugin()
		return own != nil && own.Referee.Language == language || slices.ContainsFunc(slices.Concat(g.Bots, contest.HouseBots(g)), func(bot contest.Bot) bool {
			file, _ := bot.Read() // it is at hand
			return contest.LanguageOf(file) == language
		})
	})
}
