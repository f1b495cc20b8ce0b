package script_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

func withNumPy(t *testing.T, setUp, move string, others ...string) *sandbox.Image {
	t.Helper()
	return loadOn(t, scripttest.FullPython(t), botOf(py, inPython("import numpy as np; "+setUp, move), others...), specFor(py))
}

// The answers are what NumPy 2.2 gives on 64-bit Linux.
func TestNumPyIsAsOnADesktop(t *testing.T) {
	table, archive := testkit.Must(os.ReadFile("testdata/table.npy")), testkit.Must(os.ReadFile("testdata/weights.npz"))
	image := withNumPy(t, "", "try: print(eval(line))\nexcept Exception as error: print(type(error).__name__, error)",
		"table.npy", string(table), "data/weights.npz", string(archive))
	for expression, want := range map[string]string{
		"np.arange(100000).sum()":                                     "4999950000",
		"np.array([3]) * 10**12":                                      "[3000000000000]",
		"np.zeros(2, int).dtype, np.int_, np.intp(1).itemsize":        "(dtype('int64'), <class 'numpy.int64'>, 8)",
		"1 << np.nonzero([0] * 40 + [1])[0]":                          "[1099511627776]",
		"np.argsort([5, 1]) * 2**40":                                  "[1099511627776             0]",
		"np.bincount(np.array([1, 1], np.int64)).repeat([1, 2])":      "[0 2 2]",
		"np.ones(70000, np.int16).cumsum().sum()":                     "2450035000",
		"np.random.RandomState(1).randint(2**62, size=1).dtype":       "int64",
		"np.random.RandomState(42).randint(100, size=3)":              "[51 92 14]",
		"np.random.default_rng(42).integers(100, size=3)":             "[ 8 77 65]",
		"np.linalg.inv([[1, 2], [2, 4]])":                             "LinAlgError Singular matrix",
		"np.linalg.solve([[2, 0], [0, 4]], [1, 1])":                   "[0.5  0.25]",
		"np.fft.irfft(np.fft.rfft([1, 2, 0, 0]) ** 2).round(9) + 0":   "[1. 4. 4. 0.]",
		"np.load('table.npy').tolist()":                               "[[0, 1, 2], [3, 4, 1099511627776]]",
		"np.load('data/weights.npz')['w']":                            "[0.5 1.5]",
		"np.fromfile('table.npy', np.int64, offset=128)[-1]":          "1099511627776",
		"np.arange(6).reshape(4, 2)":                                  "ValueError cannot reshape array of size 6 into shape (4,2)",
		"np.zeros(2**32 + 8, np.uint8)":                               "MemoryError Unable to allocate 4.00 GiB for an array with shape (4294967304,) and data type uint8",
		"__import__('pickle').loads(np.arange(3).dumps())":            "[0 1 2]",
		"memoryview(np.arange(6).reshape(2, 3)[:, ::2]).strides":      "(24, 16)",
		"{np.int64(-7): 1}[-7], hash(np.int64(2**40)) == hash(2**40)": "(1, True)",
	} {
		if got := play(t, image, 1, expression).Moves[0]; got != want {
			t.Errorf("%s\n got %s\nwant %s", expression, got, want)
		}
	}
}

func TestNumPysGeneratorsFollowTheMatch(t *testing.T) {
	for _, c := range []struct{ setUp, draw string }{
		{"", "np.random.rand()"},
		{"np.random.seed(1); np.random.randn()", "np.random.randn()"},
		{"", "np.random.default_rng().random()"},
		{"own = np.random.default_rng(); own.integers(9, dtype='u4')", "own.integers(2**32, dtype='u4')"},
		{"import time; own = np.random.default_rng(int(time.time()))", "own.random()"},
		{"own = np.random.default_rng(np.random.randint(2**31))", "own.random()"},
		{"own = np.random.default_rng().spawn(2)[1]", "own.random()"},
		{"import copy; own = copy.deepcopy(np.random.default_rng())", "own.random()"},
		{"own = np.random.RandomState(); own.randn()", "own.randn()"},
		{"own = np.random.Generator(np.random.Philox()); own.random()", "own.random()"},
		{"own = np.random.Generator(np.random.SFC64())", "own.random()"},
		{"own = np.random.Generator(np.random.PCG64DXSM())", "own.random()"},
		{"[np.random.default_rng() for _ in range(1100)]; own = np.random.default_rng()", "own.random()"},
	} {
		image := withNumPy(t, c.setUp, "print("+c.draw+")")
		first, other, replay := play(t, image, 1, "1", "2"), play(t, image, 2, "1", "2"), play(t, image, 1, "1", "2")
		draws := slices.Concat(first.Moves, other.Moves)
		if slices.Sort(draws); len(slices.Compact(draws)) != 4 || !reflect.DeepEqual(first, replay) {
			t.Errorf("%s: %v, then %v, and again %v", c.setUp, first, other, replay)
		}
	}
	fixed := withNumPy(t, "a, b = np.random.default_rng(42), np.random.RandomState(42); b.randn()", "print(a.random(), b.randn())")
	if got := play(t, fixed, 1, "1").Moves[0]; got != "0.7739560485559633 -0.13826430117118466" {
		t.Errorf("generators with their own seeds gave %s", got)
	}
}

