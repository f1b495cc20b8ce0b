// Package check judges one bot: it admits or refuses it as a contest would, plays it against
// house bots, and says what it used and what went wrong. Start with Run, which returns a Report.
package check

import (
	"context"
	"errors"
	"strings"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/sandbox"
)

// Options changes a check. The zero value gives the one that uploads get.
type Options struct {
	// Matches, if set, is how many to play, each to its end, whatever they cost.
	Matches int
	// Probe withdraws the bot from each match after a few moves, and plays few.
	Probe bool
}

// Run judges a bot under each game's rules and limits, whoever is listed there.
// A refusal is part of the report. An error is the machine's trouble, and no verdict.
func Run(ctx context.Context, loader *play.Loader, bot contest.Bot, options Options, games ...*contest.Division) (*Report, error) {
	report := newReport(bot)
	for _, g := range games {
		report.Prices = g.Prices
		loaded, err := loader.Load(ctx, g.With(append([]contest.Bot{bot}, contest.HouseBots(g)...)...), "")
		if refused, ok := errors.AsType[*play.RefusedError](err); ok && refused.Bots[0].Identity() == bot.Identity() {
			r := refused.Bots[0]
			report.Refusals = append(report.Refusals, Refusal{Game: g.Name(), Reason: r.Reason, Stack: r.Stack, Log: r.Log})
			continue
		} else if err != nil {
			return nil, err
		}
		played, err := try(ctx, loaded, options, loader.Profile)
		loaded.Close()
		if err != nil {
			return nil, err
		}
		if !options.Probe && (played.Disqualified || played.AllIllegal()) {
			file, _ := bot.Read() // it has been loaded
			if reason := play.MeantFor(loader.Games, g, file); reason != "" {
				report.Refusals = append(report.Refusals, Refusal{Game: g.Name(), Reason: reason})
				continue
			}
		}
		report.Games = append(report.Games, played)
	}
	report.Admitted = len(report.Refusals) == 0
	return report, nil
}

// RunAll judges a bot at every game that it plays, or says why it plays none. Of
// several games, it leaves out those that settings cannot give.
func RunAll(ctx context.Context, loader *play.Loader, bot contest.Bot, options Options, settings func(game.Game) (*contest.Division, error)) (report *Report, err error) {
	file, _ := bot.Read() // it is at hand
	played, isProgram := loader.GamesOf(file)
	if len(played) == 0 {
		return refuseForAllGames(ctx, loader, bot)
	}
	var games []*contest.Division
	for _, g := range played {
		var set *contest.Division
		if set, err = settings(g); err == nil {
			games = append(games, set)
		} else if !errors.Is(err, contest.ErrNoSuchGame) {
			return nil, err
		}
	}
	if len(games) == 0 {
		return nil, err
	}
	if isProgram && len(games) > 1 {
		if games, err = understood(ctx, loader, bot, games); err != nil {
			return nil, err
		}
	}
	return Run(ctx, loader, bot, options, games...)
}

// understood returns the games in which a program makes a legal move, since
// its file does not say what it plays. If there is none, all will show why.
func understood(ctx context.Context, loader *play.Loader, bot contest.Bot, games []*contest.Division) (found []*contest.Division, err error) {
	for _, g := range games {
		switch report, err := Run(ctx, loader, bot, Options{Probe: true}, g); {
		case err != nil:
			return nil, err
		case !report.Admitted:
			return games[:1], nil // start-up is the same in every game
		case report.Games[0].Moves > report.Games[0].Faults.Total():
			found = append(found, g)
		}
	}
	if len(found) == 0 {
		return games, nil
	}
	return found, nil
}

// refuseForAllGames asks the first game, since the sandbox knows more ways to be wrong than to lack an export.
func refuseForAllGames(ctx context.Context, loader *play.Loader, bot contest.Bot) (*Report, error) {
	var moves []string
	for _, g := range loader.Games.Latest() {
		moves = append(moves, g.Info().Export)
	}
	_, err := loader.Load(ctx, contest.NewDivision(loader.Games[0]).With(bot), "")
	switch refused, ok := errors.AsType[*play.RefusedError](err); {
	case !ok:
		return nil, err
	case refused.Bots[0].LacksMove:
		return Refuse(bot, "plays no game: it must export one of "+strings.Join(moves, ", ")+"; for any other game, give its folder or zip with --game"), nil
	default:
		return Refuse(bot, refused.Bots[0].Reason), nil
	}
}

// Refuse returns the report on a bot that can play no game. The reason is a sentence whose subject is the bot.
func Refuse(bot contest.Bot, reason string) *Report {
	report := newReport(bot)
	report.Refusals = append(report.Refusals, Refusal{Reason: reason})
	return report
}

func newReport(bot contest.Bot) *Report {
	report := &Report{Format: Format, Prices: sandbox.DefaultPrices, Bot: bot.Name, SHA256: bot.SHA256, Params: bot.Params, Refusals: []Refusal{}, Games: []Trial{}}
	if bot.SHA256 != "" {
		file, _ := bot.Read() // loading it reports any error
		report.Size = len(file)
	}
	return report
}
