package generate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/sdk"
	"ludus/host/internal/sdk/generate"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/manifesttest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
	"ludus/host/internal/wasm/script"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

const top = "name = 'drawn'\ntitle = 'Drawn'\nversion = 1\nseats = 2\nscores = [0, 1]\n"

func forEachLanguage(t *testing.T, test func(*testing.T, sdk.Language)) {
	for _, language := range sdk.Languages() {
		t.Run(language.Name, func(t *testing.T) {
			t.Parallel()
			test(t, language)
		})
	}
}

// build makes a project as "ludus new" does, with another strategy if one is given, and loads its bot.
func build(t *testing.T, language sdk.Language, m *manifest.Manifest, strategy string) *sandbox.Image {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "bot")
	if err := sdk.NewForPlugin(dir, language, m, "game"); err != nil {
		t.Fatal(err)
	}
	if strategy != "" {
		if err := os.WriteFile(filepath.Join(dir, language.Strategy), []byte(strategy), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var said bytes.Buffer
	path, err := sdk.Build(t.Context(), dir, &said)
	if err != nil {
		sdktest.Check(t, fmt.Errorf("%w\n%s", err, &said))
	}
	bot := testkit.Must(pack.Open(testkit.Must(os.ReadFile(path))))
	spec := sandbox.Spec{Prices: sandbox.DefaultPrices, Limits: sandbox.DefaultLimits(), Export: m.Export, BufferSize: m.BufferSize}
	spec.Limits.FuelPerMove, spec.Limits.FuelPerMatch, spec.Limits.FuelAtStart = 1e11, 1e11, 1e11
	var runtime *script.Runtime
	if language.IsScript {
		runtime = scripttest.Runtime(t, bot.Language)
	}
	image, err := script.Load(t.Context(), bot, runtime, spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(image.Close)
	return image
}

// exchange is a message, and the reply that it must get, both as JSON.
type exchange struct {
	kind       int
	ask, reply string
}

var negativeZero = regexp.MustCompile(`-(0\.0[],}])`)

// play sends the messages in one match, so that each finds what the last left behind.
func play(t *testing.T, language sdk.Language, m *manifest.Manifest, strategy string, exchanges []exchange) {
	image := build(t, language, m, strategy)
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	bot := testkit.Must(pool.Acquire(image, dice.Source{}.Stream("seat", 0), func(line string) { t.Log(line) }))
	defer pool.Release(bot)
	for _, e := range exchanges {
		message := m.Messages[e.kind]
		ask := testkit.Must(message.Ask.AppendBinary(nil, []byte(e.ask)))
		if image.IsProgram() {
			ask = testkit.Must(message.Ask.AppendJSON(nil, ask))
		}
		reply, _, fault := bot.Move(ask)
		if fault != nil {
			t.Fatalf("%s %s: %s", message.Name, e.ask, fault.Reason)
		}
		var err error
		if image.IsProgram() {
			reply, err = message.Reply.AppendBinary(nil, reply)
		}
		if err == nil {
			reply, err = message.Reply.AppendJSON(nil, reply)
		}
		want := testkit.Must(message.Reply.AppendJSON(nil, testkit.Must(message.Reply.AppendBinary(nil, []byte(e.reply)))))
		if language.RunsAs == pack.JavaScript { // JSON.stringify drops that sign
			want = negativeZero.ReplaceAll(want, []byte("$1"))
		}
		if err != nil || !bytes.Equal(reply, want) {
			t.Errorf("%s %s\n got %s, %v\nwant %s", message.Name, e.ask, reply, err, want)
		}
	}
}

// trial is a drawn manifest whose messages come in pairs. The first of a pair is
// answered with itself. The second is answered with the values deep inside it,
// side by side, which shows that a bot finds each in its place.
type trial struct {
	source    string
	paths     [][]generate.Path
	exchanges []exchange
}

func drawTrial(t *rapid.T, pairs int) trial {
	const echoes = 4
	tr := trial{source: top + manifesttest.Mood}
	named := []string{}
	for i := range 6 {
		name := fmt.Sprint("part", i)
		fields := manifesttest.Fields(t, named[:min(len(named), 2)*(i/3)], 3, false)
		tr.source += "structs." + name + " = " + strings.NewReplacer("[2]", "", "[1]", "", "[..1]", "").Replace(fields) + "\n"
		named = append(named, name)
	}
	types := tr.source
	for i := range pairs {
		fields := manifesttest.Fields(t, named, 3, false)
		echo := fmt.Sprintf("[messages.echo%d]\nask = %s\nreply = %[2]s\n", i, fields)
		alone, err := manifest.Parse("game.toml", []byte(types+echo))
		if err != nil {
			t.Skip(err) // too deep
		}
		ask := alone.Messages[0].Ask
		var value map[string]any
		var whole []generate.Path
		for _, f := range ask.Fields {
			whole = append(whole, generate.Path{f.Name})
		}
		for range echoes {
			value = manifesttest.Struct(t, ask.Fields, make([]byte, ask.Size))
			tr.exchanges = append(tr.exchanges, exchange{2 * i, withKind(value, fmt.Sprint("echo", i)), toJSON(value)})
		}
		p := picker{values: map[string]any{}}
		p.pick(ask.Type, value, nil)
		if len(p.fields) == 0 {
			t.Skip("every list is empty")
		}
		tr.source += echo + fmt.Sprintf("[messages.pick%d]\nask = %s\nreply = %s\n", i, fields, toJSON(p.fields))
		tr.paths = append(tr.paths, whole, p.paths)
		tr.exchanges = append(tr.exchanges, exchange{2*i + 1, withKind(value, fmt.Sprint("pick", i)), toJSON(p.values)})
	}
	return tr
}

func toJSON(value any) string { return string(testkit.Must(json.Marshal(value))) }

func withKind(value map[string]any, kind string) string {
	value = maps.Clone(value)
	value["kind"] = kind
	return toJSON(value)
}

// picker makes a reply's field of each number, word, set, cell and text in a value.
type picker struct {
	fields []string
	paths  []generate.Path
	values map[string]any
}

func (p *picker) pick(t *manifest.Type, value any, path generate.Path) {
	path = path[:len(path):len(path)]
	switch t.Kind {
	case manifest.Struct:
		for _, f := range t.Fields {
			p.pick(f.Type, value.(map[string]any)[f.Name], append(path, f.Name))
		}
	case manifest.Array, manifest.List:
		for i, item := range value.([]any) {
			p.pick(t.Item, item, append(path, i))
		}
	default:
		if name := fmt.Sprint("v", len(p.fields)); len(p.fields) < 40 {
			p.fields, p.paths, p.values[name] = append(p.fields, name+": "+declaration(t)), append(p.paths, path), value
		}
	}
}

func declaration(t *manifest.Type) string {
	integer := fmt.Sprint(map[bool]string{false: "u", true: "i"}[t.Signed], 8*t.Size)
	return map[manifest.Kind]string{
		manifest.Int:   integer,
		manifest.Float: fmt.Sprint("f", 8*t.Size),
		manifest.Text:  fmt.Sprintf("text(%d)", t.Len),
		manifest.Bool:  "bool as " + integer,
		manifest.Enum:  t.Name + " as " + integer,
		manifest.Set:   fmt.Sprintf("set(%d..%d) as %s", t.Least, t.Most, integer),
		manifest.XY:    fmt.Sprintf("xy(%d,%d) as %s", t.Width, t.Height, integer),
	}[t.Kind]
}

func TestEveryLanguageReadsAndWritesTheSameValues(t *testing.T) {
	testkit.OnlyInCI(t)
	t.Parallel()
	const trials, pairs = 3, 16
	for seed := range trials {
		tr := rapid.Custom(func(t *rapid.T) trial { return drawTrial(t, pairs) }).Example(seed + 1)
		m := manifest.MustParse([]byte(tr.source))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			forEachLanguage(t, func(t *testing.T, language sdk.Language) {
				if !language.IsTranslated() { // whose messages are another's
					play(t, language, m, generate.Probe(language.Name, m, tr.paths), tr.exchanges)
				}
			})
		})
	}
}

