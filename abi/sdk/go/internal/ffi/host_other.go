//go:build !wasm

package ffi

import (
	"fmt"
	"os"
	"strconv"
	"sync"
)

// Stand-ins for the host, so that a strategy can be tested on its author's machine. Package ludustest steers them.

// ReadingsPerMove is how many calls of Fuel empty the gauge.
const ReadingsPerMove = 1000

const fullGauge = 1_000_000_000

var standIn = struct {
	sync.Mutex
	stream       uint64
	budget, left int64
	params       map[string]float64
}{budget: fullGauge, left: fullGauge, params: map[string]float64{}}

// Random returns the next number of SplitMix64, by Steele, Lea and Flood.
func Random() uint64 {
	standIn.Lock()
	defer standIn.Unlock()
	standIn.stream += 0x9e3779b97f4a7c15
	bits := (standIn.stream ^ standIn.stream>>30) * 0xbf58476d1ce4e5b9
	bits = (bits ^ bits>>27) * 0x94d049bb133111eb
	return bits ^ bits>>31
}

// Seed restarts Random.
func Seed(number uint64) {
	standIn.Lock()
	defer standIn.Unlock()
	standIn.stream = number
}

// Log prints a line on standard error.
func Log(line string) { fmt.Fprintln(os.Stderr, line) }

// Fuel runs down as it is read.
func Fuel() int64 {
	standIn.Lock()
	defer standIn.Unlock()
	standIn.left = max(0, standIn.left-max(1, standIn.budget/ReadingsPerMove))
	return standIn.left
}

// Refuel fills the gauge.
func Refuel(amount int64) {
	standIn.Lock()
	defer standIn.Unlock()
	standIn.budget, standIn.left = amount, amount
}

// Param returns what SetParam set, or else what the environment has, or else the default.
func Param(name string, byDefault float64) float64 {
	standIn.Lock()
	defer standIn.Unlock()
	if value, isSet := standIn.params[name]; isSet {
		return value
	}
	written, isSet := os.LookupEnv("LUDUS_PARAM_" + name)
	if !isSet {
		return byDefault
	}
	value, err := strconv.ParseFloat(written, 64)
	if err != nil {
		panic("LUDUS_PARAM_" + name + " is not a number")
	}
	return value
}

// SetParam sets what Param returns.
func SetParam(name string, value float64) {
	standIn.Lock()
	defer standIn.Unlock()
	standIn.params[name] = value
}
