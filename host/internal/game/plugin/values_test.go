package plugin_test

import (
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/botfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

func TestAnEventPastALimitBecomesANote(t *testing.T) {
	for body, want := range map[string]string{
		`match.record("a", "\x01".repeat(700000));`: "an event of 4,200,022 bytes, and the limit is 4MiB",
		`match.record("a", "é".repeat(3000000));`:   "an event of 6,000,022 bytes",
		`const line = ` + "`" + `[{"record":{"type":"a","data":"${"x".repeat(1e6)}"}}]` + "`" + `; for (let i = 0; i < 70; i++) write(line), readline();`: "more than 64MiB of events",
		`for (let i = 0; i < 1001; i++) write("[" + Array(1000).fill('{"record":{"type":"a"}}') + "]"), readline();`:                                      "more than 1,000,000 events",
	} {
		g := load(t, "game.js", scriptReferee(body+`return [match.ask(0, "pick", { seen: [] }).number, 0];`))
		played, notes := record(t, g), ""
		for _, event := range played.Events {
			if event.Type == plugin.Dropped {
				notes += event.Data.Tell(nil)[0] + "\n"
			}
		}
		if played.Failure != nil || played.Seats[0].Score != 1 || !strings.Contains(notes, want) || strings.Count(notes, "\n") != 1 {
			t.Errorf("%s gives %v, %+v and the notes %q", body, played.Failure, played.Seats, notes)
		}
		if g.Format = results.FirstFormat; record(t, g).Failure == nil {
			t.Errorf("%s does not fail in format 1", body)
		}
	}
}

// Each referee sends a NaN, both infinities and the text "NaN" to a bot in each language, which sends them back.
func TestNaNAndInfinitiesReachScriptsAsFloats(t *testing.T) {
	scripttest.Runtime(t, pack.Python)
	const inPython = `lambda m: math.isnan(m.x[0]) and m.x[1:] == [math.inf, -math.inf] and m.word == "NaN"`
	const inJavaScript = `(m) => Number.isNaN(m.x[0]) && m.x[1] === Infinity && m.x[2] === -Infinity && m.word === "NaN"`
	bots := []contest.Bot{
		contest.NewBot("py", botfile.Canonical("bot.py", []byte("import ludus, math\nright = "+inPython+"\nludus.bot(lambda m: m if right(m) else 1 / 0)\n"))),
		script("js", `import { bot } from "ludus"; bot((m) => (`+inJavaScript+`)(m) ? m : m.no.such);`),
	}
	for file, referee := range map[string]string{
		"game.py": "import ludus, math\nright = " + inPython +
			"\nludus.game(lambda match: [right(match.ask(s, 'pick', x=[math.nan, math.inf, -math.inf], word='NaN')) for s in (0, 1)])\n",
		"game.js": scriptReferee(`return [0, 1].map((s) => +(` + inJavaScript + `)(match.ask(s, "pick", { x: [NaN, Infinity, -Infinity], word: "NaN" })));`),
	} {
		files := gameFiles(file, referee)
		files["game.toml"] = strings.NewReplacer(`"seen: u8[..8]"`, `"x: f32[3]", "word: text(9)"`, `"number: u8", "sure?: bool"`, `"x: f64[3]", "word: text(9)"`).Replace(files["game.toml"])
		played := record(t, contest.NewDivision(testkit.Must(plugin.Read(folderOf(t, files)))).With(bots...))
		if played.Seats[0].Score+played.Seats[1].Score != 2 {
			t.Errorf("under %s: %v", file, played.TellFirstFaults())
		}
	}
}
