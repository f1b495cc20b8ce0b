//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"ludus/host/internal/testkit"
)

// runIn prepares "ludus run" in a folder. The program is killed if it outlives a generous bound.
func runIn(t testing.TB, dir string, args ...string) (cmd *exec.Cmd, stderr *strings.Builder) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd, stderr = exec.CommandContext(ctx, "ludus", append([]string{"run"}, args...)...), new(strings.Builder)
	cmd.Dir, cmd.Stderr = dir, stderr
	cmd.Env = append(os.Environ(), "LUDUS_CACHE_DIR="+filepath.Join(dir, ".cache"))
	return cmd, stderr
}

func folderWithContest(t testing.TB, format string, args ...any) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "contest.toml"), fmt.Appendf(nil, format, args...), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

// stopWhenSaved starts a run, and signals it once its checkpoint has some lines.
// It returns how long the run then took to end.
func stopWhenSaved(t testing.TB, cmd *exec.Cmd, lines int, signal os.Signal) time.Duration {
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for saved := 0; saved < lines; {
		select {
		case err := <-ended:
			t.Fatalf("the run ended before it was stopped: %v\n%s", err, cmd.Stderr)
		case <-time.After(5 * time.Millisecond):
			data, _ := os.ReadFile(filepath.Join(cmd.Dir, "out", "checkpoint"))
			saved = bytes.Count(data, []byte("\n"))
		}
	}
	if lines == 1 {
		awaitWork(cmd.Process.Pid) // which can only be the first match
	}
	signalled := time.Now()
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; err == nil {
		t.Fatal("the run ignored the signal")
	}
	return time.Since(signalled)
}

// withChildren returns the folders under /proc of a process and of those that it has started.
func withChildren(pid int) []string {
	family := []string{fmt.Sprint("/proc/", pid)}
	for _, list := range testkit.Must(filepath.Glob(family[0] + "/task/*/children")) {
		children, _ := os.ReadFile(list) // its thread may have ended
		for child := range strings.FieldsSeq(string(children)) {
			family = append(family, "/proc/"+child)
		}
	}
	return family
}

// awaitWork returns when a process and its player have computed for another tenth of a second, where the system tells.
func awaitWork(pid int) {
	const userTimeField, ticks = 13, 10
	for first, began := -1, time.Now(); runtime.GOOS == "linux" && time.Since(began) < 10*time.Second; time.Sleep(5 * time.Millisecond) {
		used := 0
		for _, process := range withChildren(pid) {
			if stat, err := os.ReadFile(process + "/stat"); err == nil {
				used += testkit.Must(strconv.Atoi(strings.Fields(string(stat))[userTimeField]))
			}
		}
		if first < 0 {
			first = used
		} else if used >= first+ticks {
			return
		}
	}
}

func TestResumeAfterInterruptAndKill(t *testing.T) {
	t.Parallel()
	dir := folderWithContest(t, "games.weakest-link = {bots = ['house:*'], matches_per_bot = 18_000}")
	unbroken, _ := runIn(t, dir, "--json")
	want, err := unbroken.Output()
	if err != nil {
		t.Fatal(err)
	}

	interrupted, stderr := runIn(t, dir, "--out", "out", "--jobs", "1")
	stopWhenSaved(t, interrupted, 20, os.Interrupt)
	if code := interrupted.ProcessState.ExitCode(); code != exitFailed || !strings.Contains(stderr.String(), "--resume") {
		t.Errorf("after Ctrl-C: exit code %d, and %q", code, stderr)
	}
	killed, _ := runIn(t, dir, "--out", "out", "--jobs", "2", "--resume")
	stopWhenSaved(t, killed, 400, os.Kill)
	results := filepath.Join(dir, "out", "results.json")
	if _, err := os.Stat(results); err == nil {
		t.Fatal("a stopped run left results")
	}

	resumed, stderr := runIn(t, dir, "--out", "out", "--resume")
	if err := resumed.Run(); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	if got, err := os.ReadFile(results); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the results differ from an unbroken run's (%v)", err)
	}
}

// interruptSpinningBot stops a move whose fuel would last for days.
func interruptSpinningBot(t testing.TB, engine string) time.Duration {
	dir := folderWithContest(t, "limits = {fuel_per_move = 9e15, fuel_per_match = 9e15}\ngames.weakest-link.bots = ['house:sniper', %q]",
		testkit.Path(t, "host/internal/wasm/sandbox/testdata/hostile/endless-loop.wasm"))
	cmd, stderr := runIn(t, dir, "--out", "out", "--engine", engine)
	took := stopWhenSaved(t, cmd, 1, os.Interrupt)
	if code := cmd.ProcessState.ExitCode(); code != exitFailed || !strings.HasSuffix(stderr.String(), "ludus: interrupted\n") {
		t.Errorf("%s: exit code %d, and %q", engine, code, stderr)
	}
	return took
}

func TestInterruptStopsASpinningBot(t *testing.T) {
	t.Parallel()
	interruptSpinningBot(t, "compiler")
	interruptSpinningBot(t, "interpreter")
}

func BenchmarkInterrupt(b *testing.B) {
	for _, engine := range []string{"compiler", "interpreter"} {
		b.Run(engine, func(b *testing.B) {
			var slowest time.Duration
			for b.Loop() {
				slowest = max(slowest, interruptSpinningBot(b, engine))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
		})
	}
}
