package compare_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/compare"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/sandboxtest"
)

// loader is shared, so that each module is compiled once.
var loader = play.Loader{Games: builtin.Games()}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func houseGame(game string) *contest.Division {
	d := contesttest.Game(game)
	d.Bots = contest.HouseBots(d)
	return d
}

func compared(t testing.TB, d *contest.Division, oldBot, newBot string, options compare.Options) *compare.Pair {
	return testkit.Must(compare.Run(t.Context(), fieldOf(d), botsOf(oldBot, newBot), options)).Pair()
}

func fieldOf(d *contest.Division) *play.Opponents { return &play.Opponents{Loader: &loader, Game: d} }

func botsOf(arguments ...string) (bots []contest.Bot) {
	for _, argument := range arguments {
		bots = append(bots, contesttest.Bot(argument))
	}
	return bots
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		game, oldBot, newBot string
		want                 stats.Verdict
	}{
		{"weakest-link", "random-player", "sniper", stats.Better},
		{"weakest-link", "sniper", "random-player", stats.Worse},
		{"weakest-link", "anarchist", "max-player", stats.Same},
		{"water-balloon", "lobber", "runner", stats.Better},
		{"gladiators", "a-star", "wanderer", stats.Worse},
	} {
		if got := compared(t, houseGame(test.game), "house:"+test.oldBot, "house:"+test.newBot, compare.Options{}); got.Verdict != test.want {
			t.Errorf("want %s:\n%s", test.want, findings.Compare(got))
		}
	}
}

// At five iterations nearly every match is a tie, and the first ten blocks all are.
func TestARareAdvantageIsNotCalledNoDifference(t *testing.T) {
	d := houseGame("gladiators")
	if err := contestfile.SetRules(d, []string{"max_iterations=5"}); err != nil {
		t.Fatal(err)
	}
	if got := compared(t, d, "house:wanderer", "house:a-star", compare.Options{}); got.Verdict != stats.Better || got.CI95[0] > 0.025 || got.CI95[1] < 0.025 {
		t.Error(findings.Compare(got))
	}
}

func TestBotsThatAlwaysTieAreFoundEqual(t *testing.T) {
	d := houseGame("gladiators")
	if err := contestfile.SetRules(d, []string{"max_iterations=1"}); err != nil {
		t.Fatal(err)
	}
	if got := compared(t, d, "house:wanderer", "house:a-star", compare.Options{MaxMatches: 10_000}); got.Verdict != stats.Same || got.Margin != 0.005 {
		t.Error(findings.Compare(got))
	}
}

func TestBothBotsGetTheSameSeatsAndDice(t *testing.T) {
	got := compared(t, houseGame("weakest-link"), "house:random-player", "house:random-player", compare.Options{})
	if got.Difference != 0 || got.Old != got.New || got.Verdict != stats.Same {
		t.Error(findings.Compare(got))
	}
	if got.CI95[1] <= 0 || got.CI95[1] > got.Margin {
		t.Errorf("the interval is %v, for a margin of %v", *got.CI95, got.Margin)
	}
}

func TestMeansAreThoseOfAContest(t *testing.T) {
	for _, opponents := range []int{26, 2} { // with 2, a bot has several seats in a match
		d := houseGame("weakest-link")
		d.Bots, d.MatchesPerBot = d.Bots[:opponents], 45
		got := compared(t, d, "house:spy", "house:guard", compare.Options{MaxMatches: 40})
		if got.Verdict != stats.Undecided || got.Matches != 45 || got.CI95 != nil || !strings.Contains(findings.Compare(got), "Undecided") {
			t.Error(findings.Compare(got))
		}
		for _, side := range []compare.Side{got.Old, got.New} {
			entered := d.With(d.Bots...)
			entered.Bots = append(entered.Bots, contest.NewBot("zz-last", contesttest.File(contesttest.Bot(contest.HousePrefix+side.Bot))))
			admitted := testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: got.Seed, Games: []*contest.Division{entered}}, false))
			for _, want := range testkit.Must(admitted.Run(t.Context(), play.Options{})).Games[0].Standings {
				if want.Bot == "zz-last" && (side.Mean != want.Mean || side.Fuel != want.Fuel) {
					t.Errorf("got %+v, want %+v", side, want)
				}
			}
		}
		if math.Abs(got.Difference-(got.New.Mean-got.Old.Mean)) > 1e-9 {
			t.Error(findings.Compare(got))
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	with := func(jobs int, seed string) *compare.Race {
		field := fieldOf(houseGame("weakest-link"))
		field.Executor = play.Local{Jobs: jobs}
		return testkit.Must(compare.Run(t.Context(), field, botsOf("house:leech", "house:sniper", "house:random-player"), compare.Options{Seed: seed}))
	}
	want := with(1, "1")
	for _, jobs := range []int{2, 7} {
		if got := with(jobs, "1"); !reflect.DeepEqual(got, want) {
			t.Errorf("with %d jobs:\n%s\nwith one:\n%s", jobs, findings.Race(got), findings.Race(want))
		}
	}
	if other := with(0, "2"); other.Pair().Difference == want.Pair().Difference {
		t.Error("another seed changed nothing")
	}
}

