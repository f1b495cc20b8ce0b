//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/natstest"
	"ludus/host/internal/testkit/servertest"
)

// background is a ludus process that is killed, at the latest, when its test ends.
type background struct {
	t     testing.TB
	cmd   *exec.Cmd
	ended chan struct{}

	mu     sync.Mutex
	stderr bytes.Buffer
}

func startInBackground(t testing.TB, dir string, env []string, args ...string) *background {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	p := &background{t: t, cmd: exec.CommandContext(ctx, "ludus", args...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stderr = dir, p
	p.cmd.Env = append(os.Environ(), env...)
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.ended)
		_ = p.cmd.Wait() // exitCode tells
	}()
	t.Cleanup(func() {
		cancel()
		<-p.ended
		if t.Failed() {
			t.Logf("ludus %s:\n%s", strings.Join(args, " "), p.notes())
		}
	})
	return p
}

func (p *background) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.Write(data)
}

func (p *background) notes() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.String()
}

func (p *background) exitCode() int {
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

func (p *background) stop(signal os.Signal) int {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	return p.exitCode()
}

// await fails the test if the process ends first.
func (p *background) await(what string, happened func() bool) {
	p.t.Helper()
	for !happened() {
		select {
		case <-p.ended:
			if !happened() {
				p.t.Fatalf("the process ended before %s", what)
			}
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (p *background) awaitNote(part string) {
	p.t.Helper()
	p.await("the note "+part, func() bool { return strings.Contains(p.notes(), part) })
}

// farm is a contest folder with a NATS server of its own.
type farm struct {
	t   testing.TB
	hub *natstest.Server
	dir string
}

// thinkersContest enters a bot that spends all its fuel, so that blocks take a while.
func thinkersContest(t testing.TB, blocks, fuelPerMove int) string {
	return fmt.Sprintf("[games.weakest-link]\nbots = ['house:sniper', 'house:spy', %q]\nmatches_per_bot = %d\nlimits.fuel_per_move = %d\n",
		testkit.Path(t, "host/internal/play/cluster/testdata/thinker.wasm"), 9*blocks, fuelPerMove)
}

func newFarm(t testing.TB, contest string) farm {
	return farm{t, natstest.Start(t), folderWithContest(t, "%s", contest)}
}

// worker starts in an empty folder, with a cache of its own.
func (f farm) worker(env ...string) *background {
	p := startInBackground(f.t, f.t.TempDir(), env, "worker", "--nats", f.hub.URL, "--jobs", "1")
	p.awaitNote("is ready")
	return p
}

func (f farm) coordinator(args ...string) *background {
	return startInBackground(f.t, f.dir, nil, append([]string{"run", "--out", "out", "--nats", f.hub.URL, "--nats-lease", "2s"}, args...)...)
}

func (f farm) savedBlocks() int {
	data, _ := os.ReadFile(filepath.Join(f.dir, "out", "checkpoint"))
	return max(0, bytes.Count(data, []byte("\n"))-1)
}

// awaitMidRun returns when some blocks are done and a worker holds more.
func (f farm) awaitMidRun(coordinator *background) {
	coordinator.await("the middle of the run", func() bool { return f.savedBlocks() >= 2 && f.hub.Leased("batches") > 0 })
}

func (f farm) mustFinishWith(coordinator *background, want []byte) {
	f.t.Helper()
	if code := coordinator.exitCode(); code != exitDone {
		f.t.Fatalf("the run ended with exit code %d", code)
	}
	if got, err := os.ReadFile(filepath.Join(f.dir, "out", "results.json")); err != nil || !bytes.Equal(got, want) {
		f.t.Errorf("results.json differs from a local run's (%v)", err)
	}
	if left := f.hub.Streams(); len(left) > 0 {
		f.t.Errorf("streams were left behind: %v", left)
	}
}

func localResults(t testing.TB, contest string) []byte {
	cmd, stderr := runIn(t, folderWithContest(t, "%s", contest), "--out", "out")
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v\n%s", err, stderr)
	}
	want, err := os.ReadFile(filepath.Join(cmd.Dir, "out", "results.json"))
	if err != nil {
		t.Fatal(err)
	}
	return want
}

func TestWorkersGiveLocalResults(t *testing.T) {
	t.Parallel()
	contest := thinkersContest(t, 24, 5_000_000) + "[games.gladiators]\nbots = ['house:a-star', 'house:shortest']\nmatches_per_bot = 4\n"
	want := localResults(t, contest)
	scenario := func(name string, play func(*testing.T, farm) (coordinator *background)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFarm(t, contest)
			f.mustFinishWith(play(t, f), want)
		})
	}

	for count := 1; count <= 3; count++ {
		scenario(fmt.Sprint(count, " workers"), func(t *testing.T, f farm) *background {
			var workers []*background
			for range count {
				workers = append(workers, f.worker())
			}
			run := f.coordinator()
			run.exitCode()
			for i, worker := range workers {
				if code := worker.stop(os.Interrupt); code != exitDone || !strings.Contains(worker.notes(), "blocks played") {
					t.Errorf("worker %d played nothing, or left with exit code %d", i, code)
				}
			}
			return run
		})
	}

	scenario("worker killed in mid-batch", func(_ *testing.T, f farm) *background {
		run := f.coordinator()
		run.awaitNote("waiting for a worker")
		for held := 0; held == 0; held = f.hub.Leased("batches") { // a kill may fall between two batches
			victim := f.worker()
			f.awaitMidRun(run)
			victim.stop(os.Kill)
		}
		run.awaitNote("has gone silent")
		f.worker()
		return run
	})

	for name, loseDisk := range map[string]bool{"server restarted": false, "server restarted without its disk": true} {
		scenario(name, func(t *testing.T, f farm) *background {
			worker, run := f.worker(), f.coordinator()
			f.awaitMidRun(run)
			f.hub.Stop()
			run.awaitNote("Lost the connection")
			worker.awaitNote("Lost the connection")
			if loseDisk {
				f.hub.LoseDisk()
			}
			f.hub.Resume()
			run.exitCode()
			if requeued := strings.Contains(run.notes(), "queueing the unplayed blocks again"); requeued != loseDisk {
				t.Errorf("the work was queued again: %t", requeued)
			}
			return run
		})
	}

	scenario("coordinator killed and resumed", func(t *testing.T, f farm) *background {
		f.worker()
		killed := f.coordinator()
		f.awaitMidRun(killed)
		killed.stop(os.Kill)
		if f.savedBlocks() == 0 || len(f.hub.Streams()) == 0 {
			t.Fatal("the run was not killed in its middle")
		}
		return f.coordinator("--resume")
	})
}

func TestInterruptedCoordinatorRemovesItsStreams(t *testing.T) {
	t.Parallel()
	f := newFarm(t, thinkersContest(t, 1, 100_000))
	run := f.coordinator()
	run.awaitNote("waiting for a worker")
	if code := run.stop(os.Interrupt); code != exitFailed || !strings.Contains(run.notes(), "--resume") || len(f.hub.Streams()) > 0 {
		t.Errorf("exit code %d, and the streams %v", code, f.hub.Streams())
	}
}

func TestServeHandsItsMatchesToWorkers(t *testing.T) {
	t.Parallel()
	f := farm{t: t, hub: natstest.Start(t)}
	s := servertest.New(t, servertest.Contest(90)).Start("--nats", f.hub.URL, "--log-format", "json")
	waits := func() int { return strings.Count(s.Log(), "waiting for a worker") }
	entry := s.Submit(s.AddEntrant("alice"), servertest.Chatty(t))
	s.Until("the standings to wait", func() bool { return waits() > 0 })
	worker := f.worker()
	s.AwaitRanked(entry)
	worker.stop(os.Interrupt)

	local := servertest.New(t, servertest.Contest(90))
	s.Ludus(0, "backup", local.Path("data"), "--data", "data")
	local.Ludus(0, "close", "--data", "data")
	local.Start().AwaitFinal()

	before := waits()
	s.Ludus(0, "close", "--data", "data")
	s.Until("the final to wait", func() bool { return waits() > before })
	f.worker()
	s.AwaitFinal()
	if s.Expect(http.StatusOK, "GET", "/final.zip", "").Body != local.Expect(http.StatusOK, "GET", "/final.zip", "").Body {
		t.Error("the final differs from one played without workers")
	}
	if left := f.hub.Streams(); len(left) > 0 {
		t.Errorf("streams were left behind: %v", left)
	}
	s.Stop()
	for line := range strings.Lines(s.Log()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("the log has a line that is not JSON: %s", line)
		}
	}
}