func TestAReplyMayHoldNumPysValues(t *testing.T) {
	bot := botOf(py, "import ludus, numpy as np\n@ludus.bot\ndef move(_): return [np.argmax([1, 5]), np.float32(0.5), np.True_, np.eye(2, dtype='u1')]")
	if got := play(t, loadOn(t, scripttest.FullPython(t), bot, specFor(py)), 1, turn).Moves[0]; got != "[1,0.5,true,[[1,0],[0,1]]]" {
		t.Error(got)
	}
}

func TestOnlyItsUsersPayForNumPy(t *testing.T) {
	start := func(first string) sandbox.StartUp {
		return loadOn(t, scripttest.FullPython(t), botOf(py, inPython(first, "print(1)"), "helper.py", ""), specFor(py)).StartUp()
	}
	without := start("import os  # and not numpy")
	if without.Memory > 17<<20 {
		t.Errorf("a bot without NumPy starts with %d bytes", without.Memory)
	}
	for _, first := range []string{"import numpy", "import os, numpy.linalg as la", "from numpy.random import rand", "if True: import numpy.fft"} {
		if with := start(first); with.Fuel > without.Fuel+5e6 || with.Memory <= without.Memory {
			t.Errorf("%s: %+v, and without it %+v", first, with, without)
		}
	}
	// An import that does not show in the source still works, and its generator still follows the match.
	late := loadOn(t, scripttest.FullPython(t), botOf(py, inPython("np = __import__('num' + 'py'); np.random.seed(1)", "print(np.random.rand())")), specFor(py))
	if first, other := play(t, late, 1, "1").Moves[0], play(t, late, 2, "1").Moves[0]; first == other || !strings.HasPrefix(first, "0.") {
		t.Errorf("it drew %s and %s", first, other)
	}
}

func TestTheQuickRuntimeSaysWhereNumPyIs(t *testing.T) {
	_, err := script.Load(t.Context(), botOf(py, "import numpy.linalg"), scripttest.QuickPython(t), specFor(py))
	if err == nil || !strings.Contains(err.Error(), "scripts/build-python --install") {
		t.Error(err)
	}
}

func TestTheFullRuntimeHasTheQuickOnesModules(t *testing.T) {
	// Python 3.13 removed these. The others are for CPython's own tests.
	const removed = "aifc audioop cgi cgitb chunk crypt _crypt imghdr lib2to3 mailcap nntplib pipes sndhdr sunau telnetlib uu xdrlib"
	const importable = `import importlib, sys, warnings
warnings.simplefilter("ignore")
def works(name):
    try: return importlib.import_module(name)
    except ImportError: return None
names = sorted(sys.stdlib_module_names - {"antigravity", "this"})
while input(): print(*filter(works, names))`
	modules := func(runtime *script.Runtime) []string {
		return strings.Fields(play(t, loadOn(t, runtime, botOf(py, importable), roomySpec(py)), 1, "1").Moves[0])
	}
	full, quick := modules(scripttest.FullPython(t)), modules(scripttest.QuickPython(t))
	lost := slices.DeleteFunc(slices.Clone(quick), func(name string) bool {
		return slices.Contains(full, name) || slices.Contains(strings.Fields(removed), name)
	})
	if len(lost) > 0 || !slices.Contains(quick, "sqlite3") {
		t.Errorf("it lacks %v of %v", lost, quick)
	}
}

// CPython 3.12.0 compiles this wrongly.
func TestAComprehensionLeavesAGlobalOfItsVariablesName(t *testing.T) {
	source := "x = 0\ndef drop(open):\n    columns = [x for x in open]\n    return [columns[x] for _ in range(1)][0]\nwhile input(): print(drop([4, 5]))"
	if got := play(t, loadOn(t, scripttest.FullPython(t), botOf(py, source), specFor(py)), 1, "1").Moves[0]; got != "4" {
		t.Error(got)
	}
}

func TestTheFullRuntimeIsPreferred(t *testing.T) {
	full, quick, store := scripttest.FullPython(t), scripttest.QuickPython(t), emptyStore(t)
	for _, step := range []struct{ installed, want *script.Runtime }{{quick, quick}, {full, full}, {quick, full}} {
		testkit.Must(store.InstallBytes(t.Context(), py, "file", step.installed.Blob()))
		if got := testkit.Must(store.Default(t.Context(), py)); got.Hash != step.want.Hash {
			t.Errorf("after installing %s, the default is %s", step.installed.Title, got.Title)
		}
	}
}

func TestInstallRefusesABrokenBuild(t *testing.T) {
	for want, module := range map[string][]byte{
		"has a python.wasm that is not WebAssembly": []byte("text"),
		"is not what scripts/build-python builds":   []byte("\x00asm\x01\x00\x00\x00"),
	} {
		store := emptyStore(t)
		_, err := store.InstallBytes(t.Context(), py, "file", pack.Zip(map[string][]byte{"python.wasm": module, "python313.zip": {1}}))
		if _, kept := os.Stat(filepath.Join(store.Dirs[0], "python-full.zip")); err == nil || !strings.Contains(err.Error(), want) || !errors.Is(kept, os.ErrNotExist) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
