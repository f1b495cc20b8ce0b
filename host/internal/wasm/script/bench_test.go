//go:build unix

package script_test

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

// processorTime is the whole process's, so other work on the machine matters less than to a clock.
func processorTime() time.Duration {
	var usage syscall.Rusage
	testkit.Must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// stopwatch keeps processor times by name, and reports their medians.
type stopwatch map[string][]time.Duration

func (s stopwatch) time(name string, step func()) {
	start := processorTime()
	step()
	s[name] = append(s[name], processorTime()-start)
}

func (s stopwatch) microseconds(name string) float64 {
	slices.Sort(s[name])
	return float64(s[name][len(s[name])/2]) / 1e3
}

func (s stopwatch) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for name := range s {
		b.ReportMetric(s.microseconds(name), "µs/"+name)
	}
}

// match times five moves, and the seat: taking it, and the reset afterwards.
func (s stopwatch) match(b *testing.B, pool *sandbox.Pool, image *sandbox.Image) (fuel int64) {
	random, message := rand.NewPCG(1, 2), []byte(turn)
	start := processorTime()
	in := testkit.Must(pool.Acquire(image, random, nil))
	acquired := processorTime() - start
	if in.TakesBinary() {
		message = testkit.Must(weakestLink.Messages[0].Ask.AppendBinary(nil, message))
	}
	s.time("move", func() {
		for range movesInAMatch {
			var reply []byte
			if reply, fuel, _ = in.Move(message); string(reply) != "8" {
				b.Fatalf("replied %q", reply)
			}
		}
	})
	s.time("seat", func() { pool.Release(in) })
	s["move"][len(s["move"])-1] /= movesInAMatch
	s["seat"][len(s["seat"])-1] += acquired
	return fuel
}

const movesInAMatch = 5

var weakestLink = manifest.MustParse(testkit.Must(os.ReadFile("../../game/weakestlink/game.toml")))

// BenchmarkMove has a script read a Weakest Link turn and vote, with and without the SDK.
func BenchmarkMove(b *testing.B) {
	const sdk = "import ludus\n@ludus.bot\ndef vote(turn):\n    return max(p for p in turn.players if p != turn.smartness)"
	quick, full, javaScript := scripttest.QuickPython(b), scripttest.FullPython(b), scripttest.Runtime(b, js)
	for _, c := range []struct {
		name    string
		runtime *script.Runtime
		source  string
	}{
		{"quick-python", quick, smartest[py]},
		{"quick-python-sdk", quick, sdk},
		{"python", full, smartest[py]},
		{"python-sdk", full, sdk},
		{"javascript", javaScript, smartest[js]},
		{"javascript-sdk", javaScript, `import { bot } from "ludus"; bot((turn) => Math.max(...turn.players.filter((p) => p !== turn.smartness)));`},
	} {
		b.Run(c.name, func(b *testing.B) {
			spec := specFor(c.runtime.Language)
			spec.World.Messages = weakestLink.Table()
			image, pool, watch := loadOn(b, c.runtime, botOf(c.runtime.Language, c.source), spec), sandbox.NewPool(b.Context()), stopwatch{}
			defer pool.Close()
			var fuel int64
			for b.Loop() {
				fuel = watch.match(b, pool, image)
			}
			watch.report(b)
			// On a busy machine, most matches find their code pushed out of the processor's caches.
			b.ReportMetric(float64(watch["move"][len(watch["move"])/10])/1e3, "µs/move-first-decile")
			b.ReportMetric(float64(fuel), "fuel/move")
			b.ReportMetric(float64(image.StartUp().Fuel), "fuel/start")
		})
	}
}

// BenchmarkPythonSeat sets a seat against starting the same script on a new instance of stock CPython, unmetered.
// It also times loading the bot, and making one more instance of it.
func BenchmarkPythonSeat(b *testing.B) {
	bot, ctx := botOf(py, smartest[py]), b.Context()
	image, pool, watch := load(b, bot), sandbox.NewPool(ctx), stopwatch{}
	defer pool.Close()
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))
	defer func() { _ = engine.Close(context.Background()) }()
	wasi_snapshot_preview1.MustInstantiate(ctx, engine)
	stock := testkit.Must(engine.CompileModule(ctx, testkit.Must(os.ReadFile(filepath.Join(scripttest.Store.Dirs[0], "python.wasm")))))
	for b.Loop() {
		for range 20 {
			watch.match(b, pool, image)
		}
		watch.time("stock", func() {
			config := wazero.NewModuleConfig().WithArgs("python", "-c", smartest[py]+"import os; os._exit(0)")
			_ = testkit.Must(engine.InstantiateModule(ctx, stock, config)).Close(ctx)
		})
		var other *sandbox.Image
		watch.time("load", func() { other = testkit.Must(script.Load(ctx, bot, scripttest.Runtime(b, py), specFor(py))) })
		first := testkit.Must(pool.Acquire(other, nil, nil))
		watch.time("instance", func() { pool.Release(testkit.Must(pool.Acquire(other, nil, nil))) })
		pool.Release(first)
		other.Close()
	}
	delete(watch, "move")
	watch.report(b)
	b.ReportMetric(watch.microseconds("stock")/watch.microseconds("seat"), "x-cheaper")
}

// BenchmarkFuelFactor gives the fuel of the same work in each language, and its multiple of C's.
func BenchmarkFuelFactor(b *testing.B) {
	out := filepath.Join(b.TempDir(), "thoughts.wasm")
	testkit.Must(exec.CommandContext(b.Context(), testkit.Require(b, "clang"), "--target=wasm32-wasi", "-O2", "-o", out, "testdata/thoughts.c").Output())
	inC := testkit.Must(sandbox.Load(b.Context(), testkit.Must(os.ReadFile(out)), specFor("")))
	defer inC.Close()
	thoughts := []string{"fill", "search", "order"}
	want := play(b, inC, 1, thoughts...)
	for _, language := range []pack.Language{py, js, lua} {
		b.Run(string(language), func(b *testing.B) {
			bot := botOf(language, string(testkit.Must(os.ReadFile("testdata/thoughts"+path.Ext(language.Entry())))))
			var image *sandbox.Image
			if language == lua {
				image = testkit.Must(script.Load(b.Context(), bot, scripttest.AddLua(b, b.TempDir()), roomySpec("")))
				defer image.Close()
			} else {
				image = load(b, bot)
			}
			var got record
			for b.Loop() {
				if got = play(b, image, 1, thoughts...); !slices.Equal(got.Moves, want.Moves) {
					b.Fatalf("%s, and in C %s", strings.Join(got.Moves, " "), strings.Join(want.Moves, " "))
				}
			}
			for i, thought := range thoughts {
				b.ReportMetric(float64(got.Fuel[i])/1e6, "Mfuel/"+thought)
				b.ReportMetric(float64(got.Fuel[i])/float64(want.Fuel[i]), "xC/"+thought)
			}
			b.ReportMetric(float64(image.StartUp().Fuel)/1e6, "Mfuel/start")
		})
	}
}
