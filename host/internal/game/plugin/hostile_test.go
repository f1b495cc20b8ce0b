package plugin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/game/plugin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

func TestHostileScriptReferees(t *testing.T) {
	const pick = `match.ask(0, "pick", { seen: [] })`
	for name, c := range map[string]struct{ body, want string }{
		"endless loop":       {`for (;;);`, "used up the 40,000,000,000 fuel that it has between two asks"},
		"endless asks":       {`for (;;) match.askAll("pick", [{ seen: [] }, { seen: [] }]);`, "asked more than 200,000 times in one match"},
		"endless events":     {`const text = "x".repeat(16000); for (;;) write('[{"record":{"type":"a","text":"' + text + '"}}]'), readline();`, "used up the 40,000,000,000 fuel"},
		"no such seat":       {`match.ask(2, "pick", { seen: [] });`, "there is no seat 2: the match has seats 0 to 1, at game.js:3"},
		"raw seat":           {`write('[{"ask":"pick","seat":-1,"message":{"seen":[]}}]'); readline();`, "named seat -1, and the match has seats 0 to 1"},
		"no such message":    {`match.ask(0, "pikc", {});`, `asked "pikc", which is not a message of the manifest; did you mean "pick"?`},
		"oversized message":  {`match.ask(0, "pick", { seen: Array(9).fill(1) });`, "does not fit the manifest: the message's seen"},
		"endless line":       {`write("x".repeat(65 << 20)); readline();`, "wrote more than 65536 KiB"},
		"NaN score":          {`return [NaN, 0];`, "gave seat 0 the score NaN, which is not a finite number"},
		"score too high":     {`return [0, 11];`, "gave seat 1 the score 11, and the manifest's scores are from 0 to 10"},
		"too few scores":     {`return [1];`, "returned 1 score for 2 seats"},
		"no scores":          {pick, "a referee returns a list with a score for each seat"},
		"the bots' dice":     {`match.dice("seat", 6);`, `drew from the stream "seat", which is Ludus's own`},
		"many streams":       {`for (let i = 0; ; i++) match.dice("s" + i, 6);`, "used more than 64 streams of dice"},
		"not a request":      {`write("hello"); readline();`, `wrote "hello", which is not a list of requests`},
		"runaway recursion":  {`(function f() { f(); })();`, "recursion"},
		"a house bot's file": {`ludusHost.readText("bots/a.js");`, "bots/a.js"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if strings.HasPrefix(name, "endless") {
				testkit.OnlyInCI(t)
			}
			played := record(t, load(t, "game.js", scriptReferee(c.body)))
			if played.Failure == nil || !strings.Contains(played.Failure.Reason, c.want) {
				t.Fatalf("got %v, want %q", played.Failure, c.want)
			}
			if last := played.Events[len(played.Events)-1]; last.Type != "failure" || faultsIn(played) > 0 {
				t.Errorf("the replay ends with %s, and has %d faults", last.Type, faultsIn(played))
			}
		})
	}
}

// Each module's first line says what comes of it.
func TestHostileCompiledReferees(t *testing.T) {
	sources := testkit.Must(filepath.Glob("testdata/hostile/*.wat"))
	if len(sources) == 0 {
		t.Fatal("there are no modules")
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			first, _, _ := strings.Cut(string(testkit.Must(os.ReadFile(source))), "\n")
			g := load(t, "game.wasm", string(testkit.Must(os.ReadFile(strings.TrimSuffix(source, "wat")+"wasm"))))
			played, err := loader.Record(t.Context(), g, "1", 0, g.Bots)
			if err == nil && played.Failure != nil {
				err = played.Failure
			}
			if want := strings.TrimPrefix(first, ";; "); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestAPythonRefereesMistakeHasItsLine(t *testing.T) {
	scripttest.Runtime(t, pack.Python)
	const source = `import ludus

@ludus.game
def play(match):
    replies = match.ask_all("pick", {0: {"seen": []}, 1: {"seen": [1]}})
    match.record("picks", "{1} picks", picks=[replies[0].number, replies[1].number], nothing=float("nan"))
    print(match.dice("deck", 1), match.rules.mood)
    match.ask(0, "pick", seen=[300])
`
	played := record(t, load(t, "game.py", source))
	if want := "the message's seen[0]"; played.Failure == nil || !strings.Contains(played.Failure.Reason, want) || !strings.Contains(played.Failure.Stack[0], "game.py:8") {
		t.Fatalf("got %v, want %q at game.py:8", played.Failure, want)
	}
	wantTold(t, played, "b picks", "log of the referee: 0 calm")
}

func TestFoldersThatAreNoGame(t *testing.T) {
	for want, change := range map[string]func(files map[string]string){
		"has no game.toml":                                       func(f map[string]string) { delete(f, "game.toml") },
		"has no referee":                                         func(f map[string]string) { delete(f, "game.js") },
		"has both game.js and game.py":                           func(f map[string]string) { f["game.py"] = "" },
		"needs two house bots or more":                           func(f map[string]string) { delete(f, "bots/b.js") },
		`two house bots are named "a"`:                           func(f map[string]string) { f["bots/a.py"] = "" },
		"c.zip holds no bot.py":                                  func(f map[string]string) { f["bots/c.zip"] = string(pack.Zip(map[string][]byte{"x": nil})) },
		`lineup names "c"`:                                       func(f map[string]string) { f["game.toml"] = "lineup = ['c']\n" + f["game.toml"] },
		"viewer.js is larger than the limit":                     func(f map[string]string) { f["viewer.js"] = strings.Repeat(" ", 1<<20) },
		"game.toml: line 14: structs.loop: loop contains itself": func(f map[string]string) { f["game.toml"] += "[structs]\nloop = ['next: loop']\n" },
		"game.toml: line 11: messages.pick.ask: seen takes 28800000000 bytes": func(f map[string]string) {
			f["game.toml"] = strings.Replace(f["game.toml"], "u8[..8]", "u64[60000][60000]", 1)
		},
		"holds more than a game may: 1000 files": func(f map[string]string) {
			for i := range pack.MaxFiles {
				f[fmt.Sprint("files/", i)] = ""
			}
		},
	} {
		files := gameFiles("game.js", scriptReferee("return [0, 0];"))
		change(files)
		if _, err := plugin.Read(folderOf(t, files)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
