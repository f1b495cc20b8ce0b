package audit_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/contest"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
)

// loader is shared, so that each module is compiled once.
var loader = play.Loader{Games: builtin.Games(), Runtimes: scripttest.Store}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

// entered plays one block.
func entered(game string, bots ...contest.Bot) *contest.Division {
	d := contesttest.Game(game)
	d.MatchesPerBot, d.Bots = 1, bots
	return d
}

func admit(t testing.TB, seed string, d *contest.Division) *play.Contest {
	return testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: seed, Games: []*contest.Division{d}}, false))
}

func audited(t testing.TB, seed string, d *contest.Division, options audit.Options) *audit.Report {
	return testkit.Must(audit.Run(t.Context(), &loader, admit(t, seed, d), options))
}

// pairs lists the findings as "a b 1".
func pairs(r *audit.Report) (found []string) {
	for _, pair := range r.Games[0].Pairs {
		found = append(found, fmt.Sprint(pair.Bots[0], " ", pair.Bots[1], " ", pair.Share))
	}
	return found
}

func hostileBot(t testing.TB, name string) contest.Bot {
	return contest.NewBot(name, hostile.Named(t, name).Binary)
}

func TestOnlyAnarchistAndMaxPlayerShareAStrategy(t *testing.T) {
	want := map[string][]string{"weakest-link": {"anarchist max-player 1"}}
	for _, g := range builtin.Games().Latest() {
		for _, seed := range []string{"1", "2", "another"} {
			name := g.Info().Name
			report := audited(t, seed, entered(name, contesttest.House(name)...), audit.Options{})
			if !slices.Equal(pairs(report), want[name]) || len(report.Games[0].Unjudged) > 0 || report.Games[0].Moves < audit.EnoughMoves {
				t.Errorf("with seed %s:\n%s", seed, findings.Audit(report))
			}
		}
	}
}

func TestARebuildIsFound(t *testing.T) {
	clang, linker := testkit.Require(t, "clang"), testkit.Require(t, "wasm-ld")
	// Each of these draws random numbers, keeps state or works in floats.
	for game, name := range map[string]string{"weakest-link": "bob-player", "water-balloon": "back-and-forth", "gladiators": "wanderer"} {
		object, module := filepath.Join(t.TempDir(), "bot.o"), filepath.Join(t.TempDir(), "rebuild.wasm")
		for _, command := range [][]string{
			{clang, "--target=wasm32", "-O0", "-ffreestanding", "-mbulk-memory", "-c", testkit.Path(t, "bots/"+game+"/"+name+".c"), "-o", object},
			{linker, "--no-entry", object, "-o", module},
		} {
			if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		}
		report := audited(t, "1", entered(game, contesttest.Bot(contest.HousePrefix+name), contesttest.Bot(module)), audit.Options{})
		if found := report.Games[0].Pairs; len(found) != 1 || found[0].Same != report.Games[0].Moves || found[0].SameModule {
			t.Error(findings.Audit(report))
		}
	}
}

func TestOneStrategyInTwoLanguagesIsFound(t *testing.T) {
	for _, game := range []string{"weakest-link", "gladiators"} {
		d := entered(game, contest.NewBot("c", sdktest.Starter(t, "c", game)), contest.NewBot("rust", sdktest.Starter(t, "rust", game)))
		if report := audited(t, "1", d, audit.Options{}); !slices.Equal(pairs(report), []string{"c rust 1"}) {
			t.Error(findings.Audit(report))
		}
	}
}

func TestCrashingIsNoStrategy(t *testing.T) {
	trap := hostileBot(t, "trap")
	d := entered("weakest-link", trap, contest.NewBot("twin", contesttest.File(trap)), hostileBot(t, "exit"), hostileBot(t, "reply-too-long"), contesttest.House("weakest-link")[0])
	report := audited(t, "1", d, audit.Options{})
	if !slices.Equal(pairs(report), []string{"trap twin 1"}) || !strings.Contains(findings.Audit(report), "the same module") ||
		!slices.Equal(report.Games[0].Unjudged, []string{"exit", "reply-too-long", "trap", "twin"}) {
		t.Error(findings.Audit(report))
	}
}

