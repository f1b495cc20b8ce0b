package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
)

// loader is shared, so that each module is compiled once.
var loader play.Loader

func TestMain(m *testing.M) { testkit.RunWithPrivateCache(m) }

func houseField(game string) *contest.Division {
	d := contest.NewDivision(testkit.Must(builtin.Find(game)))
	d.Bots = contest.HouseBots(game)
	return d
}

func compare(t testing.TB, d *contest.Division, oldBot, newBot string, options Options) *Result {
	return testkit.Must(Run(t.Context(), &loader, d, testkit.Must(contest.ReadBot(d.Name(), oldBot)), testkit.Must(contest.ReadBot(d.Name(), newBot)), options))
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
		if got := compare(t, houseField(test.game), "house:"+test.oldBot, "house:"+test.newBot, Options{}); got.Verdict != test.want {
			t.Errorf("want %s:\n%s", test.want, got.Text())
		}
	}
}

func TestBothBotsGetTheSameSeatsAndDice(t *testing.T) {
	got := compare(t, houseField("weakest-link"), "house:random-player", "house:random-player", Options{})
	if got.Difference != 0 || got.Old != got.New || got.Verdict != stats.Same {
		t.Error(got.Text())
	}
	if got.CI95[1] <= 0 || got.CI95[1] > got.Margin {
		t.Errorf("the interval is %v, for a margin of %v", *got.CI95, got.Margin)
	}
}

func TestMeansAreThoseOfAContest(t *testing.T) {
	for _, opponents := range []int{26, 2} { // with 2, a bot has several seats in a match
		d := houseField("weakest-link")
		d.Bots, d.MatchesPerBot = d.Bots[:opponents], 45
		got := compare(t, d, "house:spy", "house:guard", Options{MaxMatches: 40})
		if got.Verdict != stats.Undecided || got.Matches != 45 || got.CI95 != nil || !strings.Contains(got.Text(), "Undecided") {
			t.Error(got.Text())
		}
		for _, side := range []Side{got.Old, got.New} {
			entered := d.Clone()
			entered.Bots = append(entered.Bots, contest.NewBot("zz-last", testkit.Must(contest.HouseBot(d.Name(), side.Bot)).Wasm))
			arena := testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: got.Seed, Divisions: []*contest.Division{entered}}, false))
			for _, want := range testkit.Must(arena.Run(t.Context(), play.Options{})).Games[0].Standings {
				if want.Bot == "zz-last" && (side.Mean != want.Mean || side.Fuel != want.Fuel) {
					t.Errorf("got %+v, want %+v", side, want)
				}
			}
		}
		if math.Abs(got.Difference-(got.New.Mean-got.Old.Mean)) > 1e-9 {
			t.Error(got.Text())
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	with := func(options Options) *Result {
		return compare(t, houseField("weakest-link"), "house:leech", "house:sniper", options)
	}
	want := with(Options{Jobs: 1})
	for _, jobs := range []int{2, 7} {
		if got := with(Options{Jobs: jobs}); !reflect.DeepEqual(got, want) {
			t.Errorf("with %d jobs:\n%s\nwith one:\n%s", jobs, got.Text(), want.Text())
		}
	}
	if other := with(Options{Seed: "2"}); other.Difference == want.Difference {
		t.Error("another seed changed nothing")
	}
}

// The two bots have one strategy but use their dice differently, so their scores differ by luck alone.
func TestEqualBotsAreSeldomCalledDifferent(t *testing.T) {
	const runs = 200
	d := houseField("weakest-link")
	d.Bots = slices.DeleteFunc(d.Bots, func(bot contest.Bot) bool { return !strings.HasSuffix(bot.Name, "-player") })
	wrong, lucky := 0, 0
	for seed := range runs {
		got := compare(t, d, "testdata/first-draw.wasm", "testdata/second-draw.wasm", Options{Seed: fmt.Sprint(seed), MaxMatches: 900, Jobs: 1})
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
	margin := func(matchesPerBot int, options Options) float64 {
		d := houseField("weakest-link")
		d.MatchesPerBot, options.MaxMatches = matchesPerBot, 200
		return compare(t, d, "house:spy", "house:guard", options).Margin
	}
	// The house contest's 10,000 matches give intervals of ± 1.1 to 1.8.
	if usual, larger := margin(10_000, Options{}), margin(1_000_000, Options{}); usual < 1.1 || usual > 1.8 || math.Abs(usual/larger-10) > 1e-9 {
		t.Errorf("the margins are %v and %v", usual, larger)
	}
	if got := margin(10_000, Options{Margin: 7}); got != 7 {
		t.Errorf("the margin is %v", got)
	}
}

func TestACrashingBotIsPointedOut(t *testing.T) {
	d := houseField("weakest-link")
	got := testkit.Must(Run(t.Context(), &loader, d, d.Bots[0], contest.NewBot("trap", hostile.Named(t, "trap").Binary), Options{}))
	if got.Old.Disqualified || !got.New.Disqualified || got.New.Faults.Trap != int64(got.Matches) || !strings.Contains(got.Text(), "The new bot crashes") {
		t.Error(got.Text())
	}
}

func TestAnInterruptedComparisonKeepsItsResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	d := houseField("weakest-link")
	got, err := Run(ctx, &loader, d, d.Bots[0], d.Bots[0], Options{Margin: 1e-9, Progress: func(soFar *Result) {
		if soFar.Blocks == 20 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || got.Blocks < 20 || got.Verdict != stats.Undecided || got.CI95 == nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

// BenchmarkSniperBeatsRandom includes compiling the field, and takes a new seed each time.
func BenchmarkSniperBeatsRandom(b *testing.B) {
	runs := 0
	for b.Loop() {
		runs++
		loader.Close()
		if got := compare(b, houseField("weakest-link"), "house:random-player", "house:sniper", Options{Seed: fmt.Sprint(runs)}); got.Verdict != stats.Better {
			b.Fatal(got.Text())
		}
	}
}
