package contest

import (
	"sync"

	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// paces has a script.Pace by its runtime's hash, since a runtime is slow to read.
var paces sync.Map

// Pace returns that of a language, on the game's runtime for it.
func (g *Division) Pace(language pack.Language) script.Pace {
	named, taken := g.Runtimes[language]
	if !taken {
		return script.PaceOf(language, nil)
	} else if pace, known := paces.Load(named.SHA256); known {
		return pace.(script.Pace)
	}
	file, _ := named.Read()
	runtime, err := script.Open(file)
	pace := script.PaceOf(language, runtime)
	if err == nil { // loading a bot reports a runtime that cannot be read
		paces.Store(named.SHA256, pace)
	}
	return pace
}

// MoveTime says how long a move may be in a language, as in "a Python bot has 1 s by its own clock, …".
func (g *Division) MoveTime(language pack.Language) string {
	pace := g.Pace(language)
	return pace.Bot + " has " + pace.Tell(g.Limits.For(language).FuelPerMove)
}
