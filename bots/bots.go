// Package bots holds the house bots. Each is a C file in its game's folder,
// beside the module that scripts/build-bots makes of it.
package bots

import (
	"embed"
	"slices"
	"strings"
)

//go:embed */*.wasm
var modules embed.FS

// Names returns the names of a game's house bots, sorted.
func Names(game string) []string {
	files, err := modules.ReadDir(game)
	if err != nil {
		return nil
	}
	var names []string
	for _, file := range files {
		if name, isModule := strings.CutSuffix(file.Name(), ".wasm"); isModule {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Module returns a copy of a house bot's module, and whether there is such a bot.
func Module(game, name string) ([]byte, bool) {
	wasm, err := modules.ReadFile(game + "/" + name + ".wasm")
	return wasm, err == nil
}
