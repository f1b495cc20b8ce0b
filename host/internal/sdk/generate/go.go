package generate

import (
	"fmt"
	"go/format"
	"go/types"
	"path"
	"strings"

	"ludus/host/internal/game/manifest"
)

const goKeywords = `break case chan const continue default defer else fallthrough for func go goto if import interface
	map package range return select struct switch type var`

// goLocals are the names that a starter uses, so its imports and functions must not.
const goLocals = "main init bot message reply i j k i3 i4 i5 i6 i7"

// goCode writes Go, in which a message is decoded into ordinary values.
type goCode struct {
	*names
	words map[string][]string // each enum's constants
}

func newGo(m *manifest.Manifest) *goCode {
	// go vet expects certain signatures of methods with these names.
	methods := reserve("Format GobDecode GobEncode ReadByte ReadFrom ReadRune Scan Seek UnreadByte UnreadRune WriteByte WriteTo")
	g := &goCode{
		names: newNames(m, reserve(sharedTypes), pascal, styled(pascal, methods), styled(pascal, reserve("Encode Decode"))),
		words: map[string][]string{},
	}
	folders := "ludus ludustest wire referee internal testdata vendor documentation"
	g.module = moduleName(strings.ReplaceAll(m.Name, "-", ""), "game", reserve(goReserved(), folders))
	for _, t := range enums(m) {
		for _, word := range t.Words {
			g.words[t.Name] = append(g.words[t.Name], g.global.take(g.types[t.Name]+pascal(word.Name)))
		}
	}
	return g
}

func goReserved() string {
	return goKeywords + " " + goLocals + " " + strings.Join(types.Universe.Names(), " ")
}

func (g *goCode) project() Project {
	folder := path.Join("ludus/abi/sdk/go", g.module)
	messages := path.Join(folder, "messages.go")
	return Project{Module: g.module, Messages: messages, Files: Files{
		messages:                     g.messages(g.module),
		path.Join(folder, "play.go"): g.play(),
		"bot.go":                     g.starter(messages),
	}}
}

// formatGo lays code out as gofmt does. Code that does not parse is left for the compiler to explain.
func formatGo(c *code) []byte {
	if formatted, err := format.Source(c.Bytes()); err == nil {
		return formatted
	}
	return c.Bytes()
}

// messages returns a file with the types, and their encoding in both directions.
func (g *goCode) messages(pkg string) []byte {
	var body code
	if uses(g.m, manifest.Set) {
		body.line("// Set holds numbers from 0 to 63. It has Has, With, Len and Members.\ntype Set = wire.Set\n")
	}
	if uses(g.m, manifest.XY) {
		body.line("// XY is a cell of a grid. It has X and Y, from 0.\ntype XY = wire.XY\n")
	}
	for _, t := range enums(g.m) {
		g.enum(&body, t)
	}
	for _, r := range records(g.m) {
		g.declare(&body, r)
	}
	usesWire := uses(g.m, manifest.Set) || uses(g.m, manifest.XY) || len(g.m.Types) > 0
	for _, r := range records(g.m) {
		g.codec(&body, r)
		usesWire = usesWire || r.Size > 0
	}
	var c code
	c.line("// %s\n\npackage %s\n", notice, pkg)
	if usesWire {
		c.line("import \"ludus/abi/sdk/go/wire\"\n")
	}
	c.Write(body.Bytes())
	return formatGo(&c)
}

func (g *goCode) enum(c *code, t *typ) {
	name, words := g.types[t.Name], make([]string, len(t.Words))
	c.line("// %s is one of the words below.\ntype %[1]s uint8\n\n// The values of %[1]s.\nconst (", name)
	for i, word := range t.Words {
		c.comment("//", sentences(word.About))
		if words[i] = fmt.Sprintf("%q", word.Name); i == 0 {
			c.line("%s %s = iota", g.words[t.Name][i], name)
		} else {
			c.line("%s", g.words[t.Name][i])
		}
	}
	c.line(")\n\n// String returns the word as the game spells it.")
	c.line("func (v %s) String() string {\nreturn wire.Word(uint8(v), %s)\n}\n", name, strings.Join(words, ", "))
}

func (g *goCode) declare(c *code, r record) {
	c.comment("//", g.summary(r))
	if len(fieldsOf(r.Type)) == 0 {
		c.line("type %s struct{}\n", g.record(r))
		return
	}
	c.line("type %s struct {", g.record(r))
	for _, f := range fieldsOf(r.Type) {
		c.comment("//", g.about(f))
		c.line("%s %s", g.field(f.Name), g.typeName(f.Type, ""))
	}
	c.line("}\n")
}

// typeName spells a type, with qualifier before each name that the game's package declares.
func (g *goCode) typeName(t *typ, qualifier string) string {
	switch t.Kind {
	case manifest.Bool:
		return "bool"
	case manifest.Int, manifest.Float:
		return strings.NewReplacer("u", "uint", "i", "int", "f", "float").Replace(numberType(t))
	case manifest.Set:
		return qualifier + "Set"
	case manifest.XY:
		return qualifier + "XY"
	case manifest.Text:
		return "string"
	case manifest.Array:
		return fmt.Sprintf("[%d]%s", t.Len, g.typeName(t.Item, qualifier))
	case manifest.List:
		return "[]" + g.typeName(t.Item, qualifier)
	}
	return qualifier + g.types[t.Name]
}

