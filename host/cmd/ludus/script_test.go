package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ludus/host/internal/play/player"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/servertest"
	"ludus/host/internal/wasm/sandbox"
)

// TestMain puts this test binary on PATH as "ludus", for scripts and for exec.Command.
func TestMain(m *testing.M) {
	sandbox.ServeAdmission()
	testscript.Main(withOneCache{m}, map[string]func(){"ludus": main})
}

// withOneCache gives all tests and their processes one compilation cache, so that each runtime is compiled once.
type withOneCache struct{ *testing.M }

func (m withOneCache) Run() int {
	// The processes that tests start do not come here. A command in this one may be on synctest's clock, which a pipe would stop.
	listen, player.Role = servertest.Listen, ""
	return sandboxtest.Run(m.M)
}

// TestScripts runs testdata/script/*.txtar. Beyond testscript's own language, a script has:
//
//	$CHECKOUT            the root of the checkout
//	$LUDUS_CACHE_DIR     the compilation cache that all tests share
//	exits N PROGRAM ...  exec, which must end with exit code N
//	require PROGRAM ...  skips the script if one is missing; fails it in CI
//	replace FILE OLD NEW changes the first OLD in FILE, which must be there
//	truncate FILE N      cuts FILE to N bytes
//
// LUDUS_UPDATE=1 rewrites the files in a script that cmp finds different.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scriptParams(t, filepath.Join("testdata", "script")))
}

func scriptParams(t *testing.T, dir string) testscript.Params {
	checkout := testkit.Path(t, ".")
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("LUDUS_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("LUDUS_CACHE_DIR", os.Getenv("LUDUS_CACHE_DIR"))
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    scriptExits,
			"require":  scriptRequire,
			"replace":  scriptReplace,
			"truncate": scriptTruncate,
		},
	}
}

type testKey struct{}

func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

func scriptRequire(ts *testscript.TestScript, negated bool, programs []string) {
	if negated || len(programs) == 0 {
		ts.Fatalf("usage: require PROGRAM...")
	}
	for _, program := range programs {
		testkit.Require(ts.Value(testKey{}).(testing.TB), program)
	}
}

func scriptReplace(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o666))
}

func scriptTruncate(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: truncate FILE SIZE")
	}
	size, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	ts.Check(os.Truncate(ts.MkAbs(args[0]), size))
}

var wantWords = testkit.WantWords
