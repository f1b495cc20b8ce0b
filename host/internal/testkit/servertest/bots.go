package servertest

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ludus/bots"
	"ludus/host/internal/testkit"
)

// Variant returns a house bot of Game with a label added, which changes its bytes and not its moves.
func Variant(houseBot string, label any) []byte {
	wasm, ok := bots.Module(Game, houseBot)
	if !ok {
		panic("no house bot is named " + houseBot)
	}
	section := fmt.Sprint("\x05label", label)
	return append(binary.AppendUvarint(append(slices.Clone(wasm), 0), uint64(len(section))), section...)
}

// Padded returns a bot of a little more than a size.
func Padded(size int, label any) []byte {
	return Variant("hero", fmt.Sprint(label, strings.Repeat(".", size)))
}

// JavaScriptVoter is a script that votes at random.
const JavaScriptVoter = `for (let line; (line = readline()) !== null; ) {
  const { players } = JSON.parse(line);
  console.log(players[Math.floor(Math.random() * players.length)]);
}
`

// What Chatty logs, and why it traps.
const (
	ChattyLog  = "thinking"
	ChattyTrap = "unreachable"
)

// Chatty returns a bot that logs in every move, and traps in its second.
func Chatty(t testing.TB) []byte {
	t.Helper()
	wasm, err := os.ReadFile(testkit.Path(t, "host/internal/play/testdata/chatty.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	return wasm
}
