package builtin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/game/waterballoon"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/wasm/sandbox"
)

func goCommand(t *testing.T, env []string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testkit.Require(t, "go"), args...)
	command.Env = append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v go %v: %v\n%s", env, args, err, output)
	}
	return string(output)
}

// In long matches a Go bot is collected in the middle of some move, and must not fault for it.
func TestDefaultFuelIsWellAboveAGoCollection(t *testing.T) {
	path := filepath.Join(t.TempDir(), "collector.wasm")
	goCommand(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "build", "-buildmode=c-shared", "-o", path, "./testdata/collector")
	wasm, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	limits := sandbox.DefaultLimits()
	limits.FuelPerMove, limits.FuelPerMatch = sandbox.MaxFuel, sandbox.MaxFuel
	module, err := sandbox.Load(t.Context(), wasm, sandbox.Spec{Prices: sandbox.DefaultPrices, Limits: limits, Export: "move", BufferSize: 1 << 10, Trusted: true})
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close()
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	bot, err := pool.Acquire(module, gametest.Dice(0).Stream("seat", 0), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Release(bot)
	move := func(length int) int64 {
		_, fuel, fault := bot.Move(make([]byte, length))
		if fault != nil {
			t.Fatal(fault.Reason)
		}
		return fuel
	}

	for _, heap := range []struct{ mebibytes, margin int }{{0, 50}, {1, 3}, {2, 1}} {
		move(heap.mebibytes)
		move(0) // ends any collection that the growth began
		collection := move(0)
		t.Logf("a collection with %d MiB live costs %d", heap.mebibytes, collection)
		for _, d := range []*contest.Division{contest.NewDivision(waterballoon.V1), contest.NewDivision(gladiators.V1)} {
			if d.Limits.FuelPerMove < collection*int64(heap.margin) {
				t.Errorf("%s allows %d a move, less than %d such collections", d.Name(), d.Limits.FuelPerMove, heap.margin)
			}
		}
	}
}
