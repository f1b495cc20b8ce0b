package audit

import (
	"context"
	"errors"
	"fmt"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/pack"
)

// Starters returns the files of bots that play as a game's unchanged starters in a language do.
type Starters func(game.Info, pack.Language) [][]byte

// IsStarter is IsCopy for a comparison with a starter. That accuses nobody, so a
// few moves will do, as they must in a game that has few different messages.
func (a Agreement) IsStarter() bool { return a.Share() >= CopyShare }

// StarterGame returns a game with a starter as its only bot, under limits that admit it even if the contest takes no scripts.
func StarterGame(g *contest.Division, file []byte) *contest.Division {
	alone := contest.NewDivision(g.Game).With(contest.NewBot("starter", file))
	alone.Rules = g.Rules
	language := contest.LanguageOf(file)
	if _, named := g.Runtimes[language]; named || language == "" {
		alone.Runtimes = g.Runtimes
	}
	return alone
}

// findStarters says of each bot whether it plays as a starter does. House bots are not asked.
func (q *Quiz) findStarters(ctx context.Context, loader *play.Loader, played *play.Loaded, prints []Fingerprint, starters Starters) ([]bool, error) {
	found := make([]bool, len(played.Bots))
	games, known := map[pack.Language][]*contest.Division{}, map[string]Fingerprint{}
	for i, bot := range played.Bots {
		if starters == nil || bot.IsHouse(played.Division) {
			continue
		}
		language := played.Languages[i]
		if games[language] == nil {
			for _, file := range starters(played.Info(), language) {
				games[language] = append(games[language], StarterGame(played.Division, file))
			}
		}
		for _, alone := range games[language] {
			starter := alone.Bots[0].SHA256
			if _, asked := known[starter]; !asked && starter != bot.Identity() {
				marks, err := q.Ask(ctx, loader, alone)
				if err != nil && !errors.As(err, new(*play.RefusedError)) {
					return nil, fmt.Errorf("the starter: %w", err)
				}
				known[starter] = marks
			}
			if found[i] = starter == bot.Identity() || Compare(prints[i], known[starter]).IsStarter(); found[i] {
				break
			}
		}
	}
	return found, nil
}
