package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/sdktest"
)

// loader is shared, so that each module is compiled once.
var loader play.Loader

func TestMain(m *testing.M) { testkit.RunWithPrivateCache(m) }

// division plays one block.
func division(game string, bots ...contest.Bot) *contest.Division {
	d := contest.NewDivision(testkit.Must(builtin.Find(game)))
	d.MatchesPerBot, d.Bots = 1, bots
	return d
}

func admit(t testing.TB, seed string, d *contest.Division) *play.Arena {
	return testkit.Must(loader.Admit(t.Context(), &contest.Contest{Seed: seed, Divisions: []*contest.Division{d}}, false))
}

func audit(t testing.TB, seed string, d *contest.Division, options Options) *Report {
	return testkit.Must(Run(t.Context(), &loader, admit(t, seed, d), options))
}

// pairs lists the findings as "a b 1".
func pairs(r *Report) (found []string) {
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
	for _, g := range builtin.All() {
		for _, seed := range []string{"1", "2", "another"} {
			name := g.Info().Name
			report := audit(t, seed, division(name, contest.HouseBots(name)...), Options{})
			if !slices.Equal(pairs(report), want[name]) || len(report.Games[0].Unjudged) > 0 || report.Games[0].Moves < enoughMoves {
				t.Errorf("with seed %s:\n%s", seed, report.Text())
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
		report := audit(t, "1", division(game, testkit.Must(contest.HouseBot(game, name)), testkit.Must(contest.ReadBot(game, module))), Options{})
		if found := report.Games[0].Pairs; len(found) != 1 || found[0].Same != report.Games[0].Moves || found[0].SameModule {
			t.Error(report.Text())
		}
	}
}

func TestOneStrategyInTwoLanguagesIsFound(t *testing.T) {
	for _, game := range []string{"weakest-link", "gladiators"} {
		d := division(game, contest.NewBot("c", sdktest.Starter(t, "c", game)), contest.NewBot("rust", sdktest.Starter(t, "rust", game)))
		if report := audit(t, "1", d, Options{}); !slices.Equal(pairs(report), []string{"c rust 1"}) {
			t.Error(report.Text())
		}
	}
}

func TestCrashingIsNoStrategy(t *testing.T) {
	trap := hostileBot(t, "trap")
	d := division("weakest-link", trap, contest.NewBot("twin", trap.Wasm), hostileBot(t, "exit"), hostileBot(t, "reply-too-long"), contest.HouseBots("weakest-link")[0])
	report := audit(t, "1", d, Options{})
	if !slices.Equal(pairs(report), []string{"trap twin 1"}) || !strings.Contains(report.Text(), "the same module") ||
		!slices.Equal(report.Games[0].Unjudged, []string{"exit", "reply-too-long", "trap", "twin"}) {
		t.Error(report.Text())
	}
}

func TestSeatsAreWorthWhatTheContestPaysThem(t *testing.T) {
	d := division("weakest-link", contest.HouseBots("weakest-link")...)
	d.MatchesPerBot = 450
	report := audit(t, "1", d, Options{Jobs: 1})
	played := testkit.Must(admit(t, "1", d).Run(t.Context(), play.Options{})).Games[0]
	got := report.Games[0]
	if got.Matches != played.Matches || len(got.Seats) != 9 {
		t.Fatal(report.Text())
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
	if again := audit(t, "1", d, Options{Jobs: 5}); !reflect.DeepEqual(again, report) {
		t.Errorf("the jobs changed the audit:\n%s\n%s", report.Text(), again.Text())
	}
}

func fingerprint(t testing.TB, script *Script, d *contest.Division, bot contest.Bot) Fingerprint {
	return testkit.Must(script.Fingerprint(t.Context(), testkit.Must(loader.Load(t.Context(), d, bot))))
}

func TestFingerprintsCompareOnlyWithinAScript(t *testing.T) {
	d, bot := division("weakest-link"), testkit.Must(contest.HouseBot("weakest-link", "random-player"))
	first := fingerprint(t, testkit.Must(NewScript(t.Context(), &loader, d, "secret")), d, bot)

	crowded := division("weakest-link", hostileBot(t, "trap"))
	script := testkit.Must(NewScript(t.Context(), &loader, crowded, "secret"))
	stored := testkit.Must(DecodeFingerprint(testkit.Must(json.Marshal(first))))
	if agreement := testkit.Must(Compare(stored, fingerprint(t, script, d, bot))); !script.Made(stored) || agreement.Same != script.moves {
		t.Errorf("another entrant changed the script: %+v", agreement)
	}

	otherRules, otherLimits := division("weakest-link"), division("weakest-link")
	if err := otherRules.SetRules([]string{"tie=remove-smarter"}); err != nil {
		t.Fatal(err)
	}
	otherLimits.Limits.FuelPerMove /= 2
	for _, other := range []struct {
		d    *contest.Division
		seed string
	}{{d, "guess"}, {otherRules, "secret"}, {otherLimits, "secret"}} {
		script := testkit.Must(NewScript(t.Context(), &loader, other.d, other.seed))
		if _, err := Compare(first, fingerprint(t, script, other.d, bot)); err == nil || script.Made(first) {
			t.Errorf("%+v gave the same script", other)
		}
	}
}

func TestACostlyBotsFingerprintEndsEarly(t *testing.T) {
	d := division("weakest-link")
	script := testkit.Must(NewScript(t.Context(), &loader, d, "1"))
	costly := fingerprint(t, script, d, hostileBot(t, "endless-loop"))
	var want int
	for _, p := range script.parts[:fuelBudget/d.Limits.FuelPerMove] {
		for _, q := range p.questions {
			if q.counts {
				want++
			}
		}
	}
	if got := len(costly.Marks) / markSize; got != want || got >= script.moves {
		t.Errorf("it has %d marks of %d, want %d", got, script.moves, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := script.Fingerprint(ctx, testkit.Must(loader.Load(t.Context(), d, hostileBot(t, "trap")))); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fingerprint gave %v", err)
	}
}

func TestACopyAgreesOn99PercentOfEnoughMoves(t *testing.T) {
	marks := func(runs ...int) Fingerprint { // pairs of a count and a mark
		var f Fingerprint
		for run := range slices.Chunk(runs, 2) {
			f.Marks = append(f.Marks, bytes.Repeat([]byte{byte(run[1]), 0}, run[0])...)
		}
		return f
	}
	for _, test := range []struct {
		a, b   Fingerprint
		want   Agreement
		isCopy bool
	}{
		{marks(1000, 1), marks(990, 1, 10, 2), Agreement{1000, 990}, true},
		{marks(1000, 1), marks(989, 1, 11, 2), Agreement{1000, 989}, false},
		{marks(1000, 1), marks(100, 1), Agreement{100, 100}, true},
		{marks(1000, 1), marks(99, 1), Agreement{99, 99}, false},
		{marks(1000, 1), marks(500, 1, 500, noReply), Agreement{1000, 500}, false},
		{marks(10, 1, 990, noReply), marks(10, 2, 990, noReply), Agreement{10, 0}, false},
	} {
		if got := testkit.Must(Compare(test.a, test.b)); got != test.want || got.IsCopy() != test.isCopy {
			t.Errorf("got %+v, a copy: %v; want %+v, %v", got, got.IsCopy(), test.want, test.isCopy)
		}
	}
}

// The fixture is of the first format, and must never change.
func TestStoredFingerprintsOpen(t *testing.T) {
	f := testkit.Must(DecodeFingerprint(testkit.Must(os.ReadFile("testdata/fingerprint-format-1.json"))))
	if got := testkit.Must(Compare(f, f)); got != (Agreement{3, 3}) {
		t.Errorf("got %+v", got)
	}
	if _, err := DecodeFingerprint([]byte(`{"format": 2}`)); !errors.As(err, new(*results.VersionError)) {
		t.Errorf("a later format gave %v", err)
	}
}

// BenchmarkFlagUpload fingerprints one bot, and compares it with 200 others.
func BenchmarkFlagUpload(b *testing.B) {
	d, house := division("weakest-link"), contest.HouseBots("weakest-link")
	script := testkit.Must(NewScript(b.Context(), &loader, d, "1"))
	var known []Fingerprint
	for i := range 200 {
		known = append(known, fingerprint(b, script, d, house[i%len(house)]))
	}
	for b.Loop() {
		upload := fingerprint(b, script, d, house[0])
		for _, other := range known {
			testkit.Must(Compare(upload, other))
		}
	}
}
