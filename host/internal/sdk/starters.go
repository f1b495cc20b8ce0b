package sdk

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"ludus/abi"
	"ludus/bots/starters"
	"ludus/host/internal/game"
	"ludus/host/internal/sdk/generate"
	"ludus/host/internal/wasm/pack"
)

// Starters returns the bots by which to recognise an unchanged starter, the cheapest to run first. The
// starter in the language, or in any compiled one for "", makes the same moves as one of them.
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

// Script is a starter of one file, for an editor that has no project.
type Script struct {
	Language pack.Language
	Source   string
	// Library is the SDK's file for the game, which the script imports, and LibrarySource what it holds.
	Library, LibrarySource string
	// IsGenerated says that the library is in no runtime, and so travels with the bot.
	IsGenerated bool
}

// NewScript returns a game's starter in Python or JavaScript.
func NewScript(language pack.Language, info game.Info) (Script, error) {
	entry := language.Entry()
	if info.SHA256 != "" {
		generated, err := generate.Bot(string(language), info.Manifest)
		return Script{language, string(generated.Files[entry]), generated.Messages, string(generated.Files[generated.Messages]), true}, err
	}
	folder, library := "sdk/javascript", info.Name+".js"
	if language == pack.Python {
		folder, library = "sdk/python/ludus", strings.ReplaceAll(info.Name, "-", "_")+".py"
	}
	source, noSource := fs.ReadFile(starters.Files, path.Join(string(language), info.Name, entry))
	librarySource, noLibrary := fs.ReadFile(abi.Sources, path.Join(folder, library))
	return Script{language, string(source), "ludus/" + library, string(librarySource), false}, errors.Join(noSource, noLibrary)
}

// Pack returns the package of a bot that has source in place of the starter's.
func (s Script) Pack(source string) []byte {
	files := fileSet{s.Language.Entry(): []byte(source)}
	if s.IsGenerated {
		files[s.Library] = []byte(s.LibrarySource)
	}
	return pack.Zip(files)
}
