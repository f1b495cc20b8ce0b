package main

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/tune"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// tuningBlocks returns the tutorial's blocks of code: for each, the whole, its kind, the file that it is saved as, and its text.
func tuningBlocks(t testing.TB) [][]string {
	page := testkit.Page(t, "docs/improving.md#from-a-starter-to-a-winner")
	return regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$").FindAllStringSubmatch(page, -1)
}

// Each line that the page shows must begin a line of the last command's output. The rest of a line has fuel, which depends on the compiler.
func TestTuningTutorial(t *testing.T) {
	testkit.OnlyInCI(t)
	t.Parallel()
	a, said := newAuthor(t), ""
	for _, block := range tuningBlocks(t) {
		switch kind, file, text := block[1], block[2], block[3]; kind {
		case "sh":
			for line := range strings.Lines(text) {
				words := strings.Fields(line)
				said = string(a.run(words[0], words[1:]...))
			}
		case "text":
			for line := range strings.Lines(text) {
				if !strings.Contains("\n"+said, "\n"+strings.TrimSuffix(line, "\n")) {
					t.Errorf("no line begins %q in:\n%s", line, said)
				}
			}
		default:
			a.write(file, []byte(text))
		}
	}
	if !regexp.MustCompile(`(?m)^ *1 +fox `).MatchString(said) {
		t.Errorf("fox is not clearly first:\n%s", said)
	}
}

// BenchmarkTune gives the tutorial's bot a search of the default length, from an empty cache. It should take about a minute on two cores.
func BenchmarkTune(b *testing.B) {
	testkit.Require(b, "cargo")
	blocks := tuningBlocks(b)
	b.Chdir(b.TempDir())
	ludus := func(line string) []byte {
		var stdout, stderr bytes.Buffer
		if execute(b.Context(), builtin.Games(), strings.Fields(line), &stdout, &stderr) != exitDone {
			b.Fatal(&stderr)
		}
		return stdout.Bytes()
	}
	ludus("new --lang rust --game weakest-link fox")
	for _, block := range slices.DeleteFunc(blocks, func(block []string) bool { return block[2] == "" }) {
		if err := os.WriteFile(block[2], []byte(block[3]), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	ludus("build fox")
	for b.Loop() {
		b.Setenv("LUDUS_CACHE_DIR", b.TempDir())
		var result tune.Result
		printed := ludus("tune fox/fox.wasm --game weakest-link --contest contest.toml --param spare=0..8 --param haste=0..3 --param memory=0..6:int --json")
		if err := json.Unmarshal(printed, &result); err != nil || !result.Improved {
			b.Fatalf("%v\n%s", err, printed)
		}
		b.ReportMetric(result.Test.Difference, "gain")
		b.ReportMetric(float64(result.Matches), "matches")
	}
}
