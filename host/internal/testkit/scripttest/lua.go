package scripttest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/script"
)

// BuildLua makes the folder that scripts/build-lua does, with the interpreter that .ci/install-tools had it build.
func BuildLua(t testing.TB, dir string) {
	t.Helper()
	module := testkit.Must(os.ReadFile(testkit.Require(t, "lua.wasm")))
	if err := errors.Join(os.CopyFS(dir, os.DirFS(testkit.Path(t, "examples/lua"))), os.WriteFile(filepath.Join(dir, "lua.wasm"), module, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// AddLua adds Lua to a folder of runtimes.
func AddLua(t testing.TB, runtimes string) *script.Runtime {
	t.Helper()
	dir := t.TempDir()
	BuildLua(t, dir)
	return testkit.Must(script.Store{Dirs: []string{runtimes}}.AddLanguage(t.Context(), dir))
}
