package sdk_test

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"ludus/abi"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/param"
	"ludus/host/internal/wasm/sandbox"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func readFile(t testing.TB, name ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(name...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func forEachLanguage(t *testing.T, test func(*testing.T, sdk.Language)) {
	for _, language := range sdk.Languages() {
		if language.IsTranslated() {
			continue // it has another's SDK
		}
		t.Run(language.Name, func(t *testing.T) {
			t.Parallel()
			test(t, language)
		})
	}
}

func forEachCompiler(t *testing.T, test func(*testing.T, sdk.Language)) {
	for _, language := range sdk.Languages() {
		if !language.IsScript {
			t.Run(language.Name, func(t *testing.T) {
				t.Parallel()
				test(t, language)
			})
		}
	}
}

func spec(export string) sandbox.Spec {
	return sandbox.Spec{Prices: sandbox.DefaultPrices, Limits: sandbox.DefaultLimits(), Export: export, BufferSize: abi.MaxBufferSize}
}

func load(t *testing.T, wasm []byte, spec sandbox.Spec) *sandbox.Image {
	t.Helper()
	module, err := sandbox.Load(t.Context(), wasm, spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(module.Close)
	return module
}

// loadProbe loads a language's bot from testdata/probe, for one game.
func loadProbe(t *testing.T, language sdk.Language, export string) *sandbox.Image {
	t.Helper()
	return loadProbeWith(t, language, export, param.Set{})
}

func loadProbeWith(t *testing.T, language sdk.Language, export string, params param.Set) *sandbox.Image {
	t.Helper()
	given := spec(export)
	given.World = sandbox.World{Params: params.Map(), Env: params.Env()}
	source := readFile(t, "testdata", "probe", path.Base(language.Strategy))
	if language.IsScript { // which plays one game
		return loadScriptIn(t, language, source+"\nstart('"+export+"')\n", given.World)
	}
	return load(t, sdktest.Bot(t, language.Name, source), given)
}

// seat is a bot's place in one match, and keeps the log of its latest move.
type seat struct {
	*sandbox.Instance
	t         *testing.T
	log       []string
	isProgram bool
}

func stream(number int) *dice.Stream {
	return dice.Source{Seed: "sdk", Number: number}.Stream("seat", 0)
}

// withSeat gives play a seat that draws from stream(number).
func withSeat(t *testing.T, module *sandbox.Image, number int, play func(*seat)) {
	t.Helper()
	pool := sandbox.NewPool(context.Background())
	defer pool.Close()
	s := &seat{t: t, isProgram: module.IsProgram()}
	var err error
	s.Instance, err = pool.Acquire(module, stream(number), func(line string) { s.log = append(s.log, line) })
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Release(s.Instance)
	play(s)
}

type encoder interface{ Encode([]byte) int }

func (s *seat) try(message encoder) ([]byte, *sandbox.Fault) {
	s.log = nil
	buffer := make([]byte, abi.MaxBufferSize)
	if s.isProgram {
		return s.tryAsJSON(manifestFor(message), buffer[:message.Encode(buffer)])
	}
	reply, _, fault := s.Move(buffer[:message.Encode(buffer)])
	return reply, fault
}

// ask makes a move that must have no fault and a well-formed reply.
func (s *seat) ask(message encoder, reply interface{ Decode([]byte) bool }) {
	s.t.Helper()
	answer, fault := s.try(message)
	if fault != nil {
		s.t.Fatalf("%s fault: %s\nstack: %q\nlog:\n%s", fault.Kind, fault.Reason, fault.Stack, strings.Join(s.log, "\n"))
	}
	if !reply.Decode(answer) {
		s.t.Fatalf("malformed reply % x", answer)
	}
}
