// Package builtin has the games that come with Ludus. Only main asks for them: all else is given a catalog.
package builtin

import (
	"ludus/host/internal/game"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/game/weakestlink"
)

// Games returns every released version of every game. None is ever taken out.
func Games() game.Catalog {
	return game.Catalog{weakestlink.V1, waterballoon.V1, gladiators.V1}
}
