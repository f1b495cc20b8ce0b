// Package scripttest gives tests the script runtimes.
package scripttest

import (
	"context"
	"errors"
	"sync"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/script"
)

// Store is where this machine's runtimes are, whatever a test later does to the environment.
var Store = script.DefaultStore()

var python = sync.OnceValues(func() (*script.Runtime, error) { return Store.Default(context.Background(), pack.Python) })

// Runtime returns a language's runtime. If Python's is not installed, it ends the test as testkit.Missing does.
//
// CPython takes several seconds to compile. That happens once for each test
// binary, as long as its tests share a cache and keep to one memory limit.
func Runtime(t testing.TB, language pack.Language) *script.Runtime {
	t.Helper()
	find := python
	if language != pack.Python {
		find = func() (*script.Runtime, error) { return Store.Default(t.Context(), language) }
	}
	runtime, err := find()
	if errors.As(err, new(*script.Missing)) {
		testkit.Missing(t, "the Python runtime (go run ./host/cmd/ludus runtime install python)")
	} else if err != nil {
		t.Fatal(err)
	}
	return runtime
}

var quickPython = sync.OnceValues(func() (*script.Runtime, error) { return Store.QuickPython(context.Background()) })

// QuickPython returns the runtime that is made from npm's build, which Runtime does only if there is no full one.
func QuickPython(t testing.TB) *script.Runtime {
	t.Helper()
	runtime, err := quickPython()
	if errors.As(err, new(*script.Missing)) {
		testkit.Missing(t, "the quick Python runtime (go run ./host/cmd/ludus runtime install python, before the full one)")
	} else if err != nil {
		t.Fatal(err)
	}
	return runtime
}

// FullPython returns the runtime that has NumPy.
func FullPython(t testing.TB) *script.Runtime {
	t.Helper()
	runtime := Runtime(t, pack.Python)
	if !runtime.HasNumPy() {
		testkit.Missing(t, "the full Python runtime (scripts/build-python --install)")
	}
	return runtime
}
