// Package hilltest gives tests a plugin game with noisy scores and a known best move.
package hilltest

import (
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/param"
)

// Game returns the game with its house bots. testdata/hill/game.wat has the rules.
func Game(t testing.TB) *contest.Division {
	g := contest.NewDivision(testkit.Must(plugin.Read(testkit.Path(t, "host/internal/testkit/hilltest/testdata/hill"))))
	g.Bots = contest.HouseBots(g)
	return g
}

// Climber returns the bot that replies with its parameters, given as "x=0.8,y=-2,n=6,salt=1" or not at all.
func Climber(g *contest.Division, params string) contest.Bot {
	bot, _ := contest.HouseBot(g, "climber")
	if params == "" {
		return bot
	}
	return bot.WithParams(testkit.Must(param.Parse(params)))
}
