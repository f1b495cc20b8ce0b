package generate

import (
	"fmt"
	"regexp"

	"ludus/host/internal/game/manifest"
)

var (
	zigKeywords = reserve(`addrspace align allowzero and anyframe anytype asm break callconv catch comptime const continue defer
		else enum errdefer error export extern fn for if inline linksection noalias noinline nosuspend opaque or orelse packed
		pub resume return struct suspend switch test threadlocal try union unreachable var volatile while`)
	// zigPrimitive matches the names that a field may have, and a declaration may not.
	zigPrimitive = regexp.MustCompile(`^([iuf]\d+|[iu]size|c_\w+|comptime_\w+|any(error|opaque)|bool|void|type|noreturn|null|undefined|true|false)$`)
)

// zigCode writes Zig, in which a message is read where it lies.
type zigCode struct{ *names }

func newZig(m *manifest.Manifest) *zigCode {
	declared := func(name, suffix string, taken scope) string {
		if zigKeywords[name] || zigPrimitive.MatchString(name) || taken[name] {
			return name + suffix
		}
		return name
	}
	method := func(name string) string { return declared(camel(name), "_", reserve("game ludus message self")) }
	z := &zigCode{newNames(m, reserve(sharedTypes, "List Text Wide"), pascal, method, zigField)}
	// ludus.zig has these as declarations, parameters or variables.
	z.module = declared(snake(m.Name), "_game", reserve("ludus ffi wire std random fill fuel log bytes rest count format arguments line writer param name default host testing"))
	return z
}

func zigField(name string) string {
	if name = snake(name); zigKeywords[name] || startsWithDigit(name) {
		return `@"` + name + `"`
	}
	return name
}

func (z *zigCode) project() Project {
	messages := "ludus/" + z.module + ".zig"
	return Project{Module: z.module, Messages: messages, Files: Files{messages: z.messages(), "bot.zig": z.starter(messages)}}
}

func (z *zigCode) messages() []byte {
	c := &code{indent: "    "}
	c.line("// %s\n", notice)
	c.comment("//!", sentences(z.m.Title)+" The next move overwrites a message. wire.zig describes lists, texts, sets and cells.")
	c.line("\nconst std = @import(\"std\");\nconst ffi = @import(\"ffi.zig\");\nconst wire = @import(\"wire.zig\");")
	for _, t := range enums(z.m) {
		c.blank()
		z.enum(c, t)
	}
	for _, r := range records(z.m) {
		c.blank()
		c.comment("///", z.summary(r))
		z.declare(c, r)
	}
	c.blank()
	z.play(c)
	return c.Bytes()
}

func (z *zigCode) enum(c *code, t *typ) {
	c.open("pub const %s = enum(u8) {", z.types[t.Name])
	for _, word := range t.Words {
		c.comment("///", sentences(word.About))
		c.line("%s,", zigField(word.Name))
	}
	c.close("};")
}

// isWide reports whether t is a bool or an enum that takes more than its one byte.
func isWide(t *typ) bool { return (t.Kind == manifest.Bool || t.Kind == manifest.Enum) && t.Size > 1 }

func (z *zigCode) declare(c *code, r record) {
	if len(r.Fields) == 0 {
		c.line("pub const %s = extern struct {};", z.record(r))
		return
	}
	c.open("pub const %s = extern struct {", z.record(r))
	if r.hasKind() {
		c.line("kind: i32 = %d,", r.index)
	}
	for _, f := range fieldsOf(r.Type) {
		c.comment("///", z.about(f))
		name, alignment, initial := z.typeName(f.Type), "", ""
		if isWide(f.Type) {
			alignment = fmt.Sprintf(" align(%d)", f.Type.Align)
		}
		if f.Optional {
			initial = " = std.mem.zeroes(" + name + ")"
		}
		c.line("%s: %s%s%s,", z.field(f.Name), name, alignment, initial)
		if isWide(f.Type) {
			c.line("_after_%s: [%d]u8 = @splat(0),", snake(f.Name), f.Type.Size-1)
		}
	}
	c.close("};")
}

func (z *zigCode) typeName(t *typ) string {
	switch t.Kind {
	case manifest.Bool:
		return "bool"
	case manifest.Int, manifest.Float:
		return numberType(t)
	case manifest.Set:
		return fmt.Sprintf("wire.Set(u%d)", 8*t.Size)
	case manifest.XY:
		return fmt.Sprintf("wire.XY(u%d, %d, %d)", 8*t.Size, t.Width, t.Height)
	case manifest.Text:
		return fmt.Sprintf("wire.List(u8, %d)", t.Len)
	case manifest.Array, manifest.List:
		item := z.typeName(t.Item)
		if isWide(t.Item) {
			item = fmt.Sprintf("wire.Wide(%s, %d)", item, t.Item.Size)
		}
		if t.ItemsOffset > 0 {
			return fmt.Sprintf("wire.List(%s, %d)", item, t.Len)
		}
		return fmt.Sprintf("[%d]%s", t.Len, item)
	}
	return z.types[t.Name]
}

