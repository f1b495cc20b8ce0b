//go:build !wasm

package guest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
)

// Stand-ins for the host, so that a strategy can be tested on its author's machine.

// Random returns a random number.
func Random() uint64 { return rand.Uint64() }

// Log prints a line on standard error.
func Log(line string) { fmt.Fprintln(os.Stderr, line) }

// Fuel never runs out.
func Fuel() int64 { return math.MaxInt64 }

func Param(_ string, byDefault float64) float64 { return byDefault }
