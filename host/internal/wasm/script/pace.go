package script

import (
	"fmt"
	"time"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
)

// Pace relates a language's fuel to time.
type Pace struct {
	Bot    string // such as "a Python bot"
	native string
	// fuelPerMillisecond is that of the work which the language does in that time outside the sandbox.
	fuelPerMillisecond int64
}

// PaceOf returns the pace of a language on a runtime, which may be nil. BenchmarkPace gives
// the figures. Saved replays hold them in their faults' reasons, so they stay as they are.
func PaceOf(language pack.Language, runtime *Runtime) Pace {
	switch language {
	case pack.Python:
		if runtime != nil && runtime.HasNumPy() {
			return Pace{"a Python bot", "native Python", 70_000_000}
		}
		return Pace{"a Python bot", "native Python", 300_000_000}
	case pack.JavaScript:
		return Pace{"a JavaScript bot", "Node.js", 1_300_000_000}
	}
	if language != "" {
		return Pace{Bot: "a ." + string(language) + " script"}
	}
	return Pace{"a compiled bot", "native code", 25_000_000}
}

// Tell words some fuel as time. A bot's clock shows a nanosecond for each unit.
func (p Pace) Tell(fuel int64) string {
	if p.native == "" {
		return text.Duration(time.Duration(fuel)) + " by its own clock"
	}
	native := time.Duration(float64(fuel) / float64(p.fuelPerMillisecond) * float64(time.Millisecond))
	return fmt.Sprintf("%s by its own clock, which is about %s of %s", text.Duration(time.Duration(fuel)), text.Duration(native), p.native)
}