func (g *goCode) codec(c *code, r record) {
	name := g.record(r)
	if r.message == nil {
		c.line("func (v *%s) decode(b []byte) {", name)
	} else {
		c.line("// Decode reads b, which must fit the manifest, as all that Ludus sends does. It reuses v's slices.")
		c.line("func (v *%s) Decode(b []byte) {", name)
	}
	for _, f := range fieldsOf(r.Type) {
		g.read(c, f.Type, f.Counter, "v."+g.field(f.Name), offset{bytes: f.Offset}, 0)
	}
	c.line("}\n")
	if r.message == nil {
		c.line("func (v *%s) encode(b []byte) {", name)
	} else {
		c.line("// Encode writes v at the start of b, and returns its length. It panics if v does not fit the manifest.")
		c.line("func (v *%s) Encode(b []byte) int {\nclear(b[:%d])", name, r.Size)
	}
	if r.hasKind() {
		c.line("wire.Put32(b, 0, %d)", r.index)
	}
	for _, f := range fieldsOf(r.Type) {
		g.write(c, f, f.Type, "v."+g.field(f.Name), offset{bytes: f.Offset}, 0)
	}
	if r.message != nil {
		c.line("return %s", r.length(func(tail *field) string { return "len(v." + g.field(tail.Name) + ")" }))
	}
	c.line("}\n")
}

func (g *goCode) read(c *code, t *typ, counter *field, place string, at offset, depth int) {
	bits, stored := fmt.Sprintf("wire.Get%d(b, %s)", 8*t.Size, at), fmt.Sprint("uint", 8*t.Size)
	switch t.Kind {
	case manifest.Bool:
		c.line("%s = %s != 0", place, bits)
	case manifest.Int, manifest.Enum, manifest.Set:
		c.line("%s = %s", place, convert(g.typeName(t, ""), stored, bits))
	case manifest.XY:
		c.line("%s = wire.Cell(%s, %d)", place, convert("uint64", stored, bits), t.Width)
	case manifest.Float:
		c.line("%s = wire.GetFloat%d(b, %s)", place, 8*t.Size, at)
	case manifest.Text:
		c.line("%s = wire.GetText(b, %s)", place, at)
	case manifest.Struct:
		c.line("%s.decode(b[%s:])", place, at)
	default:
		if counter != nil {
			c.line("%s = wire.Resize(%[1]s, int(v.%s))", place, g.field(counter.Name))
		} else if t.Kind == manifest.List {
			c.line("%s = wire.Resize(%[1]s, wire.GetCount(b, %s))", place, at)
		}
		switch at = at.plus(t.ItemsOffset); {
		case isByte(t.Item) && t.Kind == manifest.Array:
			c.line("%s = [%d]uint8(b[%s:])", place, t.Len, at)
		case isByte(t.Item):
			c.line("wire.GetBytes(b, %s, %s)", at, place)
		default:
			c.line("for %s := range %s {", index(depth), place)
			g.read(c, t.Item, nil, place+"["+index(depth)+"]", at.item(index(depth), t.Item.Size), depth+1)
			c.line("}")
		}
	}
}

func isByte(t *typ) bool { return t.Kind == manifest.Int && numberType(t) == "u8" }

func (g *goCode) write(c *code, f *field, t *typ, place string, at offset, depth int) {
	put := func(from, value string) {
		c.line("wire.Put%d(b, %s, %s)", 8*t.Size, at, convert(fmt.Sprint("uint", 8*t.Size), from, value))
	}
	switch t.Kind {
	case manifest.Bool:
		put("uint8", "wire.Bit("+place+")")
	case manifest.Int, manifest.Enum:
		put(g.typeName(t, ""), place)
	case manifest.Set:
		put("uint64", fmt.Sprintf("wire.Bits(%s, %d, %d, %q)", place, t.Least, t.Most, f.Name))
	case manifest.XY:
		put("uint64", fmt.Sprintf("wire.Index(%s, %d, %d, %q)", place, t.Width, t.Height, f.Name))
	case manifest.Float:
		c.line("wire.PutFloat%d(b, %s, %s)", 8*t.Size, at, place)
	case manifest.Text:
		c.line("wire.PutText(b, %s, %s, %d, %q)", at, place, t.Len, f.Name)
	case manifest.Struct:
		c.line("%s.encode(b[%s:])", place, at)
	default:
		if f.Counter != nil && depth == 0 {
			c.line("wire.CheckCount(len(%s), int(v.%s), %d, %q)", place, g.field(f.Counter.Name), t.Len, f.Name)
		} else if t.Kind == manifest.List {
			c.line("wire.PutCount(b, %s, len(%s), %d, %q)", at, place, t.Len, f.Name)
		}
		switch at = at.plus(t.ItemsOffset); {
		case isByte(t.Item) && t.Kind == manifest.Array:
			c.line("*(*[%d]uint8)(b[%s:]) = %s", t.Len, at, place)
		case isByte(t.Item):
			c.line("copy(b[%s:], %s)", at, place)
		default:
			c.line("for %s := range %s {", index(depth), place)
			g.write(c, f, t.Item, place+"["+index(depth)+"]", at.item(index(depth), t.Item.Size), depth+1)
			c.line("}")
		}
	}
}