func TestSeatsAreWorthWhatTheContestPaysThem(t *testing.T) {
	d := entered("weakest-link", contesttest.House("weakest-link")...)
	d.MatchesPerBot = 450
	report := audited(t, "1", d, audit.Options{Jobs: 1})
	played := testkit.Must(admit(t, "1", d).Run(t.Context(), play.Options{})).Games[0]
	got := report.Games[0]
	if got.Matches != played.Matches || len(got.Seats) != 9 {
		t.Fatal(findings.Audit(report))
	}
	for seat, worth := range got.Seats {
		var want float64
		for _, bot := range played.Standings {
			want += bot.SeatMeans[seat] / float64(len(played.Standings))
		}
		if math.Abs(worth.Mean-want) > 1e-9 || worth.CI95[0] >= want || worth.CI95[1] <= want {
			t.Errorf("seat %d is worth %v in %v, want %v", seat, worth.Mean, *worth.CI95, want)
		}
	}
	if again := audited(t, "1", d, audit.Options{Jobs: 5}); !reflect.DeepEqual(again, report) {
		t.Errorf("the jobs changed the audit:\n%s\n%s", findings.Audit(report), findings.Audit(again))
	}
}

func fingerprint(t testing.TB, quiz *audit.Quiz, d *contest.Division, bot contest.Bot) audit.Fingerprint {
	return testkit.Must(quiz.Fingerprint(t.Context(), testkit.Must(loader.Load(t.Context(), d.With(bot), "")), 0))
}

func TestAQuizFollowsTheSeedAndNotTheEntrants(t *testing.T) {
	d, bot := entered("weakest-link"), contesttest.Bot("house:random-player")
	under := func(d *contest.Division, seed string) audit.Fingerprint {
		return fingerprint(t, testkit.Must(audit.NewQuiz(t.Context(), &loader, d, seed)), d, bot)
	}
	first := under(d, "secret")
	if !slices.Equal(first, under(entered("weakest-link", hostileBot(t, "trap")), "secret")) {
		t.Error("another entrant changed the quiz")
	}
	if audit.Compare(first, under(d, "guess")).IsCopy() {
		t.Error("another seed gave the same quiz")
	}
}

func TestACostlyBotsFingerprintEndsEarly(t *testing.T) {
	testkit.OnlyInCI(t)
	d := entered("weakest-link")
	d.Limits.FuelBank = 0 // so that each match costs one move
	quiz := testkit.Must(audit.NewQuiz(t.Context(), &loader, d, "1"))
	costly := fingerprint(t, quiz, d, hostileBot(t, "endless-loop"))
	want, all := quiz.MovesIn(int(audit.FuelBudget/d.Limits.FuelPerMove)), quiz.MovesIn(math.MaxInt)
	if got := len(costly); got != want || got >= all {
		t.Errorf("it has %d marks of %d, want %d", got, all, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := quiz.Fingerprint(ctx, testkit.Must(loader.Load(t.Context(), d.With(hostileBot(t, "trap")), "")), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fingerprint gave %v", err)
	}
}

func TestACopyAgreesOn99PercentOfEnoughMoves(t *testing.T) {
	marks := func(runs ...int) audit.Fingerprint { // pairs of a count and a mark
		var f audit.Fingerprint
		for run := range slices.Chunk(runs, 2) {
			f = append(f, slices.Repeat([]uint16{uint16(run[1])}, run[0])...)
		}
		return f
	}
	for _, test := range []struct {
		a, b   audit.Fingerprint
		want   audit.Agreement
		isCopy bool
	}{
		{marks(1000, 1), marks(990, 1, 10, 2), audit.Agreement{Moves: 1000, Same: 990}, true},
		{marks(1000, 1), marks(989, 1, 11, 2), audit.Agreement{Moves: 1000, Same: 989}, false},
		{marks(1000, 1), marks(100, 1), audit.Agreement{Moves: 100, Same: 100}, true},
		{marks(1000, 1), marks(99, 1), audit.Agreement{Moves: 99, Same: 99}, false},
		{marks(1000, 1), marks(500, 1, 500, audit.NoReply), audit.Agreement{Moves: 1000, Same: 500}, false},
		{marks(10, 1, 990, audit.NoReply), marks(10, 2, 990, audit.NoReply), audit.Agreement{Moves: 10, Same: 0}, false},
	} {
		if got := audit.Compare(test.a, test.b); got != test.want || got.IsCopy() != test.isCopy {
			t.Errorf("got %+v, a copy: %v; want %+v, %v", got, got.IsCopy(), test.want, test.isCopy)
		}
	}
}

// BenchmarkFlagUpload fingerprints one bot, and compares it with 200 others.
func BenchmarkFlagUpload(b *testing.B) {
	d, house := entered("weakest-link"), contesttest.House("weakest-link")
	quiz := testkit.Must(audit.NewQuiz(b.Context(), &loader, d, "1"))
	var known []audit.Fingerprint
	for i := range 200 {
		known = append(known, fingerprint(b, quiz, d, house[i%len(house)]))
	}
	for b.Loop() {
		upload := fingerprint(b, quiz, d, house[0])
		for _, other := range known {
			audit.Compare(upload, other)
		}
	}
}
