// Package play plays contests. Start with Loader, which loads a contest's bots.
// Game.Play is the ordered stream of blocks that all else is built on: an Executor
// plays them, on this machine's cores or elsewhere, and Contest.Run adds them up.
package play

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"ludus/bots"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/wasm/sandbox"
)

// Loader is the one cache of loaded bots. A bot stays loaded while a Game holds it, and
// for keepUnused after, since the next run is usually of the same bots. Any goroutine may use it.
type Loader struct {
	// Games lets a refusal say which other game a bot plays.
	Games   game.Catalog
	Engine  sandbox.Engine
	Profile bool

	mu     sync.Mutex
	cached map[imageKey]*cachedBot
	// unused has one hold for each game and name, so that a stream of new versions cannot pile up.
	unused map[string]*hold
}

const keepUnused = 10 * time.Minute

// imageKey is all that an image depends on, within one loader.
type imageKey struct {
	sha256     string
	export     string
	bufferSize int
	prices     int
	limits     sandbox.Limits
}

type cachedBot struct {
	key     imageKey
	holds   int
	loading chan struct{} // a lock that a cancelled caller can stop waiting for
	image   *sandbox.Image
}

// hold is one reason to keep a bot loaded.
type hold struct {
	*cachedBot
	name   string
	expiry *time.Timer // once it is among the unused
}

// load returns a hold on a bot's image. A *sandbox.Refusal is final, and any other error may pass.
func (l *Loader) load(ctx context.Context, g *contest.Game, bot contest.Bot) (_ *hold, err error) {
	info, limits := g.Info(), g.Limits
	h := &hold{name: info.Name + "/" + bot.Name, cachedBot: l.take(imageKey{bot.SHA256, info.Export, info.BufferSize, g.Prices, sandbox.Limits{
		FuelPerMove: limits.FuelPerMove, FuelPerMatch: limits.FuelPerMatch, FuelAtStart: limits.FuelAtStart, Memory: limits.Memory,
	}})}
	select {
	case h.loading <- struct{}{}:
		if h.image == nil {
			h.image, err = l.makeImage(ctx, info, bot, h.key)
		}
		<-h.loading
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.drop(h)
		return nil, err
	}
	return h, nil
}

func (l *Loader) makeImage(ctx context.Context, info game.Info, bot contest.Bot, key imageKey) (*sandbox.Image, error) {
	file, err := bot.Read()
	if err != nil {
		return nil, err
	}
	own, isOwn := bots.Module(info.Name, bot.Name)
	image, err := sandbox.Load(ctx, file, sandbox.Spec{
		Engine: l.Engine, Profile: l.Profile, Export: key.export, BufferSize: key.bufferSize, Prices: key.prices, Limits: key.limits,
		Trusted: isOwn && bytes.Equal(own, file),
	})
	if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok && refusal.LacksMove {
		if played, _ := GamesOf(l.Games, file); len(played) > 0 {
			other := played[0].Info()
			err = &sandbox.Refusal{Reason: fmt.Sprintf("plays %s, not %s: it exports %s but no %s", other.Name, info.Name, other.Export, info.Export)}
		}
	}
	return image, err
}

// GamesOf returns the games whose move functions a bot's file exports. An error is a *sandbox.Refusal.
func GamesOf(games game.Catalog, file []byte) (game.Catalog, error) {
	exports, err := sandbox.Exports(file)
	return slices.DeleteFunc(games.Latest(), func(g game.Game) bool { return !slices.Contains(exports, g.Info().Export) }), err
}

func (l *Loader) take(key imageKey) *cachedBot {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cached == nil {
		l.cached, l.unused = map[imageKey]*cachedBot{}, map[string]*hold{}
	}
	if l.cached[key] == nil {
		l.cached[key] = &cachedBot{key: key, loading: make(chan struct{}, 1)}
	}
	l.cached[key].holds++
	return l.cached[key]
}

// release moves a hold to the unused ones.
func (l *Loader) release(h *hold) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expire(l.unused[h.name])
	l.unused[h.name] = h
	h.expiry = time.AfterFunc(keepUnused, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.expire(h)
	})
}

func (l *Loader) expire(h *hold) {
	if h != nil && l.unused[h.name] == h {
		h.expiry.Stop()
		delete(l.unused, h.name)
		l.drop(h)
	}
}

func (l *Loader) drop(h *hold) {
	if h.holds--; h.holds == 0 {
		delete(l.cached, h.key)
		if h.image != nil {
			h.image.Close()
		}
	}
}

// Close frees the bots that no Game holds.
func (l *Loader) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.unused {
		l.expire(h)
	}
}
