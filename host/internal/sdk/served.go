package sdk

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"ludus/abi"
	"ludus/bots/starters"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/sdk/generate"
	"ludus/host/internal/wasm/pack"
)

// servedGame is where a project keeps an organiser's own game: out of its bot's package, and out of the way of its build.
const servedGame = "ludus/game.zip"

// NewForServer is New for a game of the contest at an address. The project also has the game, and its rules and limits there.
func NewForServer(dir string, language Language, g *contest.Game, server string) error {
	p := project{Language: language, Server: server}
	return p.write(dir, func() (fileSet, error) { return p.servedFiles(g) })
}

// ServedGameFlags returns the flags that make a command use the game and settings of such a project.
func ServedGameFlags(dir string, g *contest.Game) []string {
	return []string{"--game", g.Name(), "--contest", filepath.Join(dir, contestfile.Default)}
}

// ZipForServer returns what NewForServer writes, as a zip that holds the folder name.
func ZipForServer(name string, language Language, g *contest.Game, server string) ([]byte, error) {
	p := project{Name: name, Language: language, Server: server}
	files, err := p.servedFiles(g)
	folder := fileSet{}
	for file, content := range files {
		folder[path.Join(name, file)] = content
	}
	return pack.Zip(folder), err
}

func (p *project) servedFiles(g *contest.Game) (files fileSet, err error) {
	p.Game, p.GameFlag, p.Stack = g.Name(), g.Name(), smallStack
	if own := g.Plugin(); own == nil {
		files, err = p.builtInFiles()
	} else if files, err = p.pluginFiles(g.Info().Manifest); err == nil {
		files[servedGame], err = own.File.Read()
	}
	if err != nil {
		return nil, err
	}
	settings, err := contestfile.Served(g, servedGame)
	files[contestfile.Default] = []byte(settings)
	return files, err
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