func TestStartersFollowTheManifestsComments(t *testing.T) {
	t.Parallel()
	m := manifest.MustParse(testkit.Must(os.ReadFile("testdata/awkward/game.toml")))
	const two = `{"suit":"self","rank":2,"open":false}`
	vec := `{"len":2,"cards":[` + two + `,` + two + `],"list":["",""],"in":-1.5}`
	bot := `{"x":0,"default":[0` + strings.Repeat(",0", 32) + `]}`
	move := func(legal, hand string) string {
		return `{"kind":"move","type":"7-up","in":[[1,2]],"class":` + vec + `,"self":` + bot + `,"String":["only","only"],"len":1,` +
			`"constructor":[{"Card":` + two + `,"i":[299,299]}],"NaN":["NaN"],"int":[[true],[]],"legal":` + legal + `,"hand":` + hand + `,"decode":"é"}`
	}
	moved := func(number int, card string) string {
		return fmt.Sprintf(`{"type":%d,"card":%s,"class":[%s,%[3]s],"self":%s,"static":[3],"where":[0,0],"float":[%s,%[5]s]}`, number, card, vec, bot, "[0.25,0.25,0.25]")
	}
	const king = `{"suit":"null","rank":13,"open":true}`
	exchanges := []exchange{
		{0, move("[4,9]", "["+king+","+two+"]"), moved(4, king)},
		{0, move("[]", "[]"), moved(0, two)},
		{1, `{"kind":"class"}`, `{}`},
		{2, `{"kind":"default","l":18446744073709551615,"myIndex":-1}`, `{}`},
		{3, `{"kind":"self"}`, `{"way":"up","count":1,"cells":[[0,0]]}`},
		{4, `{"kind":"message","count":2,"open":[35,40],"ways":["down","up"]}`, `{"column":35,"way":"down"}`},
		{4, `{"kind":"message","count":0,"open":[],"ways":[]}`, `{"column":0,"way":"up"}`},
	}
	forEachLanguage(t, func(t *testing.T, language sdk.Language) { play(t, language, m, "", exchanges) })
}
