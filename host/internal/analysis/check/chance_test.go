package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

func TestItTellsOfDiceThatNeverVary(t *testing.T) {
	inC := func(setUp, move string) string {
		return "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main(void) { char line[999]; " + setUp +
			"; while (fgets(line, sizeof line, stdin)) { " + move + `; printf("%d\n", 1 + rand() % 9); } }`
	}
	inJavaScript := func(setUp, draw string) string {
		return setUp + "; for (let line; (line = readline()); ) { const { players } = JSON.parse(line); print(players[Math.floor(" + draw + ") % players.length]); }"
	}
	inPython := func(setUp, draw string) string {
		return "import ludus, random, time\n" + setUp + "\n@ludus.bot\ndef vote(turn):\n    return turn.players[" + draw + " % len(turn.players)]"
	}
	scripts := play.Loader{Runtimes: scripttest.Store}
	defer scripts.Close()
	for _, c := range []struct {
		file, source string
		told         bool
	}{
		{"at-start.c", inC("srand(time(0))", ""), true},
		{"in-a-move.c", inC("", "srand(time(0))"), false},
		{"fixed.c", inC("time(0); srand(7)", ""), false},
		{"own.js", inJavaScript("let seed = Date.now() % 65537", "seed = (seed * 75 + 74) % 65537"), true},
		{"table.js", inJavaScript("const table = Array.from({ length: 9 }, Math.random)", "99 * table[players.length - 1]"), true},
		{"math.js", inJavaScript("Math.random()", "99 * Math.random()"), false},
		{"once.py", inPython("bias = random.getrandbits(32)", "bias"), true},
		{"followed.py", inPython("own = random.Random(time.time()); own.shuffle(list(range(99)))", "(own.getrandbits(9) + random.getrandbits(9))"), false},
	} {
		t.Run(c.file, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), c.file)
			testkit.Must(0, os.WriteFile(path, []byte(c.source), 0o666))
			switch filepath.Ext(path) {
			case ".c":
				testkit.Must(exec.CommandContext(t.Context(), testkit.Require(t, "clang"), "--target=wasm32-wasi", "-O2", "-o", path+".wasm", path).Output())
				path += ".wasm"
			case ".py":
				scripttest.Runtime(t, pack.Python)
			}
			report, got := try(t, &scripts, read(path), check.Options{Matches: 8}, entered("weakest-link"))
			if told := findings.Check(report); got.Faults.Crashes() > 0 || strings.Contains(told, "the same for every match") != c.told {
				t.Error(told)
			}
		})
	}
}
