package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"ludus/host/internal/archive"
	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/play"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// open begins the contest in a new data folder, or checks that it is still the
// one that began there. It returns the terms, which are always played as they were stored.
func open(ctx context.Context, s *store.Store, options Options) (seasonID string, _ error) {
	opening, err := s.Opening()
	if errors.Is(err, store.ErrNotOpened) && options.Contest != nil {
		opening, err = begin(ctx, s, options)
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
	if options.Contest != nil {
		if err := checkUnchanged(settings, options.Contest); err != nil {
			return "", err
		}
		if err := s.Rename(options.Contest.Name); err != nil {
			return "", err
		}
	}
	if options.Deadline != nil {
		if err := s.SetDeadline(*options.Deadline); err != nil {
			return "", fmt.Errorf("cannot move the deadline: %w", err)
		}
	}
	return opening.Commitment(), nil
}

func begin(ctx context.Context, s *store.Store, options Options) (store.Opening, error) {
	c := options.Contest
	if err := fixRuntimes(ctx, options); err != nil {
		return store.Opening{}, err
	}
	bots, err := admitListed(ctx, options.Loader, c)
	if err != nil {
		return store.Opening{}, c.Explain(err)
	}
	opening := store.Opening{Name: c.Name, Secret: commitment.NewSecret()}
	if opening.Terms, err = commitment.Terms(c); err != nil {
		return store.Opening{}, err
	}
	others := slices.Collect(maps.Values(c.Games[0].Runtimes))
	for _, g := range c.Games {
		if own := g.Plugin(); own != nil {
			others = append(others, own.File)
		}
	}
	var deadline time.Time
	if options.Deadline != nil {
		deadline = *options.Deadline
	}
	return opening, s.Begin(opening, bots, others, deadline)
}

// fixRuntimes gives every game all the runtimes that the machine has, since entrants may write in any language.
func fixRuntimes(ctx context.Context, options Options) error {
	c, runtimes := options.Contest, contest.Runtimes{}
	for _, language := range contest.Languages {
		if !c.Games[0].TakesScripts() {
			break
		}
		switch runtime, err := options.Loader.DefaultRuntime(ctx, language); {
		case errors.As(err, new(*script.Missing)) && !needs(c, language):
			options.Log.Warn(fmt.Sprintf("this contest will never take bots in %s, since %v. Then open it in a new data folder", language, err))
		case err != nil:
			return err
		default:
			runtimes[language] = runtime
		}
	}
	for _, g := range c.Games {
		// An entrant may find a way to trip a referee, and must not stop the contest by that.
		g.Runtimes, g.SkipFailed = runtimes, g.Plugin() != nil
	}
	return nil
}

// needs reports whether a contest's own referees or bots are written in a language.
func needs(c *contest.Contest, language pack.Language) bool {
	return slices.ContainsFunc(c.Games, func(g *contest.Game) bool {
		own := g.Plugin()
		return own != nil && own.Referee.Language == language || slices.ContainsFunc(slices.Concat(g.Bots, contest.HouseBots(g)), func(bot contest.Bot) bool {
			file, _ := bot.Read() // it is at hand
			return contest.LanguageOf(file) == language
		})
	})
}

// admitListed returns the contest file's bots, or lists those that cannot play: after the opening they cannot be changed.
func admitListed(ctx context.Context, loader *play.Loader, c *contest.Contest) (bots []contest.Bot, err error) {
	for _, g := range c.Games {
		if len(g.Refused) > 0 {
			return nil, &play.RefusedError{Bots: g.Refused}
		}
		loaded, err := loader.Load(ctx, g.With(slices.Concat(g.Bots, contest.HouseBots(g))...), c.Seed) // uploads are tried against the house
		if err != nil {
			return nil, err
		}
		loaded.Close()
		bots = append(bots, g.Bots...)
	}
	return bots, nil
}

func checkUnchanged(opened *stored.Contest, c *contest.Contest) error {
	c.KeepPrices(opened.Prices)
	now, err := stored.Of(c)
	if err != nil {
		return err
	}
	now.Name, now.Seed = opened.Name, opened.Seed
	for i := range now.Games {
		now.Games[i].Runtimes = opened.Games[0].Runtimes // they are in the data folder, and in no contest file
	}
	if changes := archive.Changes(opened, "at the opening", now, "now"); len(changes) > 0 {
		return c.Explain(fmt.Errorf("the contest is not the one that was committed to:%s\n"+
			"Undo the change, serve the contest --as-opened, or open a new one in another data folder", archive.Indent(changes)))
	}
	return nil
}
