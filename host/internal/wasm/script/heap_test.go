package script_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// playsOn returns the memory that a bot has after so many moves without a fault.
func playsOn(t *testing.T, bot *pack.Bot, moves int) int64 {
	t.Helper()
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	in := testkit.Must(pool.Acquire(load(t, bot), rand.NewPCG(1, 2), nil))
	defer pool.Release(in)
	for move := range moves {
		if _, _, fault := in.Move([]byte(turn)); fault != nil {
			t.Fatalf("move %d: %+v", move+1, fault)
		}
	}
	return in.MemorySize()
}

// Each leaves a tree with parent links behind in every move.
func TestGarbageIsCollectedBeforeMemoryFills(t *testing.T) {
	for name, language := range map[string]pack.Language{"tree.py": py, "tree-memory.py": py, "tree.js": js} {
		t.Run(name, func(t *testing.T) {
			if size := playsOn(t, botOf(language, string(testkit.Must(os.ReadFile("testdata/collectors/"+name)))), 200); size > 40<<20 {
				t.Errorf("its memory grew to %d MiB", size>>20)
			}
		})
	}
}

func TestGarbageNeverCausesALackOfMemory(t *testing.T) {
	for _, c := range []struct {
		name        string
		language    pack.Language
		setUp, move string
	}{
		{"within a move", py, "", "for _ in range(99):\n    a = [bytearray(10**6)]; a.append(a)"},
		{"most of the memory at once", py, "", "a = [bytearray(25 * 10**6)]; a.append(a); len(a); del a"},
		{"grown in place", py, "", "a = [bytearray()]; a.append(a)\nfor _ in range(20): a[0] += bytes(10**6)\ndel a"},
		{"beside much that lives", py, "kept = bytes(30 * 10**6)", "for _ in range(30):\n    a = [bytearray(10**6)]; a.append(a)"},
		{"within a move", js, "", "for (let i = 0; i < 99; i++) { const a = [new ArrayBuffer(1e6)]; a.push(a); }"},
		{"most of the memory at once", js, "const f = () => { const a = [new ArrayBuffer(4e7)]; a.push(a, {}); };", "f();"},
		{"beside much that lives", js, "const kept = new ArrayBuffer(5e7);", "for (let i = 0; i < 30; i++) { const a = [new ArrayBuffer(1e6)]; a.push(a); }"},
	} {
		t.Run(string(c.language)+" "+c.name, func(t *testing.T) {
			playsOn(t, botOf(c.language, eachMove(c.language, c.setUp, c.move+"\nprint(1)")), 5)
		})
	}
}

func TestALateImportDrawsOnTheBank(t *testing.T) {
	spec := specFor(py)
	spec.Limits.FuelPerMove /= 2 // the full runtime needs less than a usual move for it
	got := play(t, loadOn(t, scripttest.Runtime(t, py), botOf(py, inPython("", "import asyncio, logging\nprint(1)")), spec), 1, turn, turn)
	if !slices.Equal(got.Moves, []string{"1", "1"}) || got.Fuel[0] <= spec.Limits.FuelPerMove {
		t.Errorf("%+v", got)
	}
}
