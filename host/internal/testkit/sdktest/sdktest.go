// Package sdktest builds bots from source for tests and benchmarks.
// Without the language's toolchain, a test ends as testkit.Missing says.
package sdktest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit"
)

// Starter returns the module that "ludus new" and "ludus build" give.
func Starter(t testing.TB, language, game string) []byte {
	t.Helper()
	return module(t, recipe{language: language, game: game})
}

// Bot returns the module of a starter whose strategy file is replaced by source.
func Bot(t testing.TB, language, source string) []byte {
	t.Helper()
	// Every project has the SDK for all games, so any starter will do.
	return module(t, recipe{language: language, game: "weakest-link", source: source})
}

// Check ends the test if err, from sdk.Build, is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if missing, ok := errors.AsType[*sdk.ToolchainError](err); ok {
		testkit.Missing(t, missing.Missing)
	}
	if err != nil {
		t.Fatal(err)
	}
}

type recipe struct{ language, game, source string }

// builds makes each recipe build once in a test binary.
var builds sync.Map

func module(t testing.TB, r recipe) []byte {
	t.Helper()
	once, _ := builds.LoadOrStore(r, sync.OnceValues(func() ([]byte, error) { return r.build(t) }))
	wasm, err := once.(func() ([]byte, error))()
	Check(t, err)
	return bytes.Clone(wasm)
}

func (r recipe) build(t testing.TB) ([]byte, error) {
	language, err := sdk.FindLanguage(r.language)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(t.TempDir(), "bot")
	if err := sdk.New(dir, language, r.game); err != nil {
		return nil, err
	}
	if r.source != "" {
		if err := os.WriteFile(filepath.Join(dir, language.Strategy), []byte(r.source), 0o666); err != nil {
			return nil, err
		}
	}
	var messages bytes.Buffer
	path, err := sdk.Build(t.Context(), dir, &messages)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &messages)
	}
	return os.ReadFile(path)
}
