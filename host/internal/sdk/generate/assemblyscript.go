package generate

import (
	"fmt"
	"strings"

	"ludus/host/internal/game/manifest"
)

const scriptKeywords = `arguments await break case catch class const continue debugger default delete do else enum eval export
	extends false finally for function if implements import in instanceof interface let new null package private protected
	public return static super switch this throw true try typeof undefined var void while with yield`

// assemblyCode writes AssemblyScript, in which a message is decoded into ordinary objects.
type assemblyCode struct{ *names }

func newAssemblyScript(m *manifest.Manifest) *assemblyCode {
	// These may name a field, but then "i < v.type" does not parse.
	const contextual = "abstract as async constructor declare from get is keyof module namespace of override readonly set type"
	member := styled(camel, reserve(scriptKeywords, contextual))
	a := &assemblyCode{newNames(m, reserve(sharedTypes, "Array ArrayBuffer String Object Function Error Math Strategy NaN Infinity"), pascal, member, member)}
	a.module = moduleName(m.Name, "-game", reserve("index ffi builtins entry wire"))
	return a
}

func (a *assemblyCode) project() Project {
	messages := "ludus/" + a.module + ".ts"
	return Project{Module: a.module, Messages: messages, Files: Files{messages: a.messages(), "bot.ts": a.starter(messages)}}
}

func (a *assemblyCode) variant(word string) string {
	if startsWithDigit(word) {
		return "_" + pascal(word)
	}
	return pascal(word)
}

func (a *assemblyCode) messages() []byte {
	c := &code{indent: "  "}
	c.line("// %s\n", notice)
	c.comment("//", fmt.Sprintf("%s Pass a strategy to play, and export ludus_buffer and %s from the bot.", sentences(a.m.Title), a.m.Export))
	c.line("\nimport { buffer } from \"./ffi\";\nimport * as wire from \"./wire\";\nimport { XY } from \"./wire\";\n")
	c.line("export { ludus_buffer } from \"./ffi\";\nexport { XY } from \"./wire\";")
	for _, t := range enums(a.m) {
		c.blank()
		a.enum(c, t)
	}
	for _, r := range records(a.m) {
		c.blank()
		a.declare(c, r)
	}
	a.play(c)
	for _, r := range records(a.m) {
		a.codec(c, r)
	}
	return c.Bytes()
}

func (a *assemblyCode) enum(c *code, t *typ) {
	c.open("export enum %s {", a.types[t.Name])
	for _, word := range t.Words {
		c.block(sentences(word.About))
		c.line("%s,", a.variant(word.Name))
	}
	c.close("}")
}

func (a *assemblyCode) declare(c *code, r record) {
	c.block(a.summary(r))
	c.open("export class %s {", a.record(r))
	for _, f := range fieldsOf(r.Type) {
		c.block(a.about(f))
		c.line("%s: %s = %s;", a.field(f.Name), a.typeName(f.Type), a.zero(f.Type))
	}
	c.close("}")
}

func (a *assemblyCode) typeName(t *typ) string {
	switch t.Kind {
	case manifest.Bool:
		return "bool"
	case manifest.Int, manifest.Float:
		return numberType(t)
	case manifest.Set:
		return "i32[]"
	case manifest.XY:
		return "XY"
	case manifest.Text:
		return "string"
	case manifest.Array, manifest.List:
		return a.typeName(t.Item) + "[]"
	}
	return a.types[t.Name]
}

// zero returns an expression for a value that fits t, and whose bytes are zeros.
func (a *assemblyCode) zero(t *typ) string {
	switch t.Kind {
	case manifest.Bool:
		return "false"
	case manifest.Int, manifest.Float:
		return "0"
	case manifest.Enum:
		return a.types[t.Name] + "." + a.variant(t.Words[0].Name)
	case manifest.XY:
		return "new XY(0, 0)"
	case manifest.Text:
		return `""`
	case manifest.Struct:
		return "new " + a.types[t.Name] + "()"
	case manifest.Array:
		return a.repeat(t.Item, t.Len)
	}
	return "[]"
}

func (a *assemblyCode) repeat(item *typ, count int) string {
	if name := a.typeName(item); item.Kind > manifest.Enum && item.Kind != manifest.Float {
		return fmt.Sprintf("wire.repeat<%s>(%d, (): %[1]s => %[3]s)", name, count, a.zero(item))
	}
	return fmt.Sprintf("new Array<%s>(%d)", a.typeName(item), count)
}

func (a *assemblyCode) result(i int) string {
	if isEmpty(a.m.Messages[i].Reply) {
		return "void"
	}
	return a.replies[i]
}

func (a *assemblyCode) play(c *code) {
	strategy := fmt.Sprintf("(message: %s) => %s", a.asks[0], a.result(0))
	if !a.isSingle() {
		strategy = "Bot"
		c.line("\n/** A strategy. */")
		c.open("export interface Bot {")
		for i, message := range a.m.Messages {
			c.block(purpose(message))
			c.line("%s(message: %s): %s;", a.methods[i], a.asks[i], a.result(i))
		}
		c.close("}")
	}
	nullable := strategy
	if a.isSingle() {
		nullable = "(" + strategy + ")"
	}
	c.line("\nlet strategy: %s | null = null;\n\n/** Sets the strategy. Call it at the top level. */", nullable)
	c.line("export function play(bot: %s): void {\n  strategy = bot;\n}\n", strategy)
	c.open("export function %s(_length: i32): i32 {", a.m.Export)
	c.line(`const bot = assert(strategy, "play was not called");`)
	if a.isSingle() {
		a.answer(c, 0, "bot")
	} else {
		for i := range a.m.Messages {
			c.open("if (load<i32>(buffer) == %d) {", i)
			a.answer(c, i, "bot."+a.methods[i])
			c.close("}")
		}
		c.line("return 0;")
	}
	c.close("}")
}

