package contest

import (
	"fmt"
	"maps"
	"slices"

	"ludus/host/internal/blob"
	"ludus/host/internal/wasm/pack"
)

// Languages are the built-in ones of scripts.
var Languages = []pack.Language{pack.Python, pack.JavaScript}

// Runtimes are what a game's scripts run on. A script in any other language is refused.
// Nil leaves the choice open: whoever loads the bots then takes this release's own.
type Runtimes map[pack.Language]blob.Blob

// Languages returns those that have a runtime: the built-in ones first.
func (r Runtimes) Languages() []pack.Language {
	builtIn := slices.DeleteFunc(slices.Clone(Languages), func(l pack.Language) bool { return r[l].SHA256 == "" })
	return append(builtIn, slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(l pack.Language) bool { return !l.IsAdded() })...)
}

// Hashes names the runtimes, as results and stored contests do. It is nil if there are none.
func (r Runtimes) Hashes() (hashes map[pack.Language]string) {
	for language, runtime := range r {
		if hashes == nil {
			hashes = map[pack.Language]string{}
		}
		hashes[language] = runtime.SHA256
	}
	return hashes
}

// TakesScripts reports whether the game's price table has programs, scripts and packages.
func (g *Division) TakesScripts() bool { return g.Prices > 1 }

// LanguageOf returns what a bot's file is written in: nothing if it is compiled, or unreadable.
func LanguageOf(file []byte) pack.Language {
	if bot, err := pack.Open(file); err == nil {
		return bot.Language
	}
	return ""
}

// ScriptLanguages returns the languages of the game's referee and of all that was entered: only their runtimes can decide a result.
func (g *Division) ScriptLanguages() (map[pack.Language]bool, error) {
	languages := map[pack.Language]bool{}
	if own := g.Plugin(); own != nil {
		languages[own.Referee.Language] = true
	}
	for _, bot := range g.Entered() {
		file, err := bot.Read()
		if err != nil {
			return nil, fmt.Errorf("%s: bot %q %w", g.Name(), bot.Name, err)
		}
		languages[LanguageOf(file)] = true
	}
	return languages, nil
}
