package sdk

import (
	"io/fs"

	"ludus/bots/starters"
	"ludus/host/internal/game"
	"ludus/host/internal/sdk/generate"
	"ludus/host/internal/wasm/pack"
)

// Starters returns the files of some bots, the cheapest to run first. An unchanged starter in
// a language, or a compiled one for "", plays as one of them does, whatever compiled it.
func Starters(info game.Info, language pack.Language) [][]byte {
	script := pack.JavaScript // whose runtime is always at hand
	if language == pack.Python {
		script = language
	}
	if info.SHA256 != "" {
		generated, _ := generate.Bot(string(script), info.Manifest) // both languages have a generator
		return [][]byte{pack.Zip(generated.Files)}
	}
	module, err := fs.ReadFile(starters.Files, "c/"+info.Name+".wasm")
	if err != nil {
		return nil
	}
	source, err := fs.ReadFile(starters.Files, string(script)+"/"+info.Name+"/"+script.Entry())
	// Only in Gladiators do the languages differ: each way to search breaks ties between routes in its own way.
	if err != nil || info.Name != "gladiators" {
		return [][]byte{module}
	}
	return [][]byte{module, pack.Zip(map[string][]byte{script.Entry(): source})}
}
