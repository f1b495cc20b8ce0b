package copies

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/server/store"
)

// game is one game's quiz, and the store of bots' replies to it.
type game struct {
	*contest.Game
	store  *store.Store
	loader *play.Loader
	quiz   *audit.Quiz
	digest string // of the quiz
}

func (f *Finder) game(ctx context.Context, name string) (*game, error) {
	if g := f.games[name]; g != nil {
		return g, nil
	}
	terms, err := f.Terms.Game(name)
	if err != nil {
		return nil, err
	}
	seed, err := f.Store.QuizSeed(f.Seed)
	if err != nil {
		return nil, err
	}
	quiz, err := audit.NewQuiz(ctx, f.Loader, terms, seed)
	if err != nil {
		return nil, err
	}
	g := &game{Game: terms, store: f.Store, loader: f.Loader, quiz: quiz, digest: quiz.Digest()}
	if err := f.Store.KeepFingerprints(name, g.digest); err != nil {
		return nil, err
	}
	if f.games == nil {
		f.games = map[string]*game{}
	}
	f.games[name] = g
	return g, nil
}

// fingerprint returns the replies of a game's one bot, which is asked only once in a season unless the quiz changes.
func (g *game) fingerprint(ctx context.Context, alone *contest.Game) (audit.Fingerprint, error) {
	bot := alone.Bots[0]
	stored, found, err := g.store.Fingerprint(g.Name(), g.digest, bot.Identity())
	if err != nil {
		return nil, err
	} else if found {
		marks := make([]uint16, len(stored)/2)
		_, err := binary.Decode(stored, binary.LittleEndian, marks)
		return marks, err
	}
	// Under a name of its own, so that an old version does not push the entrant's current one out of the loader.
	bot.Name = "quizzed bot"
	marks, err := g.quiz.Ask(ctx, g.loader, alone.With(bot))
	// A bot of an earlier round or release may be refused now. It agrees with none, and must not hold up the rest.
	if err != nil && !errors.As(err, new(*play.RefusedError)) {
		return nil, fmt.Errorf("%s: %w", alone.Bots[0].Name, err)
	}
	stored, _ = binary.Append(nil, binary.LittleEndian, []uint16(marks)) // the type has a fixed size
	return marks, g.store.SetFingerprint(g.Name(), g.digest, bot.Identity(), stored)
}
