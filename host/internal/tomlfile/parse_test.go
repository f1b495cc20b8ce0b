package tomlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

// tricky has every place in which a "=", a bracket or a dot is only text.
const tricky = `# [a.b] = "
first = "a = [\"{" # '
[ 'ta.ble' . "\u0078" ]
long = """
b = ["" \"""
[c]\\"""""
raw = ['''= ''{''''', '\',
  # "no item"
  "third"]
inline = { z.y = [
  "one", 'two'], a = {},
}
1.5 = 2.5
`

func TestKeysKeepTheirOrderAndLines(t *testing.T) {
	for _, source := range []string{tricky, strings.ReplaceAll(tricky, "\n", "\r\n")} {
		top, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		var list func(*Value)
		list = func(v *Value) {
			for _, child := range v.children {
				got = append(got, fmt.Sprint(child.Name, " ", child.line))
				list(child)
			}
		}
		list(top)
		table := top.Child("ta.ble").Child("x")
		got = append(got, fmt.Sprint(table.Child("raw").Item(1).line, table.Child("raw").Item(2).line, table.Child("inline").Child("z").Child("y").Item(0).line))
		if want := "first 2, ta.ble 3, x 3, long 4, raw 7, inline 10, z 10, y 10, a 11, 1 13, 5 13, 7 9 11"; strings.Join(got, ", ") != want {
			t.Errorf("got %s", strings.Join(got, ", "))
		}
	}
}

func TestBoundsAreExact(t *testing.T) {
	keys := func(n int) (source string) {
		for i := range n {
			source += fmt.Sprintf("k%d=1\n", i)
		}
		return source
	}
	for name, bound := range map[string]struct {
		most int
		file func(n int) string
	}{
		"parts":            {maxParts, func(n int) string { return "[a.b]\nc = [{" + strings.Repeat("d.", n-4) + "e = 1}]" }},
		"bytes":            {maxBytes, func(n int) string { return "[abc]\n" + strings.Repeat("d", n-3) + " = 1" }},
		"bytes as escapes": {maxBytes, func(n int) string { return `"` + strings.Repeat(`\U00000061`, n-2) + `" = 1` }},
		"levels":           {maxLevels, func(n int) string { return "a = " + strings.Repeat("[", n) + strings.Repeat("]", n) }},
		"keys":             {maxKeys, keys},
	} {
		if _, err := Parse(bound.file(bound.most)); err != nil {
			t.Errorf("%s at the bound: %v", name, err)
		}
		if _, err := Parse(bound.file(bound.most + 1)); err == nil || !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("%s past the bound: %v", name, err)
		}
	}
}

// The bounds hold only if scan divides a file as the library does.
func FuzzScanAgreesWithTheLibrary(f *testing.F) {
	f.Add(tricky)
	f.Add("[[a]]\nb = [{c = 1}, {d.e = [[{f = 2}]]}]\n[[a]]\n\"\" = 1979-05-27 07:32:00")
	f.Fuzz(func(t *testing.T, source string) {
		keys, err := scan(source)
		if err != nil {
			return
		}
		meta, err := toml.Decode(source, new(map[string]any))
		if err == nil && len(meta.Keys()) != len(keys) {
			t.Fatalf("scan found %v, and the library %v", keys, meta.Keys())
		}
		for i, path := range meta.Keys() {
			if len(path) > keys[i].parts {
				t.Errorf("%q was counted as %d parts", path, keys[i].parts)
			}
		}
		_, _ = Parse(source) // must not panic
	})
}
