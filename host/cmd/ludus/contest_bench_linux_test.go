package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit"
)

// These benchmarks time whole runs of the program as it ships, start-up included.

const linkContest = "games.weakest-link = {bots = ['house:*'], matches_per_bot = %d}"

// builtProgram is not the test binary, whose test libraries would count as memory.
func builtProgram(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "ludus")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

// runCost is the time of all of a benchmark's runs, and the most memory that any held.
type runCost struct {
	seconds, peakMiB float64
}

// add runs the contest in dir once. It reads the peak from /proc as the run
// goes, since the figure that wait gives starts from this process's own.
func (c *runCost) add(b *testing.B, program, dir string, args ...string) {
	cmd, stderr := runIn(b, dir, args...)
	cmd.Path = program
	started := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				b.Fatalf("%v\n%s", err, stderr)
			}
			c.seconds += time.Since(started).Seconds()
			return
		case <-time.After(10 * time.Millisecond):
			var sum float64 // with its player's
			for _, process := range withChildren(cmd.Process.Pid) {
				status, _ := os.ReadFile(process + "/status")
				_, peak, _ := strings.Cut(string(status), "VmHWM:")
				var kiB float64
				_, _ = fmt.Sscan(peak, &kiB) // one that has ended counts for nothing
				sum += kiB / 1024
			}
			c.peakMiB = max(c.peakMiB, sum)
		}
	}
}

// folderWithCopies makes a Weakest Link contest of different modules, each one of the given files with a custom section added.
func folderWithCopies(b *testing.B, pattern string, bots, matchesPerBot int) string {
	dir := folderWithContest(b, "games.weakest-link = {bots = ['*.wasm'], matches_per_bot = %d}", matchesPerBot)
	files, _ := filepath.Glob(testkit.Path(b, pattern))
	for i := range bots {
		wasm, err := os.ReadFile(files[i%len(files)])
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".wasm")), fmt.Appendf(wasm, "\x00\x05\x04%04d", i), 0o666)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

func BenchmarkContest(b *testing.B) {
	program := builtProgram(b)
	const balloonContest = "games.water-balloon = {matches_per_bot = 1002, " +
		"bots = ['house:chaser', 'house:poker', 'house:statue', 'house:spiker', 'house:lobber', 'house:runner']}"
	house := testkit.Path(b, "contest.toml")
	for _, c := range []struct {
		name, dir string
		args      []string
	}{
		{"weakest-link", folderWithContest(b, linkContest, 10_000), nil},
		{"water-balloon", folderWithContest(b, balloonContest), nil},
		{"house", b.TempDir(), []string{house}},
		{"house-with-out", b.TempDir(), []string{house, "--out", "out"}},
		{"200-bots-at-64MiB", folderWithCopies(b, "host/internal/play/testdata/hoarder.wasm", 200, 9), nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			var cost runCost
			for b.Loop() {
				cost.add(b, program, c.dir, c.args...)
			}
			b.ReportMetric(cost.peakMiB, "peak-MiB")
		})
	}
}

// BenchmarkScaling runs two contests by turns, and reports the second's time over the first's.
func BenchmarkScaling(b *testing.B) {
	program := builtProgram(b)
	link, longLink := folderWithContest(b, linkContest, 10_000), folderWithContest(b, linkContest, 100_000)
	const houseBots = "bots/weakest-link/*.wasm"
	for _, c := range []struct {
		name       string
		dirs, jobs [2]string
	}{
		{"one-core-over-two", [2]string{longLink, longLink}, [2]string{"2", "1"}},
		{"ten-times-the-matches", [2]string{link, longLink}, [2]string{"2", "2"}},
		{"ten-times-the-bots", [2]string{folderWithCopies(b, houseBots, 26, 10_000), folderWithCopies(b, houseBots, 260, 10_000)}, [2]string{"2", "2"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for _, dir := range c.dirs {
				new(runCost).add(b, program, dir) // admits the bots
			}
			var costs [2]runCost
			for b.Loop() {
				for i := range costs {
					costs[i].add(b, program, c.dirs[i], "--jobs", c.jobs[i])
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(costs[1].seconds/costs[0].seconds, "time-ratio")
			b.ReportMetric(costs[0].peakMiB, "first-peak-MiB")
			b.ReportMetric(costs[1].peakMiB, "second-peak-MiB")
		})
	}
}
