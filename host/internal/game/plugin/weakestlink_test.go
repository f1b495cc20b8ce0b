package plugin_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/wasm/sandbox"
)

// weakestLinks loads the built-in game and testdata/weakest-link.c, each with all the house bots.
func weakestLinks(t testing.TB, tie string, matchesPerBot int) (builtIn, rewritten *play.Contest) {
	t.Helper()
	dir, house := t.TempDir(), weakestlink.V1.Info().HouseBots
	contents := map[string][]byte{
		"game.toml": testkit.Must(os.ReadFile("../weakestlink/game.toml")),
		"game.wasm": testkit.Must(os.ReadFile("testdata/weakest-link.wasm")),
	}
	for name, module := range house {
		contents["bots/"+name+".wasm"] = module
	}
	for name, content := range contents {
		file := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(file), 0o777) != nil || os.WriteFile(file, content, 0o666) != nil {
			t.Fatal("cannot write", file)
		}
	}
	admit := func(g game.Game) *play.Contest {
		entered := housetest.Game(t, g, slices.Sorted(maps.Keys(house))...)
		entered.MatchesPerBot = matchesPerBot
		if err := json.Unmarshal([]byte(`{"tie":"`+tie+`"}`), entered.Rules); err != nil {
			t.Fatal(err)
		}
		return housetest.Admit(t, entered, sandbox.Compiler)
	}
	return admit(weakestlink.V1), admit(testkit.Must(plugin.Read(dir)))
}

func TestWeakestLinkAsAPlugin(t *testing.T) {
	for _, tie := range []string{weakestlink.KeepSmarter, weakestlink.RemoveSmarter} {
		builtIn, rewritten := weakestLinks(t, tie, testkit.SampleSize(900, 10_000))
		standings := func(c *play.Contest) []byte {
			return testkit.Must(json.Marshal(testkit.Must(c.Run(t.Context(), play.Options{})).Games[0].Standings))
		}
		if got, want := standings(rewritten), standings(builtIn); !bytes.Equal(got, want) {
			t.Errorf("%s: the standings are\n%s\nwant\n%s", tie, got, want)
		}

		for number := range testkit.SampleSize(52, 520) {
			got := testkit.Must(rewritten.Games[0].Replay(t.Context(), number))
			want := testkit.Must(builtIn.Games[0].Replay(t.Context(), number))
			if !slices.Equal(got.Seats, want.Seats) {
				t.Fatalf("%s, match %d: the scores are %v, want %v", tie, number, got.Seats, want.Seats)
			}
			for i, entry := range want.Events {
				fields := fieldsOf[map[string]any](got.Events[i])
				delete(fields, "text")
				if want := fieldsOf[map[string]any](entry); !reflect.DeepEqual(fields, want) || !reflect.DeepEqual(got.Events[i].Moves, entry.Moves) {
					t.Fatalf("%s, match %d: event %d is %v after %v, want %v after %v", tie, number, i, fields, got.Events[i].Moves, want, entry.Moves)
				}
			}
		}
	}
}
