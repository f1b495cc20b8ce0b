package bots

import (
	"bytes"
	"slices"
	"testing"
)

func TestEveryNameHasAModule(t *testing.T) {
	for game, count := range map[string]int{"weakest-link": 26, "water-balloon": 13, "gladiators": 4, "chess": 0, ".": 0} {
		names := Names(game)
		if len(names) != count || !slices.IsSorted(names) {
			t.Errorf("%s has the bots %v, want %d in order", game, names, count)
		}
		for _, name := range names {
			if wasm, ok := Module(game, name); !ok || !bytes.HasPrefix(wasm, []byte("\x00asm")) {
				t.Errorf("%s has no module for %s", game, name)
			}
		}
	}
}

func TestABotIsFoundOnlyInItsOwnGame(t *testing.T) {
	for _, name := range []string{"", "sniper", "../weakest-link/sniper", "a-star.wasm", "*"} {
		if _, ok := Module("gladiators", name); ok {
			t.Errorf("found %q", name)
		}
	}
}
