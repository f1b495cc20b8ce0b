package generate

import (
	"flag"
	"go/format"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/game/manifest"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the built-in games' SDKs")

// The built-in games' SDKs are written by hand, around parts that come from
// their manifests: the fields of each struct, the words of each enum, and the
// code that reads and writes them. A part's first line says what it holds:
//
//	// Generated from game.toml: fields of vote.
//
// Those SDKs were released before there were manifests, so each file has a
// list of the names and types that it must keep in place of the generator's.
var releasedSDKs = []struct {
	file, game string
	kept       []string // pairs of a regular expression and its replacement
}{
	{"weakestlink/weakestlink.go", "weakestlink", []string{
		`.*wire\.(Resize|CheckCount).*\n`, "", // Votes is an array, and every row is sent
		`v\.Players = Set\((.*)\)`, "v.In = $1", `uint32\(wire\.Bits\(.*\)\)\)`, "v.In)",
	}},
	{"waterballoon/waterballoon.go", "waterballoon", []string{
		`\bVx\b`, "VX", `\bVy\b`, "VY", `\bVz\b`, "VZ", `MyIndex`, "Self",
		`Stats\.encode`, "Stats.Encode", `Stats\.decode\(b\[16:\]\)`, "Stats.Decode(b[16:PlayerSize])",
	}},
	{"gladiators/gladiators.go", "gladiators", []string{`\bId\b`, "ID", `\bMe\b`, "Self"}},

	{"sdk/c/weakest_link.h", "weakestlink", []string{`players;`, "in;", `weakest_link_tie`, "uint8_t", `WEAKEST_LINK_TIE_`, "WL_"}},
	{"sdk/c/water_balloon.h", "waterballoon", []string{`.*A water_balloon_verb\.\n`, "", `water_balloon_`, "wb_"}},
	{"sdk/c/gladiators.h", "gladiators", []string{
		`gladiators_tower`, "uint8_t", `gladiators_`, "gl_", `GLADIATORS_TOWER_NONE`, "GL_NO_TOWER", `GLADIATORS_[A-Z]+_`, "GL_",
	}},

	{"sdk/rust/src/weakest_link.rs", "weakestlink", []string{
		`turn: i32`, "turn: usize", `smartness: i32`, "smartness: Player", `pot: i32`, "pot: u32",
		`players: Set`, "still_in: u32", `Vec<(\[u8; 9\])>`, "[$1; TURNS]",
	}},
	{"sdk/rust/src/water_balloon.rs", "waterballoon", []string{`(player_count|my_index): i32`, "$1: usize", `steps: i32`, "steps: u32"}},
	{"sdk/rust/src/gladiators.rs", "gladiators", []string{
		`(id|age|iteration|steps?): i32`, "$1: u32", `\[\[(\w+); 10\]; 10\]`, "Grid<$1>", `\[y\]\[x\]`, "[cell]", ` Holds 10 rows of 10\.`, "",
	}},

	{"sdk/zig/weakest_link.zig", "weakestlink", []string{
		`(turn|pot): i32`, "$1: u32", `smartness: i32`, "smartness: Player", `players: wire\.Set\(u32\)`, "still_in: u32",
	}},
	{"sdk/zig/water_balloon.zig", "waterballoon", []string{`.*kind: .*\n`, "", `: i32`, ": u32"}},
	{"sdk/zig/gladiators.zig", "gladiators", []string{
		`(id|age|iteration|steps?): i32`, "$1: u32", `\[10\]\[10\]`, "[side * side]", `\[y\]\[x\]`, "[cell.index()]", ` Holds 10 rows of 10\.`, "",
	}},

	{"sdk/assemblyscript/weakest-link.ts", "weakestlink", nil},
	{"sdk/assemblyscript/water-balloon.ts", "waterballoon", nil},
	{"sdk/assemblyscript/gladiators.ts", "gladiators", nil},

	{"sdk/python/ludus/weakest_link.py", "weakestlink", []string{`tie: Tie`, `tie: Literal["keep-smarter", "remove-smarter"]`}},
	{"sdk/python/ludus/water_balloon.py", "waterballoon", nil},
	{"sdk/python/ludus/gladiators.py", "gladiators", nil},
}

var generatedPart = regexp.MustCompile(`(?ms)^([ \t]*)((?://|#) Generated from game\.toml: (\w+) of ([\w ]+)\.\n).*?^[ \t]*((?://|#) End of the generated part\.\n)`)

