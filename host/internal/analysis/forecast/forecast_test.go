package forecast_test

import (
	"testing"
	"time"

	"ludus/host/internal/analysis/forecast"
	"ludus/host/internal/contest"
	"ludus/host/internal/testkit/contesttest"
)

func TestTheAdviceMakesTheWorstCaseBearable(t *testing.T) {
	// A compiled bot's worst match: all its moves at their limit and its bank, or else the match's fuel, at 10 ns.
	for name, each := range map[string]time.Duration{"weakest-link": 1700 * time.Millisecond, "water-balloon": 50 * time.Second, "gladiators": 50 * time.Second} {
		g := contesttest.Game(name, contesttest.House(name)...)
		g.Runtimes = contest.Runtimes{}
		worst := forecast.WorstCase(g)
		if worst.Each != each || worst.Time != each*time.Duration(g.Blocks()*g.Seats()) {
			t.Errorf("%s has %+v", name, worst)
		}
		lessFuel, fewerMatches := g.With(g.Bots...), g.With(g.Bots...)
		lessFuel.Limits.FuelPerMatch, fewerMatches.MatchesPerBot = worst.FuelPerMatch, worst.MatchesPerBot
		for _, advised := range []*contest.Division{lessFuel, fewerMatches} {
			if now := forecast.WorstCase(advised); now.Time > time.Hour || now.Time < 50*time.Minute || now.FuelPerMatch != 0 {
				t.Errorf("after the advice of %+v, it has %+v", worst, now)
			}
		}
	}
}

func TestTheLargestLimitsDoNotOverflow(t *testing.T) {
	g := contesttest.Game("gladiators", contesttest.House("gladiators")...)
	g.MatchesPerBot, g.Limits.FuelPerMove, g.Limits.FuelPerMatch, g.Limits.FuelFactor.Python = contest.MaxMatchesPerBot, 1<<53, 1<<53, 100_000
	measured := forecast.Measured(g, func(contest.Bot) (time.Duration, bool) { return time.Hour, true })
	if worst := forecast.WorstCase(g); worst.Time < 10*365*24*time.Hour || worst.MatchesPerBot != 0 || measured.Time != worst.Time {
		t.Errorf("the worst is %+v, and the forecast %s", worst, measured.Time)
	}
}

func TestAForecastAddsUpItsBotsAndFillsCoresWithWholeBlocks(t *testing.T) {
	g := contesttest.Game("gladiators", contest.Bot{Name: "quick"}, contest.Bot{Name: "slow"}, contest.Bot{Name: "unknown"})
	g.MatchesPerBot, g.Pairing = 6, "shuffled"
	times := map[string]time.Duration{"quick": time.Second, "slow": 9 * time.Second}
	f := forecast.Measured(g, func(bot contest.Bot) (time.Duration, bool) { return times[bot.Name], times[bot.Name] > 0 })
	if f.Time != time.Minute || f.Bots[0].Name != "slow" || f.Bots[0].Time != 54*time.Second || f.Unmeasured != 1 || f.On(2) != 40*time.Second || f.On(64) != 20*time.Second {
		t.Errorf("the forecast is %+v, and %s on two cores", f, f.On(2))
	}
}
