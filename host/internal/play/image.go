package play

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"ludus/bots"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// makeImage admits a bot of any form to a game.
func (l *Loader) makeImage(ctx context.Context, g *contest.Game, bot contest.Bot) (*sandbox.Image, pack.Language, error) {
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
	own, isOwn := bots.Module(info.Name, bot.Name)
	image, err := script.Load(ctx, opened, runtime, sandbox.Spec{
		Engine: l.Engine, Profile: l.Profile, Export: info.Export, BufferSize: info.BufferSize, Prices: g.Prices,
		Limits:  sandbox.Limits{FuelPerMove: limits.FuelPerMove, FuelPerMatch: limits.FuelPerMatch, FuelAtStart: limits.FuelAtStart, Memory: limits.Memory},
		Trusted: isOwn && bytes.Equal(own, file),
	})
	if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok && refusal.LacksMove {
		if played, _ := GamesOf(l.Games, file); len(played) > 0 {
			other := played[0].Info()
			err = &sandbox.Refusal{Reason: fmt.Sprintf("plays %s, not %s: it exports %s but no %s", other.Name, info.Name, other.Export, info.Export)}
		}
	}
	return image, opened.Language, err
}

// open returns why a file is no bot, if that shows without the sandbox.
func open(g *contest.Game, file []byte) (*pack.Bot, error) {
	if !g.TakesScripts() {
		if pack.Extension(file) == ".zip" {
			return nil, fmt.Errorf("is a script or a package, and price table %d takes only modules", g.Prices)
		}
		return &pack.Bot{Module: file}, nil
	}
	canonical, err := pack.Canonical("", file)
	if err != nil {
		return nil, err
	}
	return pack.Open(canonical)
}

// GamesOf returns the games that a bot's file may be for: those whose move
// functions it exports, or all of them for a script or a program.
func GamesOf(games game.Catalog, file []byte) (played game.Catalog, isProgram bool) {
	bot, err := pack.Open(file)
	if err != nil {
		return nil, false
	}
	exports, _ := sandbox.Exports(bot.Module) // what cannot be read plays nothing
	played = slices.DeleteFunc(games.Latest(), func(g game.Game) bool { return !slices.Contains(exports, g.Info().Export) })
	if bot.Language != "" || len(played) == 0 && slices.Contains(exports, "_start") {
		return games.Latest(), true
	}
	return played, false
}
