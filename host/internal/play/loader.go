// Package play plays contests: it admits the bots, plays blocks of matches
// on all cores or through another executor, and adds them up into results.
package play

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/wasm/sandbox"
)

// Loader turns bots into sandboxed modules, and keeps them for later contests.
// The zero value is ready, and any goroutine may use it.
type Loader struct {
	Engine  sandbox.Engine
	Profile bool

	mu      sync.Mutex
	modules map[moduleKey]*sandbox.Image
}

type moduleKey struct {
	sha256 string
	export string
	limits sandbox.Limits
}

// Load admits a bot under a division's limits; the bot need not be listed there.
// A *sandbox.Refusal is final, and any other error may pass.
func (l *Loader) Load(ctx context.Context, d *contest.Division, bot contest.Bot) (*sandbox.Image, error) {
	info := d.Game.Info()
	key := moduleKey{bot.SHA256, info.Export, sandbox.Limits{
		FuelPerMove:  d.Limits.FuelPerMove,
		FuelPerMatch: d.Limits.FuelPerMatch,
		FuelAtStart:  d.Limits.FuelAtStart,
		Memory:       d.Limits.Memory,
	}}
	l.mu.Lock()
	module := l.modules[key]
	l.mu.Unlock()
	if module != nil {
		return module, nil
	}

	module, err := sandbox.Load(ctx, bot.Wasm, sandbox.Spec{
		Engine: l.Engine, Limits: key.limits, Export: info.Export, BufferSize: info.BufferSize,
		Trusted: bot.IsHouse(info.Name), Profile: l.Profile,
	})
	if errors.As(err, new(*sandbox.Refusal)) {
		if reason := wrongGame(bot.Wasm, info); reason != "" {
			return nil, &sandbox.Refusal{Reason: reason}
		}
	}
	if err != nil {
		return nil, err
	}
	return l.keep(key, module), nil
}

// keep stores a module, unless another goroutine was quicker with the same one.
func (l *Loader) keep(key moduleKey, module *sandbox.Image) *sandbox.Image {
	l.mu.Lock()
	defer l.mu.Unlock()
	if earlier := l.modules[key]; earlier != nil {
		module.Close()
		return earlier
	}
	if l.modules == nil {
		l.modules = map[moduleKey]*sandbox.Image{}
	}
	l.modules[key] = module
	return module
}

// wrongGame explains a module that was built for another game, or returns "".
func wrongGame(wasm []byte, wanted game.Info) string {
	exports, err := sandbox.Exports(wasm)
	if err != nil || slices.Contains(exports, wanted.Export) {
		return ""
	}
	for _, g := range builtin.All() {
		if other := g.Info(); slices.Contains(exports, other.Export) {
			return fmt.Sprintf("plays %s, not %s: it exports %s but no %s", other.Name, wanted.Name, other.Export, wanted.Export)
		}
	}
	return ""
}

// Retain closes every module whose hash keep rejects. None of those may be in use.
func (l *Loader) Retain(keep func(sha256 string) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.modules, func(key moduleKey, module *sandbox.Image) bool {
		if keep(key.sha256) {
			return false
		}
		module.Close()
		return true
	})
}

// Close closes all modules.
func (l *Loader) Close() { l.Retain(func(string) bool { return false }) }
