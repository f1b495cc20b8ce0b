// Package sandbox runs bots: it admits a module, gives it the ABI's imports,
// holds it to its limits and puts it back to its start for every match.
//
// Start at Load, in image.go. A bot is three things:
//
//   - code: a module, metered and compiled, which many bots may share (code.go)
//   - an Image: one bot as its start-up left it (image.go, start.go, state.go)
//   - an Instance: a seat, made from an image and reset to it (instance.go, reset.go)
//
// A bot is a module with a move function, or a program, which talks over its
// standard streams (program.go). Either may have files to read (world.go).
// Scripts share most of their memory with each other (base.go).
//
// A Pool seats instances for one goroutine, and one budget evicts idle ones for
// the whole process. A child process compiles strangers' modules (admit.go),
// and leaves code and images in the cache (store.go).
package sandbox

import (
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

const (
	// MaxModuleSize is the largest module accepted, in bytes.
	MaxModuleSize = wasm.MaxModuleSize
	// MaxMemory is the highest memory limit, in bytes. Addresses from 2 GiB up must stay out of reach:
	// wazero's amd64 code is reported to sign-extend them, which would lead outside a bot's memory.
	MaxMemory = 2 << 30
	// MaxFuel is the highest fuel limit: JSON readers hold whole numbers up to here.
	MaxFuel = 1 << 53
)

// Engine is a way to execute modules. Results do not depend on it.
type Engine int

// The engines. Where wazero has no compiler, Compiler interprets too.
const (
	Compiler Engine = iota
	Interpreter
)

// Limits are what one bot may use. Memory is in bytes, and is rounded down to whole pages.
type Limits struct {
	FuelPerMove, FuelPerMatch, FuelAtStart, Memory int64
	// FuelBank is how many times FuelPerMove a seat has in reserve, for the move in which a collector runs.
	FuelBank int64
}

// DefaultLimits returns the limits of a contest that sets none.
func DefaultLimits() Limits {
	return Limits{FuelPerMove: 10_000_000, FuelPerMatch: 1_000_000_000, FuelAtStart: 1_000_000_000, Memory: 64 << 20}
}

// Spec says how a module is to be run.
type Spec struct {
	Engine     Engine
	Limits     Limits
	Prices     int    // the number of the price table
	Export     string // the move function; a program needs none, and no buffer
	BufferSize int
	MaxOutput  int // raises the bytes that a program may write to stdout in a move
	World      World
	// Format1 keeps the answers that results in format 1 were played with: the clocks
	// are the same in every match, no file can be written, WASI is less strict, and exceptions are refused.
	Format1 bool
	// InTime, if set, words an amount of fuel as time, for the reason of a fault.
	InTime func(fuel int64) string
	// Referee lets the module import what a Host answers.
	Referee bool
	// Trusted skips the child process and the cache. It is for the program's own bots.
	Trusted bool
	// Profile makes Instance.Profile work. It slows a bot, and changes no fuel figure.
	Profile bool
	// MeasuredFrame and Bulk are for a script runtime only. See meter.Options.
	MeasuredFrame int64
	Bulk          meter.Bulk

	// method is the quickest way to restore memory that may be used. Results do not depend on it.
	method memory.Method
	// otherStart gives start-up another date and other random numbers than it always has.
	otherStart bool
}

func (s *Spec) memoryMethod() memory.Method { return max(s.method, memory.Best()) }

// Random is a seat's stream.
type Random interface{ Uint64() uint64 }

// Refusal says why a module can never play under a Spec. Any other error from
// Load is the machine's trouble, and may pass on another try.
type Refusal struct {
	// Reason is a sentence whose subject is the bot: "fox.wasm" + " " + "imports env.foo, which …".
	Reason string
	// Stack and Log are set if start-up failed: function names, innermost first, and the last lines.
	Stack, Log []string
	// LacksMove is set if the module does not export the move function, and so may be for another game.
	LacksMove bool
}

func (r *Refusal) Error() string { return r.Reason }

// FaultKind is what ended a move.
type FaultKind int

// The kinds of fault.
const (
	FaultFuel FaultKind = iota
	FaultTrap
	FaultIllegal
	// FaultCancelled is not the bot's doing: the pool's context ended, or the
	// machine failed as the Reason says. The match has no result.
	FaultCancelled
)

func (k FaultKind) String() string { return [...]string{"fuel", "trap", "illegal", "cancelled"}[k] }

// Fault is a move that gave no reply. Its text is printable, and it must not be changed.
type Fault struct {
	Kind   FaultKind
	Reason string
	Stack  []string // where it trapped or ran dry: function names, innermost first
}
