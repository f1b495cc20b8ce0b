package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"ludus/host/internal/testkit"
)

// These benchmarks play fields of real bots with the program as it ships. They
// count CPU time, the admission child's included, and report ratios within one run.

// releaseVariable names the program of the release to compare with.
const releaseVariable = "LUDUS_BENCH_RELEASE"

// contender runs one program, with a cache of its own.
type contender struct {
	b              *testing.B
	program, cache string
}

func newPlayer(b *testing.B, program string) *contender { return &contender{b, program, b.TempDir()} }

func releasePlayer(b *testing.B) *contender {
	program := os.Getenv(releaseVariable)
	if program == "" {
		b.Skip(releaseVariable + " is not set; scripts/bench sets it")
	}
	return newPlayer(b, program)
}

// run returns the CPU time in seconds. The peak holds only if it is above this process's own.
func (p *contender) run(dir string, args ...string) (seconds, peakMiB float64) {
	cmd := exec.CommandContext(p.b.Context(), p.program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "LUDUS_CACHE_DIR="+p.cache)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.b.Fatalf("%v\n%s", err, output)
	}
	state := cmd.ProcessState
	return (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// starter builds the Weakest Link starter of a language.
func (p *contender) starter(language, compiler string) string {
	testkit.Require(p.b, compiler)
	dir := p.b.TempDir()
	p.run(dir, "new", "--lang", language, "--game", "weakest-link", "bot")
	p.run(dir, "build", "bot")
	return filepath.Join(dir, "bot", "bot.wasm")
}

// linkField is a folder for Weakest Link among copies of a module, which a custom section makes distinct.
type linkField struct {
	dir, settings string
	bots          int
	houseBots     []string
	scripts       bool
}

const linkSeats = 9

func newLinkField(b *testing.B, module string, bots int, settings string) linkField {
	f := linkField{dir: b.TempDir(), settings: settings, bots: bots}
	binary, err := os.ReadFile(module)
	for i := 0; i < bots && err == nil; i++ {
		err = os.WriteFile(filepath.Join(f.dir, fmt.Sprint("bot", i, ".wasm")), fmt.Appendf(slices.Clip(binary), "\x00\x05\x04%04d", i), 0o666)
	}
	if err != nil {
		b.Fatal(err)
	}
	return f
}

func (p *contender) play(f linkField, blocks int, args ...string) (seconds, peakMiB float64) {
	var bots []string
	if f.scripts {
		bots = append(bots, "'*.py'")
	} else if f.bots > 0 {
		bots = append(bots, "'*.wasm'")
	}
	for _, name := range f.houseBots {
		bots = append(bots, "'house:"+name+"'")
	}
	contest := fmt.Sprintf("%s\ngames.weakest-link = {bots = [%s], matches_per_bot = %d}", f.settings, strings.Join(bots, ", "), blocks*linkSeats)
	if err := os.WriteFile(filepath.Join(f.dir, "contest.toml"), []byte(contest), 0o666); err != nil {
		p.b.Fatal(err)
	}
	return p.run(f.dir, append([]string{"run"}, args...)...)
}

// leastOf runs rivals by turns, and returns the least time of each: the one that others on the machine disturbed least.
func leastOf(b *testing.B, rivals ...func() (seconds, peakMiB float64)) (seconds, peakMiB []float64) {
	seconds, peakMiB = make([]float64, len(rivals)), make([]float64, len(rivals))
	for b.Loop() {
		for i, rival := range rivals {
			time, peak := rival()
			if seconds[i] == 0 || time < seconds[i] {
				seconds[i] = time
			}
			peakMiB[i] = max(peakMiB[i], peak)
		}
	}
	b.ReportMetric(0, "ns/op")
	return seconds, peakMiB
}

func (p *contender) playing(f linkField, blocks int) func() (seconds, peakMiB float64) {
	return func() (float64, float64) { return p.play(f, blocks, "--jobs", "1") }
}

func BenchmarkFieldOfGoStarters(b *testing.B) {
	p := newPlayer(b, builtProgram(b))
	module := p.starter("go", "go")
	few, many := newLinkField(b, module, 30, ""), newLinkField(b, module, 100, "")
	admission, _ := p.play(many, 1)

	b.Run("100-over-30", func(b *testing.B) {
		const matches = 15_000 // beyond the first block, which pays for loading
		seconds, peak := leastOf(b, p.playing(few, 1), p.playing(few, 1+matches/few.bots), p.playing(many, 1), p.playing(many, 1+matches/many.bots))
		b.ReportMetric((seconds[1]-seconds[0])/matches*1e6, "µs/match-of-30")
		b.ReportMetric((seconds[3]-seconds[2])/matches*1e6, "µs/match-of-100")
		b.ReportMetric((seconds[3]-seconds[2])/(seconds[1]-seconds[0]), "time-ratio")
		b.ReportMetric((peak[3]-peak[1])/float64(many.bots-few.bots), "MiB/bot")
	})
	b.Run("warm-load", func(b *testing.B) {
		release, fewer := releasePlayer(b), newLinkField(b, module, 10, "")
		release.play(fewer, 1)
		seconds, _ := leastOf(b, p.playing(fewer, 1), p.playing(few, 1), release.playing(fewer, 1), release.playing(few, 1))
		now, then := (seconds[1]-seconds[0])/20, (seconds[3]-seconds[2])/20
		b.ReportMetric(admission/float64(many.bots)*1e3, "first-ms/bot")
		b.ReportMetric(now*1e3, "ms/bot")
		b.ReportMetric(then*1e3, "release-ms/bot")
		b.ReportMetric(then/now, "x-faster")
	})
}

const pythonBot = `import ludus
greed = ludus.param("greed", %v)
@ludus.bot
def vote(turn):
    others = [p for p in turn.players if p != turn.smartness]
    return others[round(greed * (len(others) - 1))]
`

func newPythonField(b *testing.B, bots int) linkField {
	f := linkField{dir: b.TempDir(), bots: bots, scripts: true}
	for i := range bots {
		if err := os.WriteFile(filepath.Join(f.dir, fmt.Sprint("bot", i, ".py")), fmt.Appendf(nil, pythonBot, (float64(i)+0.5)/float64(bots)), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	return f
}

func BenchmarkFieldOfPythonBots(b *testing.B) {
	p := newPlayer(b, builtProgram(b))
	few, many := newPythonField(b, 30), newPythonField(b, 300)
	first, _ := p.play(few, 1)

	b.Run("300-over-30", func(b *testing.B) {
		const matches = 1500 // beyond the first block, which pays for loading
		seconds, peak := leastOf(b, p.playing(few, 1), p.playing(few, 1+matches/few.bots), p.playing(many, 1), p.playing(many, 1+matches/many.bots))
		perMatch, added := (seconds[3]-seconds[2])/matches, float64(many.bots-few.bots)
		b.ReportMetric((seconds[1]-seconds[0])/matches*1e6, "µs/match-of-30")
		b.ReportMetric(perMatch*1e6, "µs/match-of-300")
		b.ReportMetric((seconds[3]-seconds[2])/(seconds[1]-seconds[0]), "time-ratio")
		b.ReportMetric(((seconds[2]-seconds[0])/added-perMatch)*1e3, "ms/load")
		b.ReportMetric(first-seconds[0], "CPU-s/first-command")
		_, onAllCores := p.play(many, 4)
		b.ReportMetric(max(peak[3], onAllCores), "peak-MiB")
	})
	b.Run("tune", func(b *testing.B) {
		seed := 0 // a search that is repeated is remembered
		seconds, _ := leastOf(b, func() (float64, float64) {
			seed++
			return p.run(few.dir, "tune", "bot15.py", "--game", "weakest-link", "--param", "greed=0..1", "--seed", fmt.Sprint(seed))
		})
		b.ReportMetric(seconds[0], "CPU-s")
	})
}

func BenchmarkFieldOfRustStarters(b *testing.B) {
	const jobs = 72
	p := newPlayer(b, builtProgram(b))
	field := newLinkField(b, p.starter("rust", "cargo"), 300, "")
	p.play(field, 1)
	seconds, peak := leastOf(b, func() (float64, float64) { return p.play(field, 2*jobs, "--jobs", fmt.Sprint(jobs)) })
	b.ReportMetric(seconds[0], "CPU-s")
	b.ReportMetric(peak[0], "peak-MiB")
}

// heavyBot has a table of 20 MiB, and spends all of fuel_at_start missing the processor's caches.
const heavyBot = "host/internal/wasm/sandbox/testdata/heavy.wasm"

func BenchmarkFieldOfLargeBots(b *testing.B) {
	program := builtProgram(b)
	field := newLinkField(b, testkit.Path(b, heavyBot), 40, "limits.fuel_at_start = 40_000_000")
	warm := newPlayer(b, program)
	warm.play(field, 1)
	cold := func(blocks int) func() (float64, float64) {
		return func() (float64, float64) {
			p := newPlayer(b, program)
			defer os.RemoveAll(p.cache)
			return p.playing(field, blocks)()
		}
	}
	seconds, _ := leastOf(b, cold(2), cold(20), warm.playing(field, 2), warm.playing(field, 20))
	b.ReportMetric(seconds[0], "cold-s/2-blocks")
	b.ReportMetric(seconds[1]/seconds[0], "cold-20-over-2")
	b.ReportMetric(seconds[2], "warm-s/2-blocks")
	b.ReportMetric(seconds[3]/seconds[2], "warm-20-over-2")
}

func BenchmarkFieldWithASlowStarter(b *testing.B) {
	program := builtProgram(b)
	field := newLinkField(b, testkit.Path(b, heavyBot), 1, "")
	field.houseBots = strings.Fields("anarchist bandwagon coward guard hero leech sniper spy") // so that it plays in every match
	p := newPlayer(b, program)
	p.play(field, 1, "--out", "out")
	replay := func() (float64, float64) {
		return p.run(field.dir, "replay", "out", "--game", "weakest-link", "--match", "0")
	}
	seconds, _ := leastOf(b, func() (float64, float64) {
		p = newPlayer(b, program)
		return replay()
	}, replay)
	b.ReportMetric(seconds[0], "s/first-replay")
	b.ReportMetric(seconds[1], "s/second-replay")
	b.ReportMetric(seconds[1]/(seconds[0]-seconds[1]), "second-over-start-up")
}

func BenchmarkFieldOfHouseBots(b *testing.B) {
	const blocks = 1112 // as in contest.toml
	release, p, house := releasePlayer(b), newPlayer(b, builtProgram(b)), linkField{dir: b.TempDir(), houseBots: []string{"*"}}
	seconds, _ := leastOf(b, p.playing(house, blocks), release.playing(house, blocks))
	b.ReportMetric(seconds[0], "CPU-s")
	b.ReportMetric(seconds[1]/seconds[0], "x-faster")
}
