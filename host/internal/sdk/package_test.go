package sdk_test

import (
	"bytes"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/pack"
)

func packed(t *testing.T, blob []byte) string {
	t.Helper()
	return strings.Join(slices.Sorted(maps.Keys(testkit.Must(pack.Open(blob)).Files)), " ")
}

func TestAScriptsPackageHoldsWhatItsBotNeeds(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, name := range []string{"python", "javascript"} {
		language := findLanguage(t, name)
		dir := newProject(t, language, "gladiators")
		for _, file := range strings.Fields("book.json data/results.json data/ludus/empty lib/search.py lib/search.js") {
			writeFile(t, dir, file, "")
		}
		first := build(t, dir)
		if got, want := packed(t, first), "book.json "+language.Strategy+" data/ludus/empty data/results.json lib/search.js lib/search.py"; got != want {
			t.Errorf("the package holds %s", got)
		}

		for _, file := range strings.Fields(`.env .git/config data/.secret lib/__pycache__/search.cpython-311.pyc lib/test_search.py bot.py~
			tests/cases.json node_modules/a/a.js venv/pyvenv.cfg venv/lib/a.py old.zip match.html contest.toml out/contest.json out/bots/a.zip Thumbs.db`) {
			writeFile(t, dir, file, "litter")
		}
		writeFile(t, dir, language.Strategy, "\ufeff"+strings.ReplaceAll(readFile(t, dir, language.Strategy), "\n", "\r\n"))
		if again := build(t, dir); !bytes.Equal(again, first) {
			t.Errorf("litter or line ends changed the package, which holds %s", packed(t, again))
		}

		var told strings.Builder
		bot := testkit.Must(sdk.Build(t.Context(), dir, &told, "tests", "./old.zip"))
		if got := packed(t, []byte(readFile(t, bot))); bot != filepath.Join(dir, "fox.zip") || !strings.HasSuffix(got, "old.zip tests/cases.json") ||
			told.String() != "Packed "+strings.ReplaceAll(got, " ", ", ")+".\n" {
			t.Errorf("%s holds %s, and the build said %s", bot, got, &told)
		}
	}
}

func TestAFolderWithMainPyIsAPythonBot(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "main.py", "import search")
	writeFile(t, dir, "search.py", "")
	if got := packed(t, build(t, dir)); got != "main.py search.py" {
		t.Errorf("the package holds %s", got)
	}
}

func TestAModuleIsPackedWithItsData(t *testing.T) {
	t.Parallel()
	dir := newProject(t, findLanguage(t, "c"), "weakest-link")
	for _, file := range []string{"book.bin", "data/weights", "data/.swap", "bot.py"} {
		writeFile(t, dir, file, file)
	}
	bot, err := sdk.Build(t.Context(), dir, t.Output(), "book.bin", "data/")
	sdktest.Check(t, err)
	blob := []byte(readFile(t, bot))
	if got := packed(t, blob); bot != filepath.Join(dir, "fox.zip") || got != "book.bin bot.wasm data/weights" {
		t.Errorf("%s holds %s", bot, got)
	}
	requireMove(t, testkit.Must(pack.Open(blob)).Module)
}

func TestWhatCannotBePackedIsNamed(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(dir string) (with []string){
		`"../book" is not inside the bot's folder`: func(string) []string { return []string{"../book"} },
		`there is no "book" in the bot's folder`:   func(string) []string { return []string{"book"} },
		"has bot.py and bot.js, so its language is unclear": func(dir string) []string {
			writeFile(t, dir, "bot.js", "")
			return nil
		},
		`with "games.db" the package is over 30MiB`: func(dir string) []string {
			writeFile(t, dir, "games.db", "")
			testkit.Must(0, os.Truncate(filepath.Join(dir, "games.db"), pack.MaxUnpacked))
			return nil
		},
		"the package holds both bot.py and bot.wasm": func(dir string) []string {
			writeFile(t, dir, "bot.wasm", "")
			return []string{"bot.wasm"}
		},
	} {
		dir := newProject(t, findLanguage(t, "python"), "gladiators")
		before := build(t, dir)
		if _, err := sdk.Build(t.Context(), dir, io.Discard, spoil(dir)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if readFile(t, dir, "fox.zip") != string(before) {
			t.Errorf("%s: the last package is lost", want)
		}
	}
}

func TestLinksToFilesAreFollowed(t *testing.T) {
	t.Parallel()
	dir := newProject(t, findLanguage(t, "python"), "gladiators")
	writeFile(t, dir, "../common.py", "shared = 1\n")
	if err := os.Symlink(filepath.Join("..", "common.py"), filepath.Join(dir, "common.py")); err != nil {
		t.Skip("skipped: ", err)
	}
	if got := testkit.Must(pack.Open(build(t, dir))).Files["common.py"]; string(got) != "shared = 1\n" {
		t.Errorf("got %q", got)
	}
	testkit.Must(0, os.Symlink(".", filepath.Join(dir, "loop")))
	if _, err := sdk.Build(t.Context(), dir, io.Discard); err == nil || !strings.Contains(err.Error(), `"loop" is neither a file nor a link to one`) {
		t.Errorf("got %v", err)
	}
}
