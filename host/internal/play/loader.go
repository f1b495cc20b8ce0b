// Package play plays contests. Start with Loader, which loads a contest's bots.
// Loaded.Play is the ordered stream of blocks that standings are made from: an Executor
// plays them, on this machine's cores or elsewhere, and Contest.Run adds them up.
package play

import (
	"context"
	"fmt"
	"sync"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/player"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// Loader is the one cache of loaded bots. A bot stays loaded while a Loaded holds it, and
// for keepUnused after, since the next run is usually of the same bots. Any goroutine may use it.
type Loader struct {
	// Games lets a refusal say which other game a bot plays.
	Games   game.Catalog
	Engine  sandbox.Engine
	Profile bool
	// Runtimes is where a game that names none gets them.
	Runtimes script.Store
	// Warn, if set, is told of each parameter that a bot is given and does not read.
	Warn func(message string)
	// Player, unless nil, runs the bots, and this process then compiles none.
	Player *player.Pool

	warning       sync.Mutex
	paramsChecked sync.Map // by game, file and name

	runtimes runtimeCache
	mu       sync.Mutex
	cached   map[imageKey]*cachedBot
	// unused has one hold for each game and name, so that a stream of new versions cannot pile up.
	unused map[string]*hold
}

const keepUnused = 10 * time.Minute

// imageKey is all that an image depends on, within one loader.
type imageKey struct {
	identity     string
	game, export string // the first is the hash of an organiser's own
	bufferSize   int
	prices       int
	format       int
	limits       results.Limits
	runtimes     string // their hashes
}

type cachedBot struct {
	key      imageKey
	holds    int
	loading  chan struct{} // a lock that a cancelled caller can stop waiting for
	image    *sandbox.Image
	language pack.Language
}

// hold is one reason to keep a bot loaded.
type hold struct {
	*cachedBot
	name   string
	expiry *time.Timer // once it is among the unused
}

// keyOf names what a game makes of a bot or a referee.
func keyOf(g *contest.Division, identity string) imageKey {
	info := g.Info()
	return imageKey{identity, info.SHA256, info.Export, info.BufferSize, g.Prices, g.Format, g.Limits, fmt.Sprint(g.Runtimes.Hashes())}
}

// load returns a hold on an image, which it makes if need be. A *sandbox.Refusal is final, and any other error may pass.
func (l *Loader) load(ctx context.Context, name string, key imageKey, makeImage func() (*sandbox.Image, pack.Language, error)) (_ *hold, err error) {
	h := &hold{name: name, cachedBot: l.take(key)}
	select {
	case h.loading <- struct{}{}:
		if h.image == nil {
			h.image, h.language, err = makeImage()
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

// Close frees the bots that no Loaded holds, and ends the player.
func (l *Loader) Close() {
	l.Player.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, h := range l.unused {
		l.expire(h)
	}
}
