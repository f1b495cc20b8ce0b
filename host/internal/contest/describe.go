package contest

import (
	"fmt"
	"slices"
	"sync"

	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// Description is what a runtime says of itself.
type Description struct {
	Title string
	Pace  script.Pace
	Added *script.Added // nil for a built-in language
}

// descriptions are by their runtimes' hashes, since a runtime is slow to read.
var descriptions sync.Map

// Describe reads the game's runtime for a language.
func (g *Division) Describe(language pack.Language) (Description, error) {
	named := g.Runtimes[language]
	key := [2]string{string(language), named.SHA256}
	if known, isKnown := descriptions.Load(key); isKnown {
		return known.(Description), nil
	}
	var runtime *script.Runtime
	file, err := named.Read()
	if err == nil {
		runtime, err = script.OpenAs(named.SHA256, file)
	}
	if err == nil && runtime.Language != language {
		err = fmt.Errorf("is for %s", runtime.Language)
	}
	if err != nil {
		return Description{}, fmt.Errorf("the runtime for %s %w", language, err)
	}
	d := Description{runtime.Title, script.PaceOf(language, runtime), runtime.Added}
	descriptions.Store(key, d)
	return d, nil
}

// SettleFactors gives each added language that has no fuel factor that of its runtime, so that the limits spell it out.
func (g *Division) SettleFactors() error {
	for _, language := range g.Runtimes.Languages() {
		if language.IsAdded() && !slices.Contains(g.Limits.FuelFactor.Added(), language) {
			d, err := g.Describe(language)
			if err != nil {
				return err
			}
			g.Limits.FuelFactor.SetAdded(language, d.Added.FuelFactor)
		}
	}
	return nil
}

// Pace returns that of a language, on the game's runtime for it.
func (g *Division) Pace(language pack.Language) script.Pace {
	if _, taken := g.Runtimes[language]; taken {
		if d, err := g.Describe(language); err == nil { // loading a bot reports a runtime that cannot be read
			return d.Pace
		}
	}
	return script.PaceOf(language, nil)
}

// MoveTime says how long a move may be in a language, as in "a Python bot has 1 s by its own clock, …".
func (g *Division) MoveTime(language pack.Language) string {
	pace := g.Pace(language)
	return pace.Bot + " has " + pace.Tell(g.Limits.For(language).FuelPerMove)
}
