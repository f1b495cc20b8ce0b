package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

// folderWithPythonBots makes a Weakest Link contest of scripts that each vote in their own way.
func folderWithPythonBots(b *testing.B, bots, matchesPerBot int) string {
	const source = `import ludus

@ludus.bot
def vote(turn):
    others = [p for p in turn.players if p != turn.smartness]
    return others[(turn.pot + %d) %% len(others)]
`
	scripttest.Runtime(b, pack.Python)
	dir := folderWithContest(b, "games.weakest-link = {bots = ['*.py'], matches_per_bot = %d}", matchesPerBot)
	for i := range bots {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".py")), fmt.Appendf(nil, source, i), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// BenchmarkPythonContest times thirty bots of 1,000 matches each, from an empty cache.
func BenchmarkPythonContest(b *testing.B) {
	program := builtProgram(b)
	var cost runCost
	for b.Loop() {
		cost.add(b, program, folderWithPythonBots(b, 30, 1000), "--jobs", "2")
	}
	b.ReportMetric(cost.peakMiB, "peak-MiB")
}

// BenchmarkPythonPlay times "ludus play" with a warm cache, for a script that is new each time.
func BenchmarkPythonPlay(b *testing.B) {
	const most = 100
	program, dir, cache := builtProgram(b), folderWithPythonBots(b, most, 1), b.TempDir()
	played := 0
	play := func() {
		cmd := exec.Command(program, "play", "--game", "weakest-link", fmt.Sprint(played%most, ".py"))
		cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "LUDUS_CACHE_DIR="+cache)
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		played++
	}
	play()
	for b.Loop() {
		play()
	}
}
