package play

import (
	"fmt"
	"slices"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// loader is shared, so that each module is compiled once.
var loader Loader

func TestMain(m *testing.M) { testkit.RunWithPrivateCache(m) }

// division enters bots as a command line names them, or else all house bots.
func division(game string, matchesPerBot int, bots ...string) *contest.Division {
	d := contest.NewDivision(testkit.Must(builtin.Find(game)))
	d.MatchesPerBot = matchesPerBot
	for _, bot := range bots {
		d.Bots = append(d.Bots, testkit.Must(contest.ReadBot(game, bot)))
	}
	if len(bots) == 0 {
		d.Bots = contest.HouseBots(game)
	}
	return d
}

// multiply fills a division with renamed copies of its first bot.
func multiply(d *contest.Division, count int) *contest.Division {
	wasm := d.Bots[0].Wasm
	d.Bots = nil
	for i := range count {
		d.Bots = append(d.Bots, contest.NewBot(fmt.Sprintf("bot-%04d", i), wasm))
	}
	return d
}

func hostile(t testing.TB, name string) string {
	return testkit.Path(t, "host/internal/wasm/sandbox/testdata/hostile/"+name+".wasm")
}

func admit(t testing.TB, l *Loader, seed string, divisions ...*contest.Division) *Arena {
	t.Helper()
	arena, err := l.Admit(t.Context(), &contest.Contest{Seed: seed, Divisions: divisions}, false)
	if err != nil {
		t.Fatal(err)
	}
	return arena
}

func run(t testing.TB, arena *Arena, options Options) *results.Results {
	t.Helper()
	outcome, err := arena.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// play runs one division, on one core.
func play(t testing.TB, seed string, d *contest.Division) results.Game {
	t.Helper()
	return run(t, admit(t, &loader, seed, d), Options{Executor: Local{Jobs: 1}}).Games[0]
}

func standingOf(t testing.TB, g results.Game, bot string) results.Standing {
	t.Helper()
	i := slices.IndexFunc(g.Standings, func(s results.Standing) bool { return s.Bot == bot })
	if i < 0 {
		t.Fatalf("%s is not in the standings", bot)
	}
	return g.Standings[i]
}
