// Package player has work done by a confined copy of this program, the player, and does it again if that dies.
// It knows no game: a task's input, notes and answer are bytes. Start with Pool.Do, and with Serve for the other side.
package player

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"ludus/host/internal/wasm/child"
	"ludus/host/internal/wasm/sandbox/cache"
)

// Options says what a pool's players are for.
type Options struct {
	// Name chooses their cache. Players that share one could mislead each other.
	Name string
	// Largest bounds each thing that they send, in bytes.
	Largest int
	// Lacking is told what is missing from the wall, before the first player starts. first is true only once for each cache.
	Lacking func(what string, first bool)
	// Lost is told of each player that has died or hung. It may be nil, like Lacking.
	Lost func(error)
}

// Pool keeps one player running, from its first call until Close. Any goroutine may use it.
type Pool struct {
	options Options
	role    string
	lost    atomic.Int64

	mu        sync.Mutex
	env       []string
	temporary string // the cache, if the user has none
	shared    *process
}

// New returns a pool, or nil if this program has not called Serve.
func New(options Options) *Pool {
	if Role == "" {
		return nil
	}
	return &Pool{options: options, role: Role}
}

// ForCommands returns a pool for a user's own runs. warn, unless nil, is told once on each machine of what the wall lacks.
func ForCommands(warn func(message string)) *Pool {
	options := Options{Name: "commands", Largest: 1 << 30}
	if warn != nil {
		options.Lacking = func(what string, first bool) {
			if first {
				warn(what + "; docs/sandbox.md says what that means")
			}
		}
	}
	return New(options)
}

// Apart returns a pool like this one, with players and a cache of its own. That of a nil pool is nil.
func (p *Pool) Apart(name string) *Pool {
	if p == nil {
		return nil
	}
	return &Pool{options: Options{Name: name, Largest: p.options.Largest, Lost: p.options.Lost}, role: p.role}
}

// Lost counts the players that have died or hung. A nil pool has none.
func (p *Pool) Lost() int64 {
	if p == nil {
		return 0
	}
	return p.lost.Load()
}

// Close ends the player. A later call starts another.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared != nil {
		p.shared.dismiss()
	}
	if p.temporary != "" {
		_ = os.RemoveAll(p.temporary) // or the system does
	}
	p.shared, p.env, p.temporary = nil, nil, ""
}

// Start has the player get ready while the caller does. A call reports any failure.
func (p *Pool) Start() { _, _ = p.process(false) }

// process returns the shared player, or a new careful one.
func (p *Pool) process(careful bool) (_ *process, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !careful && p.shared != nil && !p.shared.session.IsClosed() {
		return p.shared, nil
	}
	env := p.environment()
	if careful {
		env = append(env, carefulVariable+"=1", "GOMAXPROCS=1")
	}
	started, err := start(p.role, env, p.options.Largest, func(end error) {
		if p.lost.Add(1); p.options.Lost != nil {
			p.options.Lost(end)
		}
	})
	if !careful {
		p.shared = started
	}
	return started, err
}

// environment holds nothing of the parent's that could be a secret.
func (p *Pool) environment() []string {
	wall := child.Highest()
	// The wall is in the name, so that code which was written behind it is never run behind a lower one.
	folder := cache.Folder(p.options.Name + "-" + string(cmp.Or(wall, "open")))
	if folder == "" {
		if p.temporary == "" {
			p.temporary, _ = os.MkdirTemp("", "ludus-player-") // a player can do without
		}
		folder = p.temporary
	}
	if lacks := wall.Lacks(); lacks != "" && p.env == nil && p.options.Lacking != nil {
		p.options.Lacking(lacks, folder == "" || os.Mkdir(filepath.Join(folder, "told"), 0o700) == nil)
	}
	p.env = []string{wall.Setting(), cache.Variable + "=" + folder}
	if folder != "" {
		p.env = append(p.env, "TMPDIR="+folder, "TMP="+folder)
	}
	for _, name := range []string{"PATH", "GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GODEBUG", "GORACE"} {
		if value := os.Getenv(name); value != "" {
			p.env = append(p.env, name+"="+value)
		}
	}
	return p.env
}

// Call is one task for a player.
type Call struct {
	Task string
	// Input is called for each attempt. It should leave out what the notes have settled: a new input shows that the task gets on.
	Input func() []byte
	// Fetch gives the player a file, and Take is given each note in order. An error of either ends the call.
	Fetch func(sha256 string) ([]byte, error)
	Take  func(note []byte) error
}

// LethalError names a bot that ends the player whenever its code reaches one place.
type LethalError struct {
	Suspect string // as the task named it
	Cause   error
}

func (e *LethalError) Error() string { return fmt.Sprintf("%s: %v", e.Suspect, e.Cause) }

// errEnded is how an attempt ends when its player does.
var errEnded = errors.New("the player has ended")
