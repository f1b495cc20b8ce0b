//go:build !wasm

// Package ludustest stands in for Ludus under "go test". All tests share what it sets.
//
// To give a strategy a message that "ludus replay" saved, pass the .bin file's bytes to that message's Decode.
package ludustest

import "ludus/abi/sdk/go/internal/ffi"

// ReadingsPerMove is how many calls of ludus.Fuel empty the gauge, since nothing is metered.
const ReadingsPerMove = ffi.ReadingsPerMove

// Seed restarts ludus.Rand, as a new match does. It begins as after Seed(0).
func Seed(number uint64) { ffi.Seed(number) }

// Refuel fills the gauge, as a new move does. It begins with 1,000,000,000.
func Refuel(amount int64) { ffi.Refuel(amount) }

// SetParam sets what ludus.Param returns from now on. Until then that is LUDUS_PARAM_name in the environment, if any.
func SetParam(name string, value float64) { ffi.SetParam(name, value) }