// TestWorkersPage runs the page's two commands against a server of its own.
func TestWorkersPage(t *testing.T) {
	t.Parallel()
	page := testkit.Page(t, "docs/contests.md#workers")
	f := newFarm(t, thinkersContest(t, 2, 100_000))
	var started []*background
	for _, example := range regexp.MustCompile(`(?m)^ludus (.*)nats://HOST:PORT(.*)$`).FindAllStringSubmatch(page, -1) {
		started = append(started, startInBackground(t, f.dir, nil, strings.Fields(example[1]+f.hub.URL+example[2])...))
	}
	if len(started) != 2 || started[1].exitCode() != exitDone {
		t.Fatalf("of %d examples, the second should play the contest", len(started))
	}
	started[0].awaitNote("blocks played")
}

// BenchmarkWorkers plays fuel-heavy bots by turns on two local cores and on two one-core
// workers, and reports the second time over the first. The workers are new each time.
func BenchmarkWorkers(b *testing.B) {
	contest := thinkersContest(b, 300, 10_000_000)
	var local, remote time.Duration
	for b.Loop() {
		f := newFarm(b, contest)
		started := time.Now()
		if startInBackground(b, f.dir, nil, "run", "--out", "local", "--jobs", "2").exitCode() != exitDone {
			b.Fatal("the local run failed")
		}
		local += time.Since(started)
		want, _ := os.ReadFile(filepath.Join(f.dir, "local", "results.json")) // or the results differ

		f.worker("GOMAXPROCS=1")
		f.worker("GOMAXPROCS=1")
		started = time.Now()
		f.mustFinishWith(startInBackground(b, f.dir, nil, "run", "--out", "out", "--nats", f.hub.URL), want)
		remote += time.Since(started)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(local.Seconds()/float64(b.N), "local-s")
	b.ReportMetric(remote.Seconds()/float64(b.N), "workers-s")
	b.ReportMetric(remote.Seconds()/local.Seconds(), "time-ratio")
}
