package play

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ludus/bots"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

func (l *Loader) loadBot(ctx context.Context, g *contest.Division, bot contest.Bot) (*hold, error) {
	name := g.Name() + "/" + bot.BaseName()
	if !bot.Params.IsZero() {
		name += ":" // of a search's many sets only the last stays unused, which keeps their code
	}
	return l.load(ctx, name, keyOf(g, bot.Identity()), func() (*sandbox.Image, pack.Language, error) { return l.makeImage(ctx, g, bot) })
}

// loadReferee admits the referee of an organiser's own game, and gives it to the rules.
func (g *Loaded) loadReferee(ctx context.Context) error {
	own, l := g.Plugin(), g.loader
	if own == nil {
		return nil
	} else if !g.TakesScripts() {
		return fmt.Errorf("%s is not a built-in game, and price table %d has no others", g.Name(), g.Prices)
	}
	h, err := l.load(ctx, g.Name(), keyOf(g.Division, own.File.SHA256), func() (*sandbox.Image, pack.Language, error) {
		runtime, err := l.runtimeOf(g.Division, own.Referee.Language)
		if err != nil {
			return nil, "", err
		}
		spec := own.Spec(g.Format == results.FirstFormat)
		spec.Engine, spec.Prices = l.Engine, g.Prices
		image, err := script.Load(ctx, own.Referee, runtime, spec)
		return image, own.Referee.Language, err
	})
	if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
		return fmt.Errorf("%s: %w", g.Name(), own.Explain(own.RefereeFile+" "+refusal.Reason, refusal.Stack, refusal.Log))
	} else if err != nil {
		return fmt.Errorf("%s: %s %w", g.Name(), own.RefereeFile, err)
	}
	bound := *g.Division
	bound.Rules = plugin.Bind(g.Rules, h.image)
	g.Division, g.holds = &bound, append(g.holds, h)
	return nil
}

// makeImage admits a bot of any form to a game.
func (l *Loader) makeImage(ctx context.Context, g *contest.Division, bot contest.Bot) (*sandbox.Image, pack.Language, error) {
	file, err := bot.Read()
	if err != nil {
		return nil, "", err
	}
	opened, err := open(g, file)
	if err != nil {
		return nil, "", &sandbox.Refusal{Reason: err.Error()}
	}
	runtime, err := l.runtimeOf(g, opened.Language)
	if err != nil {
		return nil, "", err
	}
	info, limits := g.Info(), g.Limits.For(opened.Language)
	own, isOwn := bots.Module(info.Name, bot.BaseName())
	image, err := script.Load(ctx, opened, runtime, sandbox.Spec{
		Engine: l.Engine, Profile: l.Profile, Export: info.Export, BufferSize: info.BufferSize, MaxOutput: info.LongestReply(), Prices: g.Prices,
		Limits: sandbox.Limits{
			FuelPerMove: limits.FuelPerMove, FuelPerMatch: limits.FuelPerMatch, FuelAtStart: limits.FuelAtStart, FuelBank: limits.FuelBank, Memory: limits.Memory,
		},
		Format1: g.Format == results.FirstFormat,
		World:   sandbox.World{Params: bot.Params.Map(), Env: bot.Params.Env(), Messages: info.Table()},
		Bulk:    meter.Bulk{Factor: g.Limits.FuelFactor.Of(opened.Language)},
		InTime:  script.PaceOf(opened.Language, runtime).Tell,
		Trusted: isOwn && bytes.Equal(own, file),
	})
	if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok && refusal.LacksMove {
		if played, _ := l.GamesOf(file); len(played) > 0 {
			other := played[0].Info()
			err = &sandbox.Refusal{Reason: fmt.Sprintf("plays %s, not %s: it exports %s but no %s", other.Name, info.Name, other.Export, info.Export)}
		}
	}
	return image, opened.Language, err
}

// open returns why a file is no bot, if that shows without the sandbox.
func open(g *contest.Division, file []byte) (*pack.Bot, error) {
	if !g.TakesScripts() {
		if pack.Extension(file) == ".zip" {
			return nil, fmt.Errorf("is a script or a package, and price table %d takes only modules", g.Prices)
		}
		return &pack.Bot{Module: file}, nil
	}
	if g.Format == results.FirstFormat {
		if bot, err := pack.Open(file); err == nil && bot.Language.IsAdded() {
			return nil, pack.NoEntry(bot.Files)
		}
	}
	canonical, err := pack.Canonical("", file)
	if err != nil {
		return nil, err
	}
	return pack.Open(canonical)
}

// GamesOf returns those of some games that a bot's file may be for: the ones whose
// move functions it exports, or all of them for a script or a program.
func GamesOf[G any](games []G, export func(G) string, file []byte) (played []G, isProgram bool) {
	bot, err := pack.Open(file)
	if err != nil {
		return nil, false
	}
	exports, _ := sandbox.Exports(bot.Module) // what cannot be read plays nothing
	played = slices.DeleteFunc(slices.Clone(games), func(g G) bool { return !slices.Contains(exports, export(g)) })
	if bot.Language != "" || len(played) == 0 && slices.Contains(exports, "_start") {
		return games, true
	}
	return played, false
}

// GamesOf is the function of that name, for the loader's games.
func (l *Loader) GamesOf(file []byte) (played []game.Game, isProgram bool) {
	return GamesOf(l.Games.Latest(), func(g game.Game) string { return g.Info().Export }, file)
}

// MeantFor returns why a script that fails at a game would: it imports the SDK of another, and not that of this one. Otherwise it returns "".
func MeantFor(games game.Catalog, played game.Game, file []byte) string {
	bot, err := pack.Open(file)
	if err != nil {
		return ""
	}
	imports := func(g game.Game) bool {
		name := strings.ReplaceAll(regexp.QuoteMeta(g.Info().Name), "-", "[-_]")
		return regexp.MustCompile(`(?m)^[^#/\n]*\b(from|import)\b[^#\n]*\bludus([./]| import )` + name + `\b`).Match(bot.Files[bot.Language.Entry()])
	}
	if i := slices.IndexFunc(games, imports); i >= 0 && !imports(played) {
		return fmt.Sprintf("is a bot for %s, whose SDK it imports, and not for %s", games[i].Info().Title, text.Printable(played.Info().Title))
	}
	return ""
}
