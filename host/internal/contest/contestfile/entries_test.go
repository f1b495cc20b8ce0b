package contestfile

import (
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest/stored"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

func listing(bots string) string { return "[games.weakest-link]\nbots = [" + bots + "]\n" }

var versions = []string{"v1/fox.wasm", "v1/owl.wasm", "v2/fox.wasm", "lr=3/hen.wasm"}

func TestEntriesTakeNamesAndParameters(t *testing.T) {
	for bots, want := range map[string]string{
		`"old=v1/fox.wasm", "v2/fox.wasm"`:                           "fox old",
		`"old-*=v1/*.wasm", "v2/*.wasm"`:                             "fox old-fox old-owl",
		`"v2/fox.wasm", "v2/fox.wasm:b=2,a=1", "v2/*:a=1.0,b=2"`:     "fox fox:a=1,b=2",
		`"deep=v2/fox.wasm:depth=5", "house:spy:a=1", "b=house:spy"`: "b deep spy:a=1",
		`"lr=*/hen.wasm"`: "hen",
	} {
		if got := strings.Join(botNames(mustLoad(t, listing(bots), versions...).Games[0]), " "); got != want {
			t.Errorf("%s enters %s, want %s", bots, got, want)
		}
	}
	for bots, want := range map[string]string{
		`"v1/fox.wasm", "v2/fox.wasm"`:           `list it under another name, as in "old=v1/fox.wasm"`,
		`"a=v1/fox.wasm:x=1", "a=v1/fox.wasm"`:   `are both named "a"`,
		`"old=v1/*.wasm"`:                        `gives one name to 2 bots; put a * in it for each one's own name, as in "old-*=v1/*.wasm"`,
		`"old=v1/fix.wasm:a=1"`:                  `"v1/fix.wasm" matches no file; did you mean "v1/fox.wasm"?`,
		`"v1/fox.wasm:greed=0,4", "v1/owl.wasm"`: `games.weakest-link.bots: "v1/fox.wasm:greed=0,4": a comma parts two parameters`,
	} {
		if _, err := Load(builtin.Games(), writeContest(t, listing(bots), versions...), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", bots, err, want)
		}
	}
}

func TestParametersAreStoredOnlyWhereThereAreSome(t *testing.T) {
	if plain := storedJSON(t, mustLoad(t, listing(`"old=v1/fox.wasm"`), versions...)); !strings.HasPrefix(plain, `{"format":3,`) || strings.Contains(plain, "params") {
		t.Errorf("without parameters it is stored as %s", plain)
	}
	c := mustLoad(t, listing(`"deep=v1/fox.wasm:depth=5,greed=0.1", "v1/fox.wasm"`), versions...)
	data := storedJSON(t, c)
	if !strings.HasPrefix(data, `{"format":3,`) || !strings.Contains(data, `"params":{"depth":5,"greed":0.1}`) {
		t.Errorf("with parameters it is stored as %s", data)
	}
	restored := testkit.Must(testkit.Must(stored.Decode([]byte(data))).Restore(builtin.Games(), nil)).Games[0].Bots
	hash := c.Games[0].Bots[0].SHA256
	if got := []string{restored[0].Identity(), restored[1].Identity()}; !slices.Equal(got, []string{hash + ":depth=5,greed=0.1", hash}) {
		t.Errorf("its bots come back as %q", got)
	}
}