func (z *zigCode) result(i int, qualifier string) string {
	if isEmpty(z.m.Messages[i].Reply) {
		return "void"
	}
	return qualifier + z.replies[i]
}

func (z *zigCode) play(c *code) {
	c.line("/// Makes `Bot` this module's player. Call it in a `comptime` block. `Bot` has:")
	for i := range z.m.Messages {
		c.line("/// - `pub fn %s(*Bot, *const %s) %s`", z.methods[i], z.asks[i], z.result(i, ""))
	}
	c.open("pub fn play(comptime Bot: type) void {")
	c.open("@export(&struct {")
	c.line("var bot: Bot = .{};\n")
	c.open("fn move(_: usize) callconv(.c) usize {")
	if z.isSingle() {
		z.answer(c, 0)
	} else {
		c.open("switch (ffi.message(i32).*) {")
		for i := range z.m.Messages {
			c.open("%d => {", i)
			z.answer(c, i)
			c.close("},")
		}
		c.line("else => return 0,")
		c.close("}")
	}
	c.close("}")
	c.close(fmt.Sprintf("}.move, .{ .name = %q });", z.m.Export))
	c.close("}")
}

func (z *zigCode) answer(c *code, i int) {
	reply := z.m.Messages[i].Reply
	call := fmt.Sprintf("bot.%s(ffi.message(%s))", z.methods[i], z.asks[i])
	switch {
	case isEmpty(reply):
		c.line("%s;", call)
		c.line("return 0;")
	case reply.Tail == nil:
		c.line("return ffi.reply(%s, %s);", z.replies[i], call)
	default:
		c.line("const reply = %s;", call)
		c.line("_ = ffi.reply(%s, reply);", z.replies[i])
		c.line("return %s;", record{Type: reply.Type, tail: reply.Tail}.length(func(tail *field) string {
			return "@as(usize, @intCast(" + z.count("reply", tail) + "))"
		}))
	}
}

func (z *zigCode) count(parent string, f *field) string {
	if f.Counter != nil {
		return parent + "." + z.field(f.Counter.Name)
	}
	return parent + "." + z.field(f.Name) + ".len"
}

func (z *zigCode) starter(messages string) []byte {
	c := &code{indent: "    "}
	c.comment("//!", starterNote(z.m, messages))
	c.line("\nconst ludus = @import(\"ludus\");\nconst game = ludus.%s;\n\ncomptime {\n    game.play(Bot);\n}\n", z.module)
	c.line("/// Fields added here are kept from move to move.")
	c.open("const Bot = struct {")
	for i, message := range z.m.Messages {
		if i > 0 {
			c.blank()
		}
		guesses, parameter := guessFields(message.Reply.Type, message.Ask.Type), "_"
		if readsMessage(guesses) {
			parameter = "message"
		}
		c.comment("///", purpose(message))
		head := fmt.Sprintf("pub fn %s(_: *Bot, %s: *const game.%s) %s", z.methods[i], parameter, z.asks[i], z.result(i, "game."))
		if isEmpty(message.Reply) {
			c.line("%s {}", head)
			continue
		}
		c.open("%s {", head)
		z.literal(c, "return ", guesses)
		c.close("}")
	}
	c.close("};")
	for _, t := range guessedStructs(z.m, func(guess) bool { return true }) {
		c.blank()
		z.literal(c, fmt.Sprintf("const some_%s: game.%s = ", snake(t.Name), z.types[t.Name]), guessFields(t, nil))
	}
	return c.Bytes()
}

func (z *zigCode) literal(c *code, before string, guesses []guess) {
	if len(guesses) == 0 {
		c.line("%s.{};", before)
		return
	}
	c.open("%s.{", before)
	for _, g := range guesses {
		c.comment("//", sentences(g.field.About))
		c.line(".%s = %s,", z.field(g.field.Name), z.value(g))
	}
	c.close("};")
}

func (z *zigCode) value(g guess) string {
	if from := g.from; from != nil {
		offers := "message." + z.field(from.Name)
		if g.from = nil; from.Type.Kind == manifest.Set {
			return fmt.Sprintf("%s.first() orelse %s", offers, z.value(g))
		}
		if from.Counter == nil {
			offers += ".items()"
		}
		if offers += "[0]"; isWide(g.Type) {
			offers += ".value"
		}
		return fmt.Sprintf("if (%s > 0) %s else %s", z.count("message", from), offers, z.value(g))
	}
	switch g.Kind {
	case manifest.Bool:
		return "false"
	case manifest.Int, manifest.Float:
		return g.literal()
	case manifest.Enum:
		return "." + zigField(g.Words[0].Name)
	case manifest.Set:
		return fmt.Sprintf(".of(&.{%d})", g.Least)
	case manifest.XY:
		return ".at(0, 0)"
	case manifest.Text:
		return `.of("")`
	case manifest.Struct:
		return "some_" + snake(g.Name)
	}
	switch {
	case g.ItemsOffset > 0:
		return ".empty"
	case g.count == 0:
		return "undefined"
	case isWide(g.Item):
		return "@splat(.{ .value = " + z.value(g.item()) + " })"
	}
	return "@splat(" + z.value(g.item()) + ")"
}
