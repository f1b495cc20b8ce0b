// Package copies compares each submission with the bots that came before it,
// and flags the likenesses to the organiser. It decides nothing.
package copies

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/server/library"
	"ludus/host/internal/server/store"
	"ludus/host/internal/wasm/sandbox"
)

// mostFlags bounds the flags on one submission, since a hundred entrants may all send the same starter.
const mostFlags = 3

// Finder works through the uncompared submissions, for one goroutine.
type Finder struct {
	Store   *store.Store
	Library *library.Library
	Terms   *contest.Contest
	// Seed draws the matches that bots are compared on. A bot that knew it could tell them from real ones.
	Seed string
	Log  *slog.Logger

	games map[string]*game
}

// game is what is remembered between comparisons in one game.
type game struct {
	*contest.Division
	script *audit.Script
	prints map[string]audit.Fingerprint // by hash
}

// Step compares all that are waiting. Those that fail wait for the next step.
func (f *Finder) Step(ctx context.Context) error {
	waiting, err := f.Store.Uncompared()
	for _, s := range waiting {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failed := f.compare(ctx, s); failed != nil {
			err = errors.Join(err, fmt.Errorf("submission %d: %w", s.ID, failed))
		}
	}
	return err
}

func (f *Finder) compare(ctx context.Context, s store.Submission) error {
	g, err := f.game(ctx, s.Game)
	if err != nil {
		return err
	}
	forerunners, err := f.Store.Forerunners(s)
	if err != nil {
		return err
	}
	earlier := slices.Clone(g.Bots)
	for _, other := range forerunners {
		earlier = append(earlier, contest.Bot{Name: other.Entrant, SHA256: other.SHA256})
	}
	suspect := contest.Bot{Name: s.Entrant, SHA256: s.SHA256}
	if err := f.takePrints(ctx, g, append(earlier, suspect)); err != nil {
		return err
	}

	var identical, alike []store.Resemblance
	for _, other := range earlier {
		// It fails only for a bot that has no fingerprint, and that agrees with none.
		switch agreement, _ := audit.Compare(g.prints[suspect.SHA256], g.prints[other.SHA256]); {
		case other.SHA256 == suspect.SHA256:
			identical = append(identical, store.Resemblance{Original: other.Name, Identical: true, Agreement: 1})
		case agreement.IsCopy():
			alike = append(alike, store.Resemblance{Original: other.Name, Agreement: agreement.Share()})
		}
	}
	found := append(slices.Compact(identical), alike...)
	if len(found) > 0 {
		f.Log.Warn("upload looks like a copy", "entrant", s.Entrant, "game", s.Game, "version", s.Version, "original", found[0].Original)
	}
	return f.Store.SetCompared(s.ID, found[:min(len(found), mostFlags)])
}

func (f *Finder) game(ctx context.Context, name string) (*game, error) {
	if g := f.games[name]; g != nil {
		return g, nil
	}
	d, err := f.Terms.Division(name)
	if err != nil {
		return nil, err
	}
	script, err := audit.NewScript(ctx, &f.Library.Loader, d, f.Seed)
	if err != nil {
		return nil, err
	}
	if f.games == nil {
		f.games = map[string]*game{}
	}
	f.games[name] = &game{Division: d, script: script, prints: map[string]audit.Fingerprint{}}
	return f.games[name], nil
}

// takePrints leaves the game with the fingerprints of these bots, and forgets those of replaced versions.
func (f *Finder) takePrints(ctx context.Context, g *game, bots []contest.Bot) error {
	needed := map[string]audit.Fingerprint{}
	for _, bot := range bots {
		if _, known := g.prints[bot.SHA256]; !known {
			taken, err := f.takePrint(ctx, g, bot)
			if err != nil {
				return fmt.Errorf("%s: %w", bot.Name, err)
			}
			g.prints[bot.SHA256] = taken
		}
		needed[bot.SHA256] = g.prints[bot.SHA256]
	}
	g.prints = needed
	return nil
}

func (f *Finder) takePrint(ctx context.Context, g *game, bot contest.Bot) (_ audit.Fingerprint, err error) {
	if bot.Wasm, err = f.Store.Module(bot.SHA256); err != nil {
		return audit.Fingerprint{}, err
	}
	defer f.Library.Hold(bot)()
	module, err := f.Library.Loader.Load(ctx, g.Division, bot)
	if errors.As(err, new(*sandbox.Refusal)) {
		return audit.Fingerprint{}, nil // an earlier release let it in; it must not hold up the rest
	} else if err != nil {
		return audit.Fingerprint{}, err
	}
	return g.script.Fingerprint(ctx, module)
}