// The two bots have one strategy but use their dice differently, so their scores differ by luck alone.
func TestEqualBotsAreSeldomCalledDifferent(t *testing.T) {
	const runs = 200
	d := houseGame("weakest-link")
	d.Bots = slices.DeleteFunc(d.Bots, func(bot contest.Bot) bool { return !strings.HasSuffix(bot.Name, "-player") })
	wrong, lucky := 0, 0
	for seed := range runs {
		got := compared(t, d, "testdata/first-draw.wasm", "testdata/second-draw.wasm", compare.Options{Seed: fmt.Sprint(seed), MaxMatches: 900})
		if got.Verdict == stats.Better || got.Verdict == stats.Worse {
			wrong++
		}
		if got.Difference != 0 && got.Old.Faults.Total()+got.New.Faults.Total() == 0 {
			lucky++
		}
	}
	t.Logf("called different in %d of %d runs", wrong, runs)
	if wrong > runs/20 || lucky < runs*9/10 {
		t.Errorf("of %d runs, %d had a difference by luck and %d a verdict of one", runs, lucky, wrong)
	}
}

func TestTheMarginFollowsTheContestsSize(t *testing.T) {
	margin := func(matchesPerBot int, options compare.Options) float64 {
		d := houseGame("weakest-link")
		d.MatchesPerBot, options.MaxMatches = matchesPerBot, 200
		return compared(t, d, "house:spy", "house:guard", options).Margin
	}
	// The house contest's 10,000 matches give intervals of ± 1.1 to 1.8.
	if usual, larger := margin(10_000, compare.Options{}), margin(1_000_000, compare.Options{}); usual < 1.1 || usual > 1.8 || math.Abs(usual/larger-10) > 1e-9 {
		t.Errorf("the margins are %v and %v", usual, larger)
	}
	if got := margin(10_000, compare.Options{Margin: 7}); got != 7 {
		t.Errorf("the margin is %v", got)
	}
}

func TestACrashingBotIsPointedOut(t *testing.T) {
	d := houseGame("weakest-link")
	got := testkit.Must(compare.Run(t.Context(), fieldOf(d), []contest.Bot{d.Bots[0], contest.NewBot("trap", hostile.Named(t, "trap").Binary)}, compare.Options{})).Pair()
	if got.Old.Disqualified || !got.New.Disqualified || got.New.Faults.Trap != int64(got.Matches) || !strings.Contains(findings.Compare(got), "The new bot crashes") {
		t.Error(findings.Compare(got))
	}
}

func TestAnInterruptedComparisonKeepsItsResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	d := houseGame("weakest-link")
	got, err := compare.Run(ctx, fieldOf(d), botsOf("house:spy", "house:spy"), compare.Options{Margin: 1e-9, Progress: func(soFar *compare.Race) {
		if soFar.Blocks == 20 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || got.Blocks < 20 || got.Verdict != compare.Undecided || got.Pair().CI95 == nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

// BenchmarkSniperBeatsRandom includes compiling the field, and takes a new seed each time.
func BenchmarkSniperBeatsRandom(b *testing.B) {
	runs := 0
	for b.Loop() {
		runs++
		loader.Close()
		if got := compared(b, houseGame("weakest-link"), "house:random-player", "house:sniper", compare.Options{Seed: fmt.Sprint(runs)}); got.Verdict != stats.Better {
			b.Fatal(findings.Compare(got))
		}
	}
}
