package main

import (
	"os"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/servertest"
)

// .ci/release-checks plays the same bot on arm64.
func TestANumPyBotPlaysAlikeWithAnyJobs(t *testing.T) {
	t.Parallel()
	scripttest.FullPython(t)
	s := servertest.New(t, "seed = 1\n[games.weakest-link]\nmatches_per_bot = 45\nbots = ['house:*', 'voter.py']")
	s.Runtimes = scripttest.Store.Dirs[0]
	s.WriteFile("voter.py", testkit.Must(os.ReadFile(testkit.Path(t, "host/internal/wasm/script/testdata/numpy-voter.py"))))
	alone := s.Ludus(0, "run", "--json", "--jobs", "1", "--out", "one")
	if several := s.Ludus(0, "run", "--json", "--jobs", "3", "--out", "three"); several != alone || !strings.Contains(alone, `"voter"`) {
		t.Errorf("with one job:\n%s\nand with three:\n%s", alone, several)
	}
	if strings.Count(alone, `"trap": 0`) != strings.Count(alone, `"trap"`) {
		t.Errorf("it has faults:\n%s", alone)
	}
	s.Runtimes = ""
	s.Ludus(0, "verify", "one")
}
