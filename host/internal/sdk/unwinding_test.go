package sdk_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ludus/abi"
	wl "ludus/abi/weakestlink"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox"
)

// projectOf returns a C project with these sources, from before the SDK had anything for unwinding.
func projectOf(t testing.TB, sources map[string]string) string {
	dir := newProject(t, testkit.Must(sdk.FindLanguage("c")), "weakest-link")
	for _, name := range []string{"bot.c", "ludus/setjmp", "ludus/exceptions"} {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	for name, source := range sources {
		writeFile(t, dir, name, source)
	}
	return dir
}

func decode(module []byte) *wasm.Module {
	return testkit.Must(meter.PriceTable(sandbox.DefaultPrices).Dialect().Decode(module))
}

func TestBuildGivesABotItsExceptionsAndJumps(t *testing.T) {
	t.Parallel()
	requireCPlusPlus(t)
	throws, jumps := readFile(t, "testdata/unwinding/throws.cpp"), readFile(t, "testdata/unwinding/jumps.c")
	for name, sources := range map[string]map[string]string{
		"throw":   {"bot.cpp": throws},
		"longjmp": {"bot.c": jumps},
		"both": {"bot.c": strings.Replace(jumps, "    nodes = 0;", "    int caught(void);\n    nodes = caught();", 1),
			"catch.cpp": `extern "C" int caught() { try { throw 0; } catch (int n) { return n; } }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withSeat(t, load(t, build(t, projectOf(t, sources)), spec(wl.Export)), 0, func(s *seat) {
				for range 3 {
					var reply wl.Reply
					if s.ask(firstTurn(45), &reply); reply.Vote != 1 {
						t.Errorf("it voted for %d", reply.Vote)
					}
				}
			})
		})
	}
}

func TestOnlyABotThatThrowsHasExceptions(t *testing.T) {
	t.Parallel()
	requireCPlusPlus(t)
	const bot = "#include \"ludus/weakest_link.h\"\n__attribute__((noinline)) int think(int n) { BODY }\nint weakest_link_vote(const wl_turn *turn) { return think(turn->smartness) + 1; }"
	project := func(body string) string {
		return projectOf(t, map[string]string{"bot.cpp": strings.Replace(bot, "BODY", body, 1)})
	}
	if decode(build(t, project("return n; /* try not to throw */"))).UsesExceptions {
		t.Error("a bot that only speaks of exceptions pays for them")
	}
	withSeat(t, load(t, build(t, project("if (n) throw n; return 0;")), spec(wl.Export)), 0, func(s *seat) {
		if _, fault := s.try(firstTurn(45)); fault == nil || !strings.HasPrefix(fault.Reason, "uncaught exception, thrown in think") {
			t.Errorf("an uncaught exception gives %+v", fault)
		}
	})
	var said strings.Builder
	if _, err := sdk.Build(t.Context(), project("throw m;"), &said); err == nil || strings.Contains(said.String(), "disabled") || !strings.Contains(said.String(), "undeclared identifier 'm'") {
		t.Errorf("a mistake beside a throw gives %v:\n%s", err, &said)
	}
}

// BenchmarkUnthrownExceptions gives what C++ pays for exceptions that it never throws. The aim is at most 1.15 times.
func BenchmarkUnthrownExceptions(b *testing.B) {
	source, roomy := readFile(b, "testdata/unwinding/unthrown.cpp"), spec(wl.Export)
	roomy.Limits.FuelPerMove, roomy.Limits.FuelPerMatch = sandbox.MaxFuel, sandbox.MaxFuel
	pool := sandbox.NewPool(b.Context())
	defer pool.Close()
	var seats [2]*sandbox.Instance
	for i, switched := range []string{"", "#define MAY_THROW\n"} {
		module := build(b, projectOf(b, map[string]string{"bot.cpp": switched + source}))
		if decode(module).UsesExceptions != (i == 1) {
			b.Fatal("the two builds must differ in their exceptions")
		}
		image := testkit.Must(sandbox.Load(b.Context(), module, roomy))
		b.Cleanup(image.Close)
		seats[i] = testkit.Must(pool.Acquire(image, stream(0), nil))
	}
	message := make([]byte, abi.MaxBufferSize)
	message = message[:firstTurn(45).Encode(message)]
	var times [2][]time.Duration
	var fuel [2]int64
	for b.Loop() {
		for i, s := range seats {
			var fault *sandbox.Fault
			start := time.Now()
			if _, fuel[i], fault = s.Move(message); fault != nil {
				b.Fatal(fault)
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	b.ReportMetric(float64(slices.Min(times[1]))/float64(slices.Min(times[0])), "x-time")
	b.ReportMetric(float64(fuel[1])/float64(fuel[0]), "x-fuel")
}
