package script_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

const (
	py = pack.Python
	js = pack.JavaScript

	turn = `{"turn":1,"smartness":4,"pot":81,"players":[1,2,3,4,5,6,7,8],"votes":[[9,9,9,9,9,9,9,9,8]],"tie":"keep-smarter"}`
)

// smartest votes for the smartest of the others.
var smartest = map[pack.Language]string{
	py: `import json, sys
for line in sys.stdin:
    turn = json.loads(line)
    print(max(p for p in turn["players"] if p != turn["smartness"]))
`,
	js: `for (let line; (line = readline()) !== null; ) {
  const turn = JSON.parse(line);
  console.log(Math.max(...turn.players.filter((p) => p !== turn.smartness)));
}
`,
}

func forEachLanguage(t *testing.T, test func(*testing.T, pack.Language)) {
	for _, language := range []pack.Language{js, py} {
		t.Run(string(language), func(t *testing.T) { test(t, language) })
	}
}

func specFor(language pack.Language) sandbox.Spec {
	limits, factor := sandbox.DefaultLimits(), script.DefaultFuelFactor(language)
	limits.FuelPerMove *= factor
	limits.FuelPerMatch *= factor
	limits.FuelAtStart *= factor
	limits.FuelBank = 10
	return sandbox.Spec{Bulk: meter.Bulk{Factor: float64(factor)}, Prices: sandbox.DefaultPrices, Limits: limits}
}

// roomySpec has the usual prices, and fuel for anything.
func roomySpec(language pack.Language) sandbox.Spec {
	spec := specFor(language)
	spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch, spec.Limits.FuelAtStart = 1e14, 1e15, 1e15
	return spec
}

func seatStream() sandbox.Random { return rand.NewPCG(1, 2) }

// botOf makes a package of a script, and then of other files: each a path and its contents.
func botOf(language pack.Language, source string, others ...string) *pack.Bot {
	files := map[string][]byte{language.Entry(): []byte(source)}
	for ; len(others) > 0; others = others[2:] {
		files[others[0]] = []byte(others[1])
	}
	return testkit.Must(pack.Open(pack.Zip(files)))
}

// compiled holds one bot of each runtime open, so that its interpreter stays loaded between tests.
var compiled sync.Map

func tryLoadOn(t testing.TB, runtime *script.Runtime, bot *pack.Bot, spec sandbox.Spec) (*sandbox.Image, error) {
	t.Helper()
	if _, held := compiled.LoadOrStore(runtime, true); !held && runtime != nil {
		testkit.Must(script.Load(context.Background(), botOf(bot.Language, smartest[bot.Language]), runtime, specFor(bot.Language)))
	}
	image, err := script.Load(t.Context(), bot, runtime, spec)
	if err == nil {
		t.Cleanup(image.Close)
	}
	return image, err
}

func tryLoad(t testing.TB, bot *pack.Bot, spec sandbox.Spec) (*sandbox.Image, error) {
	t.Helper()
	return tryLoadOn(t, runtimeOf(t, bot), bot, spec)
}

// runtimeOf returns nil for a compiled bot.
func runtimeOf(t testing.TB, bot *pack.Bot) *script.Runtime {
	if bot.Language == "" {
		return nil
	}
	return scripttest.Runtime(t, bot.Language)
}

func load(t testing.TB, bot *pack.Bot) *sandbox.Image {
	t.Helper()
	return loadOn(t, runtimeOf(t, bot), bot, specFor(bot.Language))
}

func loadOn(t testing.TB, runtime *script.Runtime, bot *pack.Bot, spec sandbox.Spec) *sandbox.Image {
	t.Helper()
	image, err := tryLoadOn(t, runtime, bot, spec)
	if refusal, ok := errors.AsType[*sandbox.Refusal](err); ok {
		t.Fatalf("%s\n%q\n%q", refusal.Reason, refusal.Stack, refusal.Log)
	} else if err != nil {
		t.Fatal(err)
	}
	return image
}

// record is all that can be seen of a match.
type record struct {
	Moves []string // replies, and faults as "kind: reason"
	Fuel  []int64
	Stack []string
	Log   []string
}

func play(t testing.TB, image *sandbox.Image, seed uint64, messages ...string) (r record) {
	t.Helper()
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	in, err := pool.Acquire(image, rand.NewPCG(seed, 0), func(line string) { r.Log = append(r.Log, line) })
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Release(in)
	for _, message := range messages {
		reply, fuel, fault := in.Move([]byte(message))
		r.Moves, r.Fuel = append(r.Moves, string(reply)), append(r.Fuel, fuel)
		if fault != nil {
			r.Moves[len(r.Moves)-1], r.Stack = fmt.Sprintf("%s: %s", fault.Kind, fault.Reason), fault.Stack
			if fault.Kind != sandbox.FaultIllegal {
				break
			}
		}
	}
	return r
}

// eachMove wraps a move's statements in the loop. The set-up is line 1, and the move begins on line 3.
func eachMove(language pack.Language, setUp, move string) string {
	if language == py {
		return setUp + "\nwhile line := input():\n    " + strings.ReplaceAll(move, "\n", "\n    ") + "\n"
	}
	return setUp + "\nfor (let line; (line = readline()); ) {\n" + move + "\n}\n"
}
