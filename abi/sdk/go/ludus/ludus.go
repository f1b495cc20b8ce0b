// Package ludus gives a bot what every game offers: random numbers, parameters, a log and its fuel gauge.
package ludus

import (
	"math/rand/v2"

	"ludus/abi/sdk/go/internal/ffi"
)

// Rand draws from the seat's own stream, which differs from match to match.
// The functions of math/rand are seeded at start-up, and so repeat in every match.
var Rand = rand.New(stream{})

type stream struct{}

func (stream) Uint64() uint64 { return ffi.Random() }

// Log adds a line to the seat's log. So do fmt.Println and log.Print.
func Log(line string) { ffi.Log(line) }

// Param returns the number that is set as in "fox.wasm:depth=3", or else the default.
// It never changes, so read it once: var depth = int(ludus.Param("depth", 3)).
func Param(name string, byDefault float64) float64 { return ffi.Param(name, byDefault) }

// Fuel returns the fuel left in this move.
func Fuel() int64 { return ffi.Fuel() }
