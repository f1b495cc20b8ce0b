package play

import (
	"fmt"
	"slices"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/sandboxtest"
)

// loader is shared, so that each module is compiled once.
var loader = Loader{Games: builtin.Games()}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

// entered enters bots as a command line names them, or else all house bots.
func entered(game string, matchesPerBot int, bots ...string) *contest.Division {
	d := contesttest.Game(game)
	d.MatchesPerBot = matchesPerBot
	for _, bot := range bots {
		d.Bots = append(d.Bots, contesttest.Bot(bot))
	}
	if len(bots) == 0 {
		d.Bots = contest.HouseBots(d)
	}
	return d
}

// multiply fills a game with renamed copies of its first bot.
func multiply(d *contest.Division, count int) *contest.Division {
	wasm := contesttest.File(d.Bots[0])
	d.Bots = nil
	for i := range count {
		d.Bots = append(d.Bots, contest.NewBot(fmt.Sprintf("bot-%04d", i), wasm))
	}
	return d
}

func hostile(t testing.TB, name string) string {
	return testkit.Path(t, "host/internal/wasm/sandbox/testdata/hostile/"+name+".wasm")
}

func admit(t testing.TB, l *Loader, seed string, games ...*contest.Division) *Contest {
	t.Helper()
	admitted, err := l.Admit(t.Context(), &contest.Contest{Seed: seed, Games: games}, false)
	if err != nil {
		t.Fatal(err)
	}
	return admitted
}

func run(t testing.TB, admitted *Contest, options Options) *results.Results {
	t.Helper()
	outcome, err := admitted.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// play runs one game, on one core.
func play(t testing.TB, seed string, d *contest.Division) results.Division {
	t.Helper()
	return run(t, admit(t, &loader, seed, d), Options{Executor: Local{Jobs: 1}}).Games[0]
}

func standingOf(t testing.TB, g results.Division, bot string) results.Standing {
	t.Helper()
	i := slices.IndexFunc(g.Standings, func(s results.Standing) bool { return s.Bot == bot })
	if i < 0 {
		t.Fatalf("%s is not in the standings", bot)
	}
	return g.Standings[i]
}
