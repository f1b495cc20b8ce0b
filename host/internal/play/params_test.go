package play

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/param"
	"ludus/host/internal/wasm/sandbox/cache"
)

// dial votes for the smartest if one of its parameters, early and late, is above 0.
func dial(t testing.TB) string {
	return testkit.Path(t, "host/internal/wasm/sandbox/testdata/dial.wasm")
}

func TestParametersDecideHowABotPlays(t *testing.T) {
	means := func(bot string) []float64 {
		return standingOf(t, play(t, "1", entered("weakest-link", 90, "x="+bot, "house:spy", "house:hero")), "x").SeatMeans
	}
	byDefault, early, late := means(dial(t)), means(dial(t)+":early=1"), means(dial(t)+":late=1")
	if slices.Equal(byDefault, early) || slices.Equal(byDefault, late) || slices.Equal(early, means(dial(t)+":early=1,late=1")) {
		t.Errorf("the means are %v by default, %v with early and %v with late", byDefault, early, late)
	}
	if again := means(dial(t) + ":early=-1.5,late=0"); !slices.Equal(again, byDefault) {
		t.Errorf("with the defaults spelt out the means are %v, not %v", again, byDefault)
	}
	together := play(t, "1", entered("weakest-link", 90, dial(t), dial(t)+":early=1"))
	if plain, set := standingOf(t, together, "dial"), standingOf(t, together, "dial:early=1"); plain.Mean == set.Mean || set.Params.String() != "early=1" {
		t.Errorf("in one contest, they stand as %+v and %+v", plain, set)
	}
}

func TestPriceTable1HasNoParameters(t *testing.T) {
	for bot, want := range map[string]string{
		dial(t):         "imports ludus.param, which Ludus does not provide; a bot may import ludus.random, ludus.log, ludus.fuel, env.abort and",
		"house:spy:a=1": "has parameters, and those need price table 2",
	} {
		g := entered("weakest-link", 1, bot)
		if err := g.SetPrices(1); err != nil {
			t.Fatal(err)
		}
		if _, err := loader.Load(t.Context(), g, "1"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestParamsReadCoverStartUpAndMoves(t *testing.T) {
	for range 2 { // the second time, start-up comes from the cache
		var l Loader
		tried, err := l.tryOut(t.Context(), contesttest.Game("weakest-link"), contesttest.Bot(dial(t)), []string{"never"})
		if want := map[string]float64{"early": -1.5, "late": 0}; err != nil || !maps.Equal(tried.Read, want) {
			t.Errorf("got %v, %v; want %v", tried, err, want)
		}
		l.Close()
	}
}

func TestAParameterThatIsNeverReadIsToldOnce(t *testing.T) {
	script := filepath.Join(t.TempDir(), "env.js")
	source := `import { getenv } from "qjs:std";
const vote = getenv("LUDUS_PARAM_" + "target");
while (readline() !== null) console.log(vote);`
	if err := os.WriteFile(script, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	var warnings []string
	l := Loader{Warn: func(message string) { warnings = append(warnings, message) }}
	defer l.Close()
	for _, c := range []struct{ bot, want string }{
		{dial(t) + ":early=1,late=1", ""},
		{dial(t) + ":early=1,lat=1", `did not read its parameter lat in .*; did you mean "late"\?$`},
		{dial(t) + ":lat=2", ""},
		{dial(t) + ":quux=2", "did not read its parameter quux in .*; it read early, late$"},
		{"house:spy:a=1", "^house:spy:a=1 did not read its parameter a in .*, nor any other"},
		{script + ":target=2,tagret=2", "did not read its parameter tagret"},
	} {
		warnings = nil
		testkit.Must(l.Load(t.Context(), entered("weakest-link", 1, c.bot), "1")).Close()
		if got := strings.Join(warnings, "\n"); len(warnings) != min(1, len(c.want)) || !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s: the warnings are %q, want %q", c.bot, got, c.want)
		}
	}
}

func loadWith(t testing.TB, l *Loader, bot contest.Bot, early int) {
	set := testkit.Must(param.New(map[string]float64{"early": float64(early)}))
	testkit.Must(l.Load(t.Context(), contesttest.Game("weakest-link", bot.WithParams(set)), "1")).Close()
}

func TestSetsOfParametersLeaveNothingBehind(t *testing.T) {
	onDisk := func() (count int) {
		_ = filepath.WalkDir(os.Getenv(cache.Variable), func(string, fs.DirEntry, error) error { count++; return nil })
		return count
	}
	var l Loader
	defer l.Close()
	bot := contesttest.Bot(dial(t))
	loadWith(t, &l, bot, 0)
	before := onDisk()
	for value := range 200 {
		loadWith(t, &l, bot, value)
	}
	if after := onDisk(); len(l.cached) != 1 || before < 2 || after != before {
		t.Errorf("%d images are loaded, and the cache went from %d files to %d", len(l.cached), before, after)
	}
}

// BenchmarkNewParameters is what a search pays for each set of values, before its matches.
func BenchmarkNewParameters(b *testing.B) {
	for _, c := range []struct {
		name string
		file func(*testing.B) []byte
	}{
		{"wat", func(b *testing.B) []byte { return contesttest.File(contesttest.Bot(dial(b))) }},
		{"rust", func(b *testing.B) []byte { return sdktest.Starter(b, "rust", "weakest-link") }},
		{"go", func(b *testing.B) []byte { return sdktest.Starter(b, "go", "weakest-link") }},
		{"javascript", func(b *testing.B) []byte { return sdktest.Starter(b, "javascript", "weakest-link") }},
		{"python", func(b *testing.B) []byte {
			scripttest.Runtime(b, pack.Python)
			return sdktest.Starter(b, "python", "weakest-link")
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			l := Loader{Runtimes: scripttest.Store}
			defer l.Close()
			bot, value := contest.NewBot("fox", c.file(b)), 0
			loadWith(b, &l, bot, value)
			for b.Loop() {
				value++
				loadWith(b, &l, bot, value)
			}
		})
	}
}
