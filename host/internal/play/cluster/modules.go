package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/wasm/sandbox"
)

// keepUnused is how long a worker keeps a module that no run needs. A
// submission server plays nearly the same bots again and again.
const keepUnused = 10 * time.Minute

// moduleCache saves a worker from fetching and compiling a module for every run.
type moduleCache struct {
	loader play.Loader

	mu      sync.Mutex
	modules map[string]*cachedModule // by hash
}

type cachedModule struct {
	wasm     []byte // nil until bytes with the right hash have come
	users    int
	lastUsed time.Time
}

func newModuleCache(engine sandbox.Engine) *moduleCache {
	return &moduleCache{loader: play.Loader{Engine: engine}, modules: map[string]*cachedModule{}}
}

// loadField fetches a run's contest, checks it, and admits its bots as any stranger's.
func (c *moduleCache) loadField(ctx context.Context, s *streams) (field *play.Field, release func(), err error) {
	stored, err := fetchContest(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	held, letGo := c.hold(stored.Games[0].Bots)
	defer func() {
		if err != nil {
			letGo()
		}
	}()
	fetched, err := c.fetch(ctx, s, held)
	if err != nil {
		return nil, nil, err
	}
	restored, err := stored.Restore(func(hash string) ([]byte, error) { return fetched[hash], nil })
	if err != nil {
		return nil, nil, err
	}
	c.mu.Lock()
	for hash, module := range held {
		module.wasm = fetched[hash]
	}
	c.mu.Unlock()
	field, err = c.loader.Field(ctx, restored.Divisions[0], restored.Seed)
	return field, letGo, err
}

func fetchContest(ctx context.Context, s *streams) (*contest.Stored, error) {
	data, err := s.get(ctx, contestObject, maxDocument)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch its contest: %w", err)
	}
	stored, err := contest.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("its contest is unreadable: %w", err)
	}
	if len(stored.Games) != 1 || len(stored.Games[0].Bots) == 0 {
		return nil, errors.New("its contest is not one game with bots")
	}
	return stored, stored.CheckVersions()
}

// hold keeps the bots' modules from eviction until release is called.
func (c *moduleCache) hold(bots []contest.Bot) (held map[string]*cachedModule, release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held = map[string]*cachedModule{}
	for _, bot := range bots {
		if c.modules[bot.SHA256] == nil {
			c.modules[bot.SHA256] = new(cachedModule)
		}
		held[bot.SHA256] = c.modules[bot.SHA256]
	}
	for _, module := range held {
		module.users++
	}
	return held, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, module := range held {
			module.users--
			module.lastUsed = time.Now()
		}
	}
}

// fetch returns bytes for each hash, which are yet to be checked against it.
func (c *moduleCache) fetch(ctx context.Context, s *streams, held map[string]*cachedModule) (map[string][]byte, error) {
	fetched := map[string][]byte{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfersAtOnce)
	for hash, module := range held {
		group.Go(func() (err error) {
			c.mu.Lock()
			wasm := module.wasm
			c.mu.Unlock()
			if wasm == nil {
				if wasm, err = s.get(ctx, hash, sandbox.MaxModuleSize); err != nil {
					return fmt.Errorf("cannot fetch module %.64s: %w", hash, err)
				}
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			fetched[hash] = wasm
			return nil
		})
	}
	return fetched, group.Wait()
}

func (c *moduleCache) evict(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.modules)
	maps.DeleteFunc(c.modules, func(_ string, module *cachedModule) bool {
		return module.users == 0 && now.Sub(module.lastUsed) > keepUnused
	})
	if len(c.modules) < before {
		c.loader.Retain(func(hash string) bool { return c.modules[hash] != nil })
	}
}

func (c *moduleCache) close() { c.loader.Close() }
