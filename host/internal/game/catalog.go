package game

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ludus/host/internal/text"
)

// Catalog is the games on offer, in the order that people see them. It has every
// version of each, oldest first, because stored results are played again by their version.
type Catalog []Game

// Names lists the games.
func (c Catalog) Names() []string {
	var names []string
	for _, g := range c {
		names = append(names, g.Info().Name)
	}
	return slices.Compact(names)
}

// Latest returns the latest version of each game.
func (c Catalog) Latest() Catalog {
	var latest Catalog
	for i, g := range c {
		if i+1 == len(c) || c[i+1].Info().Name != g.Info().Name {
			latest = append(latest, g)
		}
	}
	return latest
}

// Find returns the latest version of a game.
func (c Catalog) Find(name string) (Game, error) {
	names := c.Names()
	if i := slices.Index(names, name); i >= 0 {
		return c.Latest()[i], nil
	}
	return nil, fmt.Errorf("unknown game %s; the games are %s%s", text.Quote(name), strings.Join(names, ", "), text.Suggest(name, names))
}

// Version returns one version of a game, or nil.
func (c Catalog) Version(name string, version int) Game {
	for _, g := range c {
		if info := g.Info(); info.Name == name && info.Version == version {
			return g
		}
	}
	return nil
}

// With returns the catalog with more games, which take the place of any that have their names.
func (c Catalog) With(more Catalog) Catalog {
	names := more.Names()
	return append(slices.DeleteFunc(slices.Clone(c), func(g Game) bool { return slices.Contains(names, g.Info().Name) }), more...)
}

// HouseNames lists the names of the games' house bots, each game's sorted.
func (c Catalog) HouseNames() []string {
	var names []string
	for _, g := range c.Latest() {
		names = append(names, slices.Sorted(maps.Keys(g.Info().HouseBots))...)
	}
	return names
}
