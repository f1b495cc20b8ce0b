package cluster

import (
	"testing"
	"time"

	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/wasm/sandbox"
)

func TestModulesAreKeptWhileUsedAndAWhileLonger(t *testing.T) {
	t.Parallel()
	hub := natstest.Start(t)
	startContest(t, hub, admit(t, "1", duel(1, lightFuel)), 0)
	s := joinByHand(t, hub)
	cache := newModuleCache(sandbox.Compiler)
	defer cache.close()
	load := func() (*sandbox.Image, func()) {
		field, release, err := cache.loadField(t.Context(), s)
		check(t, err)
		return field.Modules[1], release
	}

	first, release := load()
	cache.evict(time.Now().Add(2 * keepUnused))
	release()
	cache.evict(time.Now().Add(keepUnused / 2))
	second, release := load()
	if second != first {
		t.Error("a module was compiled again")
	}
	release()
	cache.evict(time.Now().Add(2 * keepUnused))
	if third, _ := load(); third == first {
		t.Error("an unused module was kept")
	}
}
