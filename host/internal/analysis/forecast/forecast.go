// Package forecast says how long a contest will take: at worst under its limits, or by what its bots have taken so far.
// All its times are those of one core, unless they say otherwise.
package forecast

import (
	"cmp"
	"slices"
	"time"

	"ludus/host/internal/contest"
)

// The nanoseconds that a unit of fuel takes, from docs/performance.md: in the worst compiled code known, and in a script that keeps busy.
const (
	worstFuelTime  = 10
	scriptFuelTime = 0.125
)

// Bearable is the most that one entrant should be able to add to a game.
const Bearable = time.Hour

// longest is where forecasts stop counting, so that the sum of two fits a time.Duration.
const longest = 100 * 365 * 24 * time.Hour

// Times returns some nanoseconds multiplied by a count.
func Times(nanoseconds float64, count int) time.Duration {
	return time.Duration(min(nanoseconds*float64(count), float64(longest)))
}

// Sum adds two forecast times.
func Sum(a, b time.Duration) time.Duration { return min(a+b, longest) }

// Worst is what a bot costs that burns all the fuel it may, as slowly as it can.
type Worst struct {
	Game       string
	Matches    int // that each bot plays
	Each, Time time.Duration
	// If Time is more than Bearable, either of these settings brings it down to that. One that cannot is 0.
	FuelPerMatch  int64
	MatchesPerBot int
}

// WorstCase returns what one more bot could add to a game of this many.
func WorstCase(g *contest.Division) Worst {
	fuel := float64(g.Limits.FuelPerMatch)
	if rules, ok := g.Rules.(interface{ MostMoves() int }); ok {
		fuel = min(fuel, float64(int64(rules.MostMoves())+g.Limits.FuelBank)*float64(g.Limits.FuelPerMove))
	}
	unit := float64(worstFuelTime)
	for _, language := range slices.Concat(contest.Languages, g.Limits.FuelFactor.Added()) {
		if _, isTaken := g.Runtimes[language]; isTaken || g.Runtimes == nil {
			unit = max(unit, scriptFuelTime*g.Limits.FuelFactor.Of(language))
		}
	}
	w := Worst{Game: g.Name(), Matches: g.SeatsEach(), Each: Times(fuel*unit, 1)}
	if w.Time = Times(fuel*unit, w.Matches); w.Time > Bearable {
		w.FuelPerMatch = roundDown(int64(float64(Bearable) / unit / float64(w.Matches)))
		w.MatchesPerBot = int(Bearable/w.Each) / g.Seats() * g.Seats() // matches come in whole blocks
	}
	return w
}

// roundDown keeps two significant digits.
func roundDown(value int64) int64 {
	scale := int64(1)
	for value/scale >= 100 {
		scale *= 10
	}
	return value / scale * scale
}

// Estimate is what a game will take if its bots go on as they have.
type Estimate struct {
	Game    string
	Blocks  int
	Matches int   // that each bot plays
	Bots    []Bot // the dearest first
	Time    time.Duration
	// Unmeasured counts the bots that have not finished a match. Time has for them only what is known that they take at least.
	Unmeasured int
}

// Bot is what one bot adds to a game.
type Bot struct {
	Name       string
	Each, Time time.Duration
	Measured   bool
}

// Measured forecasts a game from what one seat of each bot takes. For a bot that is not measured, that is a lower bound.
func Measured(g *contest.Division, perSeat func(contest.Bot) (_ time.Duration, measured bool)) Estimate {
	f := Estimate{Game: g.Name(), Blocks: g.Blocks(), Matches: g.SeatsEach()}
	for _, entered := range g.Bots {
		bot := Bot{Name: entered.Name}
		if bot.Each, bot.Measured = perSeat(entered); !bot.Measured {
			f.Unmeasured++
		}
		bot.Time = Times(float64(bot.Each), f.Matches)
		f.Bots, f.Time = append(f.Bots, bot), Sum(f.Time, bot.Time)
	}
	slices.SortStableFunc(f.Bots, func(a, b Bot) int { return cmp.Compare(b.Time, a.Time) })
	return f
}

// On returns how long the game takes on some cores, each of which plays whole blocks.
func (g Estimate) On(cores int) time.Duration {
	return Times(float64(g.Time)/float64(g.Blocks), (g.Blocks+cores-1)/cores)
}
