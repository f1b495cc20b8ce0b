package sdk

import (
	"fmt"
	"path"
	"path/filepath"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/wasm/pack"
)

// servedGame is where a project keeps an organiser's own game and its cases: out of its bot's package, and out of the way of its build.
const servedGame, servedCases = "ludus/game.zip", "ludus/cases"

// NewForServer is New for a game of the contest at an address. The project also has the game, and its rules and limits there.
func NewForServer(dir string, language Language, g *contest.Division, server string) error {
	p := project{Language: language, Server: server}
	return p.write(dir, func() (fileSet, error) { return p.servedFiles(g) })
}

// ServedGameFlags returns the flags that make a command use the game and settings of such a project.
func ServedGameFlags(dir string, g *contest.Division) []string {
	return []string{"--game", g.Name(), "--contest", filepath.Join(dir, contestfile.Default)}
}

// ZipForServer returns what NewForServer writes, as a zip that holds the folder name.
func ZipForServer(name string, language Language, g *contest.Division, server string) ([]byte, error) {
	p := project{Name: name, Language: language, Server: server}
	files, err := p.servedFiles(g)
	folder := fileSet{}
	for file, content := range files {
		folder[path.Join(name, file)] = content
	}
	return pack.Zip(folder), err
}

func (p *project) servedFiles(g *contest.Division) (files fileSet, err error) {
	p.Game, p.GameFlag, p.Stack = g.Name(), g.Name(), smallStack
	if own := g.Plugin(); own == nil {
		files, err = p.builtInFiles()
	} else if files, err = p.pluginFiles(g.Info().Manifest); err == nil {
		files[servedGame], err = own.File.Read()
	}
	if err != nil {
		return nil, err
	}
	for _, c := range g.Cases {
		if files[path.Join(servedCases, c.Name+".txt")], err = c.Read(); err != nil {
			return nil, fmt.Errorf("the case %s %w", c.Name, err)
		}
	}
	settings, err := contestfile.Served(g, servedGame, servedCases)
	files[contestfile.Default] = []byte(settings)
	return files, err
}
