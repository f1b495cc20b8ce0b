// Package library shares loaded modules between uploads, rankings and replays,
// and frees each when nobody holds it.
package library

import (
	"sync"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
)

// Library is a loader whose users say what they need. Any goroutine may use it.
type Library struct {
	// Loader may load only house bots, and bots that are held.
	Loader play.Loader

	mu    sync.Mutex
	holds map[string]int // by hash
}

// New returns a library that keeps the house bots for good.
func New() *Library {
	l := &Library{holds: map[string]int{}}
	for _, g := range builtin.All() {
		l.Hold(contest.HouseBots(g.Info().Name)...)
	}
	return l
}

// Hold keeps some bots' modules loaded, once they are, until release.
func (l *Library) Hold(bots ...contest.Bot) (release func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	hashes := make([]string, len(bots))
	for i, bot := range bots {
		hashes[i] = bot.SHA256
		l.holds[bot.SHA256]++
	}
	return func() { l.release(hashes) }
}

func (l *Library) release(hashes []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, hash := range hashes {
		if l.holds[hash]--; l.holds[hash] == 0 {
			delete(l.holds, hash)
		}
	}
	l.Loader.Retain(func(hash string) bool { return l.holds[hash] > 0 })
}
