package gamecheck_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/analysis/audit"
	"ludus/host/internal/analysis/gamecheck"
	"ludus/host/internal/contest"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

const deckManifest = `name = "deck"
title = "Deck"
version = 1
seats = 2
scores = [0, 9]
matches_per_bot = 2000
[messages.guess]
ask = []
reply = ["card: u8"]
`

func TestADealVariesOrFails(t *testing.T) {
	inPython := func(setUp, deal string) string {
		return "import ludus, random, time\n" + setUp + "\n@ludus.game\ndef play(match):\n    return [" + deal + ", 0]"
	}
	inJavaScript := func(setUp, deal string) string {
		return `import { game } from "ludus";` + setUp + "; game(() => [Math.floor(" + deal + ") % 10, 0]);"
	}
	scripts := play.Loader{Runtimes: scripttest.Store}
	defer scripts.Close()
	for _, c := range []struct {
		name, file, source string
		varies             bool
	}{
		{"seeded in the match", "game.py", inPython("", "random.seed(time.time()) or random.randrange(10)"), true},
		{"by whole seconds", "game.py", inPython("began = time.time()", "random.Random(int(time.time())).randrange(10)"), true},
		{"seeded at import", "game.py", inPython("deck = random.Random(time.time())", "deck.randrange(10)"), true},
		{"shuffled at import", "game.py", inPython("deck = random.sample(range(10), 10)", "deck[0] / 2 + deck[1] / 4"), false},
		{"the date in the match", "game.js", inJavaScript("", "Date.now() / 1000"), true},
		{"the date at import", "game.js", inJavaScript("const seed = Date.now() / 1000", "seed"), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.file == "game.py" {
				scripttest.Runtime(t, pack.Python)
			}
			dir := t.TempDir()
			testkit.Must(0, os.Mkdir(filepath.Join(dir, "bots"), 0o777))
			for name, content := range map[string]string{
				"game.toml": deckManifest, c.file: c.source, "bots/a.js": "while (readline()) print(1)", "bots/b.js": "while (readline()) print(2)",
			} {
				testkit.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
			}
			g := contest.NewDivision(testkit.Must(plugin.Read(dir)))
			report := testkit.Must(gamecheck.Run(t.Context(), &scripts, g))
			if told := findings.GameCheck(report); report.Passed != c.varies || !c.varies && !strings.Contains(told, "every match gets the same draws") {
				t.Error(told)
			}
			if !c.varies {
				return
			}
			// The check's own 200 matches are too few to tell a fair deal.
			g = g.With(contest.HouseBots(g)...)
			loaded := testkit.Must(scripts.Load(t.Context(), g, contest.DefaultSeed))
			defer loaded.Close()
			seats, matches, err := audit.ValueSeats(t.Context(), loaded, audit.Options{})
			// Ten cards that are equally likely have a mean of 4.5, and one that never changes has a whole number.
			if err != nil || matches < 1000 || seats[0].Mean <= 4.2 || seats[0].Mean >= 4.8 {
				t.Errorf("over %d matches, the seats are worth %+v: %v", matches, seats, err)
			}
		})
	}
}
