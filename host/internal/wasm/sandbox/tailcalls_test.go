package sandbox

import (
	"slices"
	"testing"
)

func TestCompiledTailCallsTakeNoStack(t *testing.T) {
	binary := compile(t, nil, "clang", "--target=wasm32", "-O2", "-mtail-call", "-nostdlib", "-Wl,--no-entry", "testdata/tail-calls.c")
	const steps = 200_000 // more calls than the stack could hold
	var want, handler uint32
	for left := uint32(steps); left > 0; left-- {
		want = []uint32{want + left, want*7 + 1, ^want >> 1}[handler]
		handler = want % 3
	}
	var fuels []int64
	for _, engine := range engines {
		for _, profile := range []bool{false, true} {
			spec := specUnder(2, engine)
			spec.Limits.FuelPerMove, spec.Profile = 1e9, profile
			s := sit(t, binary, spec)
			reply, fuel := s.reply(words(steps))
			if fuels = append(fuels, fuel); le.Uint32(reply) != want || s.stackTaken() != 0 {
				t.Errorf("got %d, not %d, and %d of the stack is still taken", le.Uint32(reply), want, s.stackTaken())
			}
		}
	}
	if fuels[0] < 20*steps || len(slices.Compact(fuels)) != 1 {
		t.Errorf("the fuel is %v", fuels)
	}
}
