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
	"ludus/host/internal/play"
	"ludus/host/internal/server/store"
)

// mostFlags bounds the flags on one submission, since a hundred entrants may all send the same starter.
const mostFlags = 3

// Finder works through the uncompared submissions, for one goroutine.
type Finder struct {
	Store  *store.Store
	Loader *play.Loader
	Terms  *contest.Contest
	// Seed draws the matches that bots are compared on. A bot that knew it could tell them from real ones.
	Seed string
	Log  *slog.Logger

	games map[string]*game
}

// game is what is remembered between comparisons in one game.
type game struct {
	*contest.Game
	quiz   *audit.Quiz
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
		earlier = append(earlier, f.Store.Bot(other.Entrant, other.SHA256))
	}
	suspect := f.Store.Bot(s.Entrant, s.SHA256)
	if err := f.takePrints(ctx, g, append(earlier, suspect)); err != nil {
		return err
	}

	var identical, alike []store.Resemblance
	for _, other := range earlier {
		switch agreement := audit.Compare(g.prints[suspect.SHA256], g.prints[other.SHA256]); {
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
	d, err := f.Terms.Game(name)
	if err != nil {
		return nil, err
	}
	quiz, err := audit.NewQuiz(ctx, f.Loader, d, f.Seed)
	if err != nil {
		return nil, err
	}
	if f.games == nil {
		f.games = map[string]*game{}
	}
	f.games[name] = &game{Game: d, quiz: quiz, prints: map[string]audit.Fingerprint{}}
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

func (f *Finder) takePrint(ctx context.Context, g *game, bot contest.Bot) (audit.Fingerprint, error) {
	loaded, err := f.Loader.Load(ctx, g.With(bot), f.Seed)
	if errors.As(err, new(*play.RefusedError)) {
		return nil, nil // an earlier release let it in; it agrees with none, and must not hold up the rest
	} else if err != nil {
		return nil, err
	}
	defer loaded.Close()
	return g.quiz.Fingerprint(ctx, loaded, 0)
}
