// Package contesttest makes games and bots for tests, from the built-in games. A mistake panics.
package contesttest

import (
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// Game returns a game with its defaults and these bots.
func Game(name string, bots ...contest.Bot) *contest.Division {
	return contest.NewDivision(testkit.Must(builtin.Games().Find(name))).Entering(bots...)
}

// Bot reads a bot as a command line names it.
func Bot(argument string) contest.Bot {
	return testkit.Must(botfile.Read(builtin.Games(), nil, argument))
}

// House returns all of a game's house bots.
func House(game string) []contest.Bot { return contest.HouseBots(Game(game)) }

// File returns a bot's file.
func File(bot contest.Bot) []byte { return testkit.Must(bot.Read()) }
