// Package season is what joins a served contest's rounds: the terms of the next one, the
// schedule, each round's record and the table that adds them up. Start with Book.
package season

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ludus/host/internal/archive"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/commitment"
	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// Restore returns stored terms as a contest, whose files are read from the store when they are needed.
func Restore(s *store.Store, games game.Catalog, terms []byte) (*contest.Contest, error) {
	settings, err := stored.Decode(terms)
	if err != nil {
		return nil, err
	}
	settings.Seed = contest.DefaultSeed // never played: each run brings its own
	return settings.Restore(games, s.File)
}

// Changes names what is new in a round's terms.
func Changes(before, after []byte) ([]string, error) {
	old, err := stored.Decode(before)
	if err != nil {
		return nil, err
	}
	now, err := stored.Decode(after)
	if err != nil {
		return nil, err
	}
	return archive.Changes(now, "now", old, "before"), nil
}

// Prepare makes a contest into a round's terms, once all its bots have been admitted. Scripts
// go on running on the runtimes of the round before, if any, which their authors have installed.
func Prepare(ctx context.Context, loader *play.Loader, c *contest.Contest, before contest.Runtimes, warn func(string)) (_ *store.Terms, err error) {
	if err := fixRuntimes(ctx, loader, c, before, warn); err != nil {
		return nil, err
	}
	terms := &store.Terms{Name: c.Name, Others: slices.Collect(maps.Values(c.Games[0].Runtimes))}
	if terms.Bots, err = admitListed(ctx, loader, c); err != nil {
		return nil, c.Explain(err)
	}
	for _, g := range c.Games {
		if own := g.Plugin(); own != nil {
			terms.Others = append(terms.Others, own.File)
		}
	}
	terms.Encoded, err = commitment.Terms(c)
	return terms, err
}

// fixRuntimes gives every game all the runtimes that the machine has, since entrants may write in any language.
func fixRuntimes(ctx context.Context, loader *play.Loader, c *contest.Contest, before contest.Runtimes, warn func(string)) error {
	runtimes := contest.Runtimes{}
	for _, language := range contest.Languages {
		if !c.Games[0].TakesScripts() {
			break
		} else if runtime, ok := before[language]; ok {
			runtimes[language] = runtime
			continue
		}
		switch runtime, err := loader.DefaultRuntime(ctx, language); {
		case errors.As(err, new(*script.Missing)) && !needs(c, language):
			warn(fmt.Sprintf("this contest will never take bots in %s, since %v. Then open it in a new data folder, or give its next round a contest file", language, err))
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