func TestBuiltInSDKsFollowTheirManifests(t *testing.T) {
	for _, sdk := range releasedSDKs {
		file := path.Join("../../../../abi", sdk.file)
		m := manifest.MustParse(read(t, path.Join("../../game", sdk.game, manifest.FileName)))
		committed, used := string(read(t, file)), map[string]bool{}
		fresh := generatedPart.ReplaceAllStringFunc(committed, func(old string) string {
			found := generatedPart.FindStringSubmatch(old)
			indent, part := found[1], partOf(t, m, path.Ext(file), found[3], found[4])
			for pair := range slices.Chunk(sdk.kept, 2) {
				pattern := regexp.MustCompile(pair[0])
				used[pair[0]] = used[pair[0]] || pattern.MatchString(part)
				part = pattern.ReplaceAllString(part, pair[1])
			}
			var indented strings.Builder
			for line := range strings.Lines(found[2] + part + found[5]) {
				indented.WriteString(indent + line)
			}
			return indented.String()
		})
		if path.Ext(file) == ".go" {
			formatted, err := format.Source([]byte(fresh))
			if err != nil {
				t.Fatal(sdk.file, err)
			}
			fresh = string(formatted)
		}
		for pair := range slices.Chunk(sdk.kept, 2) {
			if !used[pair[0]] {
				t.Errorf("%s: the manifest no longer gives %s, and a released name or type depends on it", sdk.file, pair[0])
			}
		}
		switch {
		case !generatedPart.MatchString(committed):
			t.Errorf("%s has no generated part", sdk.file)
		case *update:
			if err := os.WriteFile(file, []byte(fresh), 0o666); err != nil {
				t.Fatal(err)
			}
		case fresh != committed:
			t.Errorf("abi/%s is stale; run go test ./host/internal/sdk/generate -run BuiltIn -update", sdk.file)
		}
	}
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// partOf returns the "words" of an enum, or the "fields", "reading" or "writing" of a struct, a message or "NAME reply".
func partOf(t *testing.T, m *manifest.Manifest, extension, what, name string) string {
	c := &code{indent: "\t"}
	if what == "words" {
		enum := m.Types[slices.IndexFunc(m.Types, func(t *typ) bool { return t.Name == name })]
		map[string]func(*code, *typ){".h": newC(m).enum, ".rs": newRust(m).enum, ".zig": newZig(m).enum, ".ts": newAssemblyScript(m).enum}[extension](c, enum)
		return inside(c)
	}
	all := records(m)
	i := slices.IndexFunc(all, func(r record) bool {
		return r.Name == name || r.message != nil && name == r.message.Name+map[bool]string{true: " reply"}[r.isReply]
	})
	if i < 0 {
		t.Fatalf("%s has no %s", m.Name, name)
	}
	r, g, a := all[i], newGo(m), newAssemblyScript(m)
	if what == "fields" && extension != ".ts" {
		map[string]func(*code, record){
			".h": newC(m).declare, ".rs": newRust(m).declare, ".zig": newZig(m).declare, ".py": newPython(m).declare,
		}[extension](c, r)
		return regexp.MustCompile(`(?s)\A""".*?"""\n`).ReplaceAllString(inside(c), "") // a class's own docstring
	}
	for _, f := range fieldsOf(r.Type) {
		switch at := (offset{bytes: f.Offset}); extension + " " + what {
		case ".go reading":
			g.read(c, f.Type, f.Counter, "v."+g.field(f.Name), at, 0)
		case ".go writing":
			g.write(c, f, f.Type, "v."+g.field(f.Name), at, 0)
		case ".ts fields": // each reads itself, from an address that is named after its class
			var line code
			a.read(&line, f.Type, f.Counter, "readonly "+a.field(f.Name)+": "+a.typeName(f.Type), at, 0)
			c.block(a.about(f))
			c.WriteString(strings.Replace(line.String(), "(at", "("+name+"At", 1))
		case ".ts writing":
			a.write(c, f, f.Type, "v."+a.field(f.Name), at, 0)
		default:
			t.Fatalf("there is no %s in %s", what, extension)
		}
	}
	return c.String()
}

// inside returns the body of the first declaration.
func inside(c *code) string {
	var body strings.Builder
	for line := range strings.Lines(c.String()) {
		if rest, ok := strings.CutPrefix(line, "\t"); ok {
			body.WriteString(rest)
		} else if body.Len() > 0 && line != "\n" {
			break
		}
	}
	return body.String()
}
