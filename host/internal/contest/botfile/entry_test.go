package botfile

import (
	"slices"
	"strings"
	"testing"
)

func TestEntriesAreSplit(t *testing.T) {
	existing := []string{"odd:a=1", "lr=3/fox.wasm", "a=b.wasm"}
	exists := func(source string) bool { return slices.Contains(existing, source) }
	for written, want := range map[string]string{
		"fox.wasm":                   "|fox.wasm|",
		"fox.wasm:greed=0.4,depth=3": "|fox.wasm|depth=3,greed=0.4",
		"fox:depth=3":                "|fox|depth=3",
		"old=v1/fox.wasm":            "old|v1/fox.wasm|",
		"deep = fox.py:depth=5":      "deep|fox.py|depth=5",
		"house:sniper":               "|house:sniper|",
		"house:sniper:aim=1":         "|house:sniper|aim=1",
		"twin=house:sniper":          "twin|house:sniper|",
		`C:\bots\fox.wasm`:           `|C:\bots\fox.wasm|`,
		`C:\bots\fox.wasm:depth=3`:   `|C:\bots\fox.wasm|depth=3`,
		`old=C:\lr=3\fox.wasm`:       `old|C:\lr=3\fox.wasm|`,
		`C:\lr=3\fox.wasm`:           `|C:\lr=3\fox.wasm|`,
		"C:fox.wasm":                 "|C:fox.wasm|",
		"12:30/fox.wasm":             "|12:30/fox.wasm|",
		"runs/lr=4/fox.wasm":         "|runs/lr=4/fox.wasm|",
		"warehouse:2/fox.wasm":       "|warehouse:2/fox.wasm|",
		"warehouse:2/at:noon.wasm":   "|warehouse:2/at:noon.wasm|",
		"odd:a=1":                    "|odd:a=1|",
		"lr=3/fox.wasm":              "|lr=3/fox.wasm|",
		"a=b.wasm:depth=3":           "|a=b.wasm|depth=3",
	} {
		e, err := parseEntry(written, exists)
		if got := e.name + "|" + e.source + "|" + e.params.String(); err != nil || got != want {
			t.Errorf("%s gives %s, %v; want %s", written, got, err, want)
		}
	}
	for written, want := range map[string]string{
		"fox.wasm:depth":     `"fox.wasm:depth": "depth" is no parameter`,
		"fox.wasm:":          "write NAME=NUMBER",
		"fox.wasm:a=1/2":     `a must be a finite number, not "1/2"`,
		"fox.wasm:a=1:b=2":   `a must be a finite number, not "1:b=2"`,
		"house:sniper:depth": "write NAME=NUMBER",
		"=fox.wasm":          "write NAME=FILE",
		"old=":               "write NAME=FILE",
		"depth=3":            "with no space: fox.wasm:depth=3",
	} {
		if _, err := parseEntry(written, exists); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %s", written, err, want)
		}
	}
}
