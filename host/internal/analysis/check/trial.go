// Package check judges one module: it admits or refuses it as a contest would,
// plays it against house bots, and explains what it used and what went wrong.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/sandbox"
)

// Options changes a trial. The zero value gives the one that uploads get.
type Options struct {
	// Matches, if set, is how many to play, each to its end, whatever they cost.
	Matches int
}

// Games returns the games whose move functions a module exports.
func Games(wasm []byte) []game.Game {
	exports, _ := sandbox.Exports(wasm) // what cannot be read plays nothing
	return slices.DeleteFunc(builtin.All(), func(g game.Game) bool { return !slices.Contains(exports, g.Info().Export) })
}

// Run judges a bot under each division's rules and limits, whoever is listed
// there. With no division, it says why the module is of no game.
//
// A refusal is part of the report. An error is the machine's trouble, and no verdict.
func Run(ctx context.Context, loader *play.Loader, bot contest.Bot, options Options, divisions ...*contest.Division) (*Report, error) {
	if len(divisions) == 0 {
		return refuseForAllGames(ctx, loader, bot)
	}
	report := newReport(bot)
	for _, d := range divisions {
		module, err := loader.Load(ctx, d, bot)
		if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
			report.Refusals = append(report.Refusals, Refusal{Game: d.Name(), Reason: refusal.Reason, Stack: refusal.Stack, Log: refusal.Log})
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", bot.Label(), err)
		}
		trial, err := newSession(loader, d, bot, module, options).play(ctx)
		if err != nil {
			return nil, err
		}
		report.Trials = append(report.Trials, trial)
	}
	report.Admitted = len(report.Refusals) == 0
	return report, nil
}

// Refuse returns the report on a bot that can play no game. The reason reads on from its name.
func Refuse(bot contest.Bot, reason string) *Report {
	report := newReport(bot)
	report.Refusals = append(report.Refusals, Refusal{Reason: reason})
	return report
}

func newReport(bot contest.Bot) *Report {
	return &Report{
		Format: Format, Prices: sandbox.PriceVersion, Bot: bot.Name, SHA256: bot.SHA256, Size: len(bot.Wasm),
		Refusals: []Refusal{}, Trials: []Trial{},
	}
}

// refuseForAllGames asks the first game, since the sandbox knows what is wrong
// with a broken module or a command, and words a missing export for all games.
func refuseForAllGames(ctx context.Context, loader *play.Loader, bot contest.Bot) (*Report, error) {
	var exports []string
	for _, g := range builtin.All() {
		exports = append(exports, g.Info().Export)
	}
	_, err := loader.Load(ctx, contest.NewDivision(builtin.All()[0]), bot)
	refusal, ok := errors.AsType[*sandbox.Refusal](err)
	switch {
	case !ok:
		return nil, errors.Join(fmt.Errorf("%s: no game to try it at", bot.Label()), err)
	case strings.Contains(refusal.Reason, exports[0]):
		return Refuse(bot, "plays no game: it must export one of "+strings.Join(exports, ", ")), nil
	}
	return Refuse(bot, refusal.Reason), nil
}