func (a *assemblyCode) answer(c *code, i int, function string) {
	reply := a.m.Messages[i].Reply
	call := fmt.Sprintf("%s(read%s(new %[2]s(), buffer))", function, a.asks[i])
	if isEmpty(reply) {
		c.line("%s;", call)
		c.line("return 0;")
		return
	}
	c.line("const reply = %s;", call)
	c.line("write%s(reply, buffer);", a.replies[i])
	c.line("return %s;", record{Type: reply.Type, tail: reply.Tail}.length(func(tail *field) string {
		if tail.Type.Kind == manifest.Text {
			return fmt.Sprintf("load<i32>(buffer, %d)", tail.Offset)
		}
		return "reply." + a.field(tail.Name) + ".length"
	}))
}

// codec writes functions that fill a new value, and store one.
func (a *assemblyCode) codec(c *code, r record) {
	if !r.isReply {
		c.blank()
		c.open("function read%s(v: %[1]s, at: usize): %[1]s {", a.record(r))
		for _, f := range fieldsOf(r.Type) {
			a.read(c, f.Type, f.Counter, "v."+a.field(f.Name), offset{bytes: f.Offset}, 0)
		}
		c.line("return v;")
		c.close("}")
	}
	if r.message == nil || r.isReply && r.Size > 0 {
		c.blank()
		c.open("function write%s(v: %[1]s, at: usize): void {", a.record(r))
		for _, f := range fieldsOf(r.Type) {
			a.write(c, f, f.Type, "v."+a.field(f.Name), offset{bytes: f.Offset}, 0)
		}
		c.close("}")
	}
}

// address returns the offset from the pointer at.
func (o offset) address() string { return strings.TrimSuffix("at + "+o.String(), " + 0") }

// read fills place, which holds a zero.
func (a *assemblyCode) read(c *code, t *typ, counter *field, place string, at offset, depth int) {
	number := fmt.Sprintf("load<%s>(%s)", numberType(t), at.address())
	switch t.Kind {
	case manifest.Bool:
		c.line("%s = %s != 0;", place, number)
	case manifest.Int, manifest.Float:
		c.line("%s = %s;", place, number)
	case manifest.Enum:
		c.line("%s = i32(%s);", place, number)
	case manifest.Set:
		c.line("%s = wire.members(u64(%s));", place, number)
	case manifest.XY:
		c.line("%s = wire.cell(u64(%s), %d);", place, number, t.Width)
	case manifest.Text:
		c.line("%s = wire.getText(%s);", place, at.address())
	case manifest.Struct:
		c.line("read%s(%s, %s);", a.types[t.Name], place, at.address())
	default:
		i, count := index(depth), fmt.Sprint(t.Len)
		if counter != nil {
			count = "i32(v." + a.field(counter.Name) + ")"
		} else if t.Kind == manifest.List {
			count = "load<i32>(" + at.address() + ")"
		}
		c.open("for (let %s = 0; %[1]s < %s; %[1]s++) {", i, count)
		if t.Kind == manifest.List && t.Item.Kind > manifest.Text { // other items are assigned, which appends them
			c.line("%s.push(%s);", place, a.zero(t.Item))
		}
		a.read(c, t.Item, nil, place+"["+i+"]", at.plus(t.ItemsOffset).item(i, t.Item.Size), depth+1)
		c.close("}")
	}
}

func (a *assemblyCode) write(c *code, f *field, t *typ, place string, at offset, depth int) {
	store := func(value string) { c.line("store<%s>(%s, %[1]s(%[3]s));", numberType(t), at.address(), value) }
	switch t.Kind {
	case manifest.Bool, manifest.Int, manifest.Float, manifest.Enum:
		store(place)
	case manifest.Set:
		store(fmt.Sprintf("wire.bits(%s, %d, %d, %q)", place, t.Least, t.Most, f.Name))
	case manifest.XY:
		store(fmt.Sprintf("wire.index(%s, %d, %d, %q)", place, t.Width, t.Height, f.Name))
	case manifest.Text:
		c.line("wire.putText(%s, %s, %d, %q);", at.address(), place, t.Len, f.Name)
	case manifest.Struct:
		c.line("write%s(%s, %s);", a.types[t.Name], place, at.address())
	default:
		switch {
		case t.Kind == manifest.Array:
			c.line("wire.checkCount(%s.length, %d, %[2]d, %q);", place, t.Len, f.Name)
		case t.ItemsOffset == 0:
			c.line("wire.checkCount(%s.length, i64(v.%s), %d, %q);", place, a.field(f.Counter.Name), t.Len, f.Name)
		default:
			c.line("wire.putCount(%s, %s.length, %d, %q);", at.address(), place, t.Len, f.Name)
		}
		i := index(depth)
		c.open("for (let %s = 0; %[1]s < %s.length; %[1]s++) {", i, place)
		a.write(c, f, t.Item, place+"["+i+"]", at.plus(t.ItemsOffset).item(i, t.Item.Size), depth+1)
		c.close("}")
	}
}
