package sdk_test

import (
	"math/rand/v2"
	"testing"

	"ludus/abi/waterballoon"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/sandbox"
)

func TestAGoBotPaysNothingForPlayersThatItIgnores(t *testing.T) {
	module := load(t, sdktest.Starter(t, "go", "water-balloon"), spec(waterballoon.Export))
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	fuelAmong := func(players int32) int64 {
		instance := testkit.Must(pool.Acquire(module, rand.NewPCG(1, 2), nil))
		defer pool.Release(instance)
		state := waterballoon.State{Setup: waterballoon.Setup{PlayerCount: players}}
		message := make([]byte, waterballoon.StateSize(int(players)))
		reply, fuel, fault := instance.Move(message[:state.Encode(message)])
		if fault != nil || len(reply) != waterballoon.ActionSize {
			t.Fatalf("the reply is %v, and the fault %v", reply, fault)
		}
		return fuel
	}
	if few, many := fuelAmong(2), fuelAmong(waterballoon.MaxPlayers); few != many {
		t.Errorf("a move takes %d fuel among 2 players, and %d among the most", few, many)
	}
}
