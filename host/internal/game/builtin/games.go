// Package builtin lists the games that Ludus can play.
package builtin

import (
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/text"
)

// released has a line for each game, with all its versions from 1 on. None is
// ever taken out, because stored results are played again by their version.
var released = [][]game.Game{
	{weakestlink.Game{}},
	{waterballoon.Game{}},
	{gladiators.Game{}},
}

// All returns the latest version of each game.
func All() []game.Game {
	latest := make([]game.Game, len(released))
	for i, versions := range released {
		latest[i] = versions[len(versions)-1]
	}
	return latest
}

// Find returns the latest version of a game.
func Find(name string) (game.Game, error) {
	versions, err := versionsOf(name)
	if err != nil {
		return nil, err
	}
	return versions[len(versions)-1], nil
}

// FindVersion returns one version of a game.
func FindVersion(name string, version int) (game.Game, error) {
	versions, err := versionsOf(name)
	if err != nil {
		return nil, err
	}
	if version < 1 || version > len(versions) {
		return nil, fmt.Errorf("this release of Ludus does not know version %d of %s; its latest is version %d", version, name, len(versions))
	}
	return versions[version-1], nil
}

func versionsOf(name string) ([]game.Game, error) {
	names := make([]string, len(released))
	for i, versions := range released {
		names[i] = versions[0].Info().Name
	}
	if i := slices.Index(names, name); i >= 0 {
		return released[i], nil
	}
	return nil, fmt.Errorf("unknown game %s; the games are %s%s", text.Quote(name), strings.Join(names, ", "), text.Suggest(name, names))
}
