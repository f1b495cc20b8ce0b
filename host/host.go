// Package host runs Ludus inside a Go program: it loads bots, plays a match, runs a contest, and reads
// and verifies results. Start with [New]. Package game adds games written in Go, and docs/embedding.md has the rest.
//
// Bots run in a confined copy of the program. Importing this package is all that takes: the copy does
// its work while packages are initialised, and never reaches main.
package host

import (
	"cmp"
	"context"
	"io"

	"ludus/host/game"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/play/player"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/standings"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// If this were left to main, a program that forgot it would start copies of itself without end.
func init() {
	sandbox.ServeAdmission()
	play.ServePlayer("host", builtin.Games(), nil)
}

// Options says how a host plays. The zero value is ready, and none of it but Games changes a result.
type Options struct {
	// Games are offered beside the built-in ones, and replace any of the same name.
	Games []game.Game
	// Jobs is how many matches are played at once. 0 is one for each core.
	Jobs int
	// Interpreter runs bots without making machine code of them, and far more slowly.
	Interpreter bool
	// Warn, if set, is told of what looks like a slip, such as a parameter that its bot never reads,
	// and once on each machine of what the wall around bots lacks there.
	Warn func(message string)
}

// Host keeps loaded bots from one call to the next. Any goroutine may use it, and a process may have several.
type Host struct {
	loader *play.Loader
	jobs   int
}

// New returns a host, which should be closed.
func New(options Options) *Host {
	loader := &play.Loader{Games: builtin.Games().With(options.Games), Runtimes: script.DefaultStore(), Warn: options.Warn}
	if loader.Player = player.ForCommands(options.Warn); options.Interpreter {
		loader.Engine = sandbox.Interpreter
	}
	return &Host{loader, options.Jobs}
}

// Close frees the bots that are loaded.
func (h *Host) Close() { h.loader.Close() }

// ReadGame reads an organiser's game from its folder or its zip, for [Options.Games].
func ReadGame(path string) (game.Game, error) {
	g, err := plugin.Read(path)
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Bot is a named file: a script, a package or a module. Its Name may be changed.
type Bot = contest.Bot

// NewBot returns the bot that a file holds. The file's name gives the bot's, and a script's language: "fox.py".
func NewBot(fileName string, file []byte) Bot { return botfile.Of(fileName, file) }

// ReadBots reads bots as a command line names them: "fox.py", "old=v1/fox.wasm:depth=3", or "house:sniper" for one of a game's own.
func (h *Host) ReadBots(game string, names ...string) (bots []Bot, err error) {
	g, err := h.loader.Games.Find(game)
	if err != nil {
		return nil, err
	}
	return botfile.ReadAll(h.loader.Games, g, names)
}

// Replay is a match, move by move, with the fields of its JSON. Its Tell method writes it for people.
type Replay = replay.Replay

// Play plays one match. The bots take the seats in order, and house bots fill the rest. An empty seed is the default one.
// A bot that cannot play is a *RefusedError. A bot's faults and a referee's failure are in the replay.
func (h *Host) Play(ctx context.Context, entries Entries, seed string) (*Replay, error) {
	g, err := h.gameOf(entries)
	if err != nil {
		return nil, err
	}
	seed = cmp.Or(seed, contest.DefaultSeed)
	seated, _, err := g.SingleMatch(seed, false)
	if err != nil {
		return nil, err
	}
	return h.loader.Record(ctx, g.Single(seed, seated...), seed, 0, seated)
}

// RefusedError lists the bots that cannot play, each with its Name and its Reason.
type RefusedError = play.RefusedError

// WriteStandings writes results as "ludus run" prints them.
func (h *Host) WriteStandings(w io.Writer, r *Results) error {
	return standings.WriteText(w, h.loader.Games, r)
}
