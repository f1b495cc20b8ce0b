package manifest_test

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/testkit"
)

// top is five lines long.
const top = "name = 'nim'\ntitle = 'Nim'\nversion = 1\nseats = 2\nscores = [0, 1]\n"

const someMessage = "\n[messages.take]\nask = []\nreply = ['count: u8']\n"

func parse(t testing.TB, source string) *manifest.Manifest {
	t.Helper()
	m, err := manifest.Parse("game.toml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// documented returns the TOML examples in the docs.
func documented(t testing.TB) (examples []string) {
	page := testkit.Must(os.ReadFile(testkit.Path(t, "docs/manifest.md")))
	for _, block := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllSubmatch(page, -1) {
		examples = append(examples, string(block[1]))
	}
	return examples
}

func TestTheDocumentedManifest(t *testing.T) {
	m := parse(t, documented(t)[0])
	take := m.Messages[0]
	got := fmt.Sprint([]any{m.Name, m.Title, m.Export, m.MinSeats, m.MaxSeats, m.MinScore, m.MaxScore, m.BufferSize, m.Rules, take.Name, take.Ask.Tail.About})
	if want := "[nim Nim nim_v1 2 2 0 1 208 [{stones Stones on the table at the start 21 1 200 []}] take every take so far]"; got != want {
		t.Errorf("got %s", got)
	}
	if line, err := take.Ask.AppendJSON(nil, []byte{16, 0, 0, 0, 2, 0, 0, 0, 3, 2}); string(line) != `{"stones":16,"history":[3,2]}` {
		t.Errorf("got %s, %v", line, err)
	}
	if cards := parse(t, top+documented(t)[1]); cards.Types[0].Words[3] != (manifest.Word{Name: "spades", About: "always trumps"}) {
		t.Errorf("got %v", cards.Types[0].Words)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean := strings.Replace(documented(t)[0], "Stones", "Stönes", 1)
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, source := range map[string]string{
		"BOM":       "\ufeff" + clean,
		"CRLF":      windows,
		"UTF-16 LE": testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)),
		"UTF-16 BE": testkit.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)),
	} {
		if !reflect.DeepEqual(parse(t, source), parse(t, clean)) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestLayoutsAreThoseOfC(t *testing.T) {
	m := parse(t, top+`
		[structs]
		outer = ["flag: bool", "inner: inner"]
		inner = ["wide: f64", "narrow: u8"]
		[messages.b]
		ask = ["a: u8", "b: u16", "c: outer", "d: u8[..5]", "e: f64[..2]", "f: u16[..3][2] counted by a", "g: set(0..8)", "h: xy(16, 16)", "i: text(3)"]
		reply = []
		[messages.a]
		ask = []
		reply = []`)
	var got []string
	for _, field := range m.Messages[0].Ask.Fields {
		got = append(got, fmt.Sprintf("%s %d+%d", field.Name, field.Offset, field.Type.Size))
	}
	if want := "kind 0+4, a 4+1, b 6+2, c 8+24, d 32+12, e 48+24, f 72+12, g 84+2, h 86+1, i 88+8"; strings.Join(got, ", ") != want {
		t.Errorf("got %s", strings.Join(got, ", "))
	}
	if m.Types[0].Name != "inner" || m.Types[1].Name != "outer" {
		t.Errorf("%s comes before %s", m.Types[0].Name, m.Types[1].Name)
	}
	if second, err := m.MessageOf([]byte{1, 0, 0, 0}); err != nil || second.Name != "a" {
		t.Errorf("got %v, %v", second, err)
	}
	for _, data := range [][]byte{nil, {2, 0, 0, 0}, {255, 255, 255, 255}} {
		if _, err := m.MessageOf(data); err == nil {
			t.Errorf("%x is taken for a message", data)
		}
	}
}

func TestRulesCheckSettings(t *testing.T) {
	m := parse(t, top+`[rules]
		turns = { default = 200, range = [1, 1000] }
		noise = { default = 0, range = [0, 0.5] }
		side = { default = 7, choices = [5, 7, 9] }
		wrap = { default = false }
		first = { default = "dice", choices = ["dice"] }`+someMessage)
	for _, test := range []struct {
		rule        int
		value, want any
	}{
		{0, int64(1000), int64(1000)},
		{0, int64(0), "must be from 1 to 1000, not 0"},
		{0, 2.5, "must be a whole number, not 2.5"},
		{1, int64(0), 0.0},
		{1, math.NaN(), "must be from 0 to 0.5, not NaN"},
		{2, int64(6), "must be 5, 7 or 9, not 6"},
		{2, []any{int64(5)}, "must be 5, 7 or 9, not [5]"},
		{3, true, true},
		{3, "yes", `must be true or false, not "yes"`},
		{4, "Dice", `must be "dice", not "Dice"`},
	} {
		got, err := m.Rules[test.rule].Check(test.value)
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s = %v: got %#v", m.Rules[test.rule].Name, test.value, got)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	changed := func(old, new string) string { return strings.Replace(top, old, new, 1) + someMessage }
	with := func(lines string) string { return top + lines + someMessage }
	field := func(declared string) string { // on line 10
		return top + "[messages.m]\nreply = []\nask = [\n  'n: u8', # a comment\n  '" + declared + "',\n]"
	}
	doubling := "[structs]\ns0 = ['a: u8']\n"
	for i := 1; i < 60; i++ {
		doubling += fmt.Sprintf("s%d = ['a: s%d', 'b: s%[2]d']\n", i, i-1)
	}
	for _, test := range [][2]string{
		{"", "name is missing"},
		{top, "no message is declared"},
		{strings.Repeat("#\n", 40_000), "a manifest is at most 64KiB"},
		{changed("'Nim'", "Nim"), `line 2: expected value but found "Nim" instead; text needs straight "quotes"`},
		{strings.ReplaceAll(top, "\n", "\r"), "line 1: TOML files cannot contain control characters: '0x0d'; end lines with LF or CRLF"},
		{changed("Nim", "N\xefm"), "line 2: invalid UTF-8"},
		{changed("nim", "../Nim"), `line 1: name must be up to 40 small letters, digits and hyphens, such as "connect-four", not "../Nim"`},
		{changed("'Nim'", `"\u001b[2J"`), `line 2: title must be text without control characters, not "\x1b[2J"`},
		{changed("version = 1", "version = '1.0'"), `line 3: version must be a whole number from 1 to 2147483647, not "1.0"`},
		{changed("seats = 2", "seats = [6, 2]"), "line 4: seats must be a whole number from 1 to 64, or a range such as [2, 6], not [6, 2]"},
		{changed("seats = 2", "seats = 65"), "line 4: seats must be"},
		{changed("[0, 1]", "[0, nan]"), "line 5: scores must be the least and the most that a seat can score, such as [0, 1], with neither beyond ±9,007,199,254,740,991, not [0, NaN]"},
		{changed("[0, 1]", "[0, inf]"), "line 5: scores must be"},
		{changed("scores", "score"), `line 5: unknown key "score"; did you mean "scores"?`},
		{with("format = 2\nnews = 1"), "line 6: format is 2, and this release of Ludus reads format 1"},
		{with("lineup = 'fox'"), "line 6: lineup must be a list"},
		{with("[enums]\nday = [2031-05-01]"), "line 7: enums.day must be a list in [brackets], each item a string in quotes, not [a date or time]"},
		{with("[rules.stones]\ndefault = 1\n[rules]\nstones = 2"), "line 9: "},
		{with("rules.stones.default = 1\nrules.stones = 2"), "line 7: rules.stones is already defined, on line 6"},
		{with("shared_dice = 1"), "line 6: shared_dice must be true or false, not 1"},
		{with("buffer_size = 0"), "line 6: buffer_size must be a whole number from 1 to 1048576, not 0"},
		{with("[rule.stones]\ndefault = 1"), `line 6: unknown key "rule"; did you mean "rules"?`},
		{with("") + "shared_dice = true", "line 10: messages.take.shared_dice is misplaced"},
		{with("[[rules]]\nname = 'stones'"), "line 6: rules must be a table, not [a table]"},
		{with("[rules]\nstones = 21"), "line 7: rules.stones must be a table: write [rules.stones], and under it default = 21"},
		{with("[rules.stones]\nabout = ''"), "line 6: rules.stones.default is missing"},
		{with("[rules.stones]\nrange = [1, 9]\ndefault = 0"), "line 8: rules.stones.default must be from 1 to 9, not 0"},
		{with("[rules]\n\nstones = { default = 1, range = 9 }"), "line 8: rules.stones.range must be the least and the most"},
		{with("[rules.tie]\ndefault = 'keep'"), `line 7: rules.tie.default is a word, so the rule needs choices`},
		{with("[rules.tie]\ndefault = 'keep'\nchoices = ['keep', 1]"), "line 8: rules.tie.choices must each be a word in quotes, as the default is, not 1"},
		{with("[rules.tie]\ndefault = 1\nchoices = [1, nan]"), "line 8: rules.tie.choices must each be a number"},
		{with("[rules.'a b']\ndefault = 1"), `line 6: rules.a b is not a valid name`},
		{with("[enums]\nu8 = ['a']"), "line 7: enums.u8 has the name of a built-in type"},
		{with("[enums]\nmove = []"), "line 7: enums.move must have from 1 to 256 words, not 0"},
		{with("[enums]\nmove = [\n'a',\n'b',\n'a']"), `line 10: enums.move: "a" is there twice`},
		{with("[enums]\nmove = ['a']\n[structs]\nMove = ['a: u8']"), `line 9: structs.Move is too like "move"`},
		{with("[structs]\nempty = []"), "line 7: structs.empty has no fields"},
		{with("[structs]\na = ['b: b']\nb = ['more: a[..2]']"), "line 8: structs.b: a contains itself: a > b > a"},
		{with(doubling), "line 15: structs.s8 has lists and structs more than 8 deep"},
		{with("[messages.m]\nask = []"), "line 6: messages.m.reply is missing"},
		{with("[messages.m]\nask = ['kind: u8']\nreply = []"), `line 7: messages.m.ask: "kind" is taken`},
		{with("[messages.m]\nask = ['a: u8[600000]', 'b: u8[600000]']\nreply = []"), "line 7: messages.m.ask takes 1200004 bytes, and the limit is 1048576"},
		{with("[messages.m]\nask = [" + strings.Repeat("'a: u8',", 64) + "]\nreply = []"), "line 7: messages.m.ask has 65 fields, and the limit is 64"},
		{with("[enums]\nlong = ['" + strings.Repeat("o", 40) + "']\n[structs]\ns = ['a: long[600000]']"), "line 9: structs.s: a can take 25800001 bytes as JSON"},
		{field("stones u8"), `line 10: messages.m.ask: "stones u8" is not a field`},
		{field("N: u8"), `line 10: messages.m.ask: "N" is too like "n"`},
		{field("é: u8"), `line 10: messages.m.ask: "é" is not a valid name`},
		{field("a: boolean"), `line 10: messages.m.ask: a has the unknown type "boolean"; did you mean "bool"?`},
		{field("a: double"), `line 10: messages.m.ask: a has the unknown type "double"; the choices are bool, i8,`},
		{field("a: string"), "line 10: messages.m.ask: a must be written like text(20)"},
		{field("a: set(1..64)"), "line 10: messages.m.ask: a must be written like set(1..9)"},
		{field("a: xy(0, 3)"), "line 10: messages.m.ask: a must be written like xy(7, 6)"},
		{field("a: u8[]"), "line 10: messages.m.ask: a has the length []; write [n] for exactly n or [..n] for up to n"},
		{field("a: u8[99999999999999999999]"), "line 10: messages.m.ask: a has the length"},
		{field("a: u64[65536][65536][65536][65536]"), "line 10: messages.m.ask: a takes 34359738368 bytes"},
		{field("a: set(0..7) as i8"), "line 10: messages.m.ask: a does not fit in i8"},
		{field("a: f32 as u8"), `line 10: messages.m.ask: a misuses "as"`},
		{field("a?: u8"), "line 10: messages.m.ask: a cannot be optional"},
		{field("a: u8[3] counted by n"), `line 10: messages.m.ask: a has "counted by"`},
		{field("a: u8[..3] counted by a"), "line 10: messages.m.ask: a is counted by a, which must be an earlier field"},
		{field("a: u8[..256] counted by n"), "line 10: messages.m.ask: a is counted by n, which cannot reach 256"},
		{with("a" + strings.Repeat(".a", 30_000) + " = 1"), "line 6: "},
		{with("a = " + strings.Repeat("{a=", 15_000) + "1" + strings.Repeat("}", 15_000)), "line 6: "},
		{with("lineup = " + strings.Repeat("[", 30_000) + strings.Repeat("]", 30_000)), "line 6: "},
	} {
		if _, err := manifest.Parse("nim/game.toml", []byte(test[0])); err == nil || !strings.HasPrefix(err.Error(), "nim/game.toml: "+test[1]) {
			t.Errorf("got %v\nwant %s", err, test[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(documented(f)[0])
	f.Add(top + documented(f)[1])
	f.Fuzz(func(t *testing.T, source string) {
		if m, err := manifest.Parse("game.toml", []byte(source)); err == nil && len(m.Messages) == 0 {
			t.Error("there is neither a message nor an error")
		}
	})
}
