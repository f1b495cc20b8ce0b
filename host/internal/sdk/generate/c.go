package generate

import (
	"fmt"
	"strings"

	"ludus/host/internal/game/manifest"
)

// cReserved holds the keywords of C and C++, and what their usual headers declare that a name could be spelled like.
const cReserved = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
	co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete
	do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace
	new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
	return short signed sizeof static static_assert static_cast struct switch template this thread_local throw true try
	typedef typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq
	errno stdin stdout stderr complex noreturn size_t ptrdiff_t time_t clock_t
	int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`

// cCode writes C, in which a message is read where it lies.
type cCode struct {
	*names
	words map[string][]string // each enum's constants
}

func newC(m *manifest.Manifest) *cCode {
	module := snake(m.Name)
	if module == "ludus" || strings.HasPrefix(module, "ludus_") {
		module = "game_" + module
	}
	global := reserve(cReserved, m.Export)
	prefixed := func(name string) string { return module + "_" + snake(name) }
	function := func(name string) string { return global.take(prefixed("answer_" + name)) }
	// In C++ a field would hide a type of the same name.
	k := &cCode{newNames(m, global, prefixed, function, styled(snake, global)), map[string][]string{}}
	k.module = module
	for _, t := range enums(m) {
		for _, word := range t.Words {
			k.words[t.Name] = append(k.words[t.Name], global.take(strings.ToUpper(prefixed(t.Name+"_"+word.Name))))
		}
	}
	return k
}

func (k *cCode) project() Project {
	header := "ludus/" + k.module + ".h"
	return Project{Module: k.module, Messages: header, Files: Files{header: k.header(), "bot.c": k.starter(header)}}
}

func (k *cCode) header() []byte {
	c := &code{indent: "    "}
	c.line("// %s\n", notice)
	c.comment("//", sentences(k.m.Title)+" Include this in C or C++, and define the functions that it declares.")
	c.line("#ifndef LUDUS_GAME_%s_H\n#define LUDUS_GAME_%[1]s_H\n\n#include \"ludus.h\"\n", strings.ToUpper(k.module))
	c.line("#ifdef __cplusplus\nextern \"C\" {\n#endif")
	for _, t := range enums(k.m) {
		c.line("\ntypedef uint8_t %s;", k.types[t.Name])
		k.enum(c, t)
	}
	for _, r := range records(k.m) {
		if r.Size > 0 {
			c.blank()
			c.comment("//", k.summary(r))
			k.declare(c, r)
		}
	}
	c.line("\n// The strategy. The next move overwrites a message. A reply is all zeros to begin with.")
	for i, message := range k.m.Messages {
		c.blank()
		c.comment("//", purpose(message))
		c.line("%s;", k.signature(i))
	}
	c.blank()
	k.move(c)
	c.line("\n#ifdef __cplusplus\n}\n#endif\n\n#endif")
	return c.Bytes()
}

func (k *cCode) enum(c *code, t *typ) {
	c.open("enum {")
	for i, word := range t.Words {
		c.comment("//", sentences(word.About))
		c.line("%s,", k.words[t.Name][i])
	}
	c.close("};")
}

func (k *cCode) declare(c *code, r record) {
	c.open("typedef struct {")
	if r.hasKind() {
		c.line("int32_t kind;")
	}
	for _, f := range fieldsOf(r.Type) {
		c.comment("//", k.about(f)+" "+k.usage(leaf(f.Type)))
		k.member(c, f.Type, k.field(f.Name))
	}
	c.close("} " + k.record(r) + ";")
}

// usage explains a type that C shows as a plain integer.
func (k *cCode) usage(t *typ) string {
	switch {
	case t.Kind == manifest.Set:
		return "Bit n is set for the member n."
	case t.Kind == manifest.XY:
		return fmt.Sprintf("It is y * %d + x.", t.Width)
	case t.Kind == manifest.Text:
		return "It is UTF-8, with no 0 at its end."
	case t.Kind == manifest.Bool && t.Size > 1:
		return "0 or 1."
	case t.Kind == manifest.Enum && t.Size > 1:
		return "A " + k.types[t.Name] + "."
	}
	return ""
}

func (k *cCode) member(c *code, t *typ, declarator string) {
	switch {
	case t.Kind == manifest.Text:
		c.line("struct { uint32_t length; char bytes[%d]; } %s;", t.Len, declarator)
	case t.ItemsOffset > 0:
		c.open("struct {")
		c.line("uint32_t count;")
		k.member(c, t.Item, fmt.Sprintf("at[%d]", t.Len))
		c.close("} " + declarator + ";")
	case isSequence(t):
		k.member(c, t.Item, fmt.Sprintf("%s[%d]", declarator, t.Len))
	default:
		c.line("%s %s;", k.typeName(t), declarator)
	}
}

func (k *cCode) typeName(t *typ) string {
	switch {
	case t.Kind == manifest.Struct, t.Kind == manifest.Enum && t.Size == 1 && k.types[t.Name] != "":
		return k.types[t.Name]
	case t.Kind == manifest.Bool && t.Size == 1:
		return "bool"
	}
	return strings.NewReplacer("f32", "float", "f64", "double", "u", "uint", "i", "int").Replace(numberType(t)) +
		map[bool]string{false: "_t"}[t.Kind == manifest.Float]
}

// parameters returns a choice for a message and one for its reply, without those that have no fields.
func (k *cCode) parameters(i int, ask, reply string) string {
	var list []string
	if !isEmpty(k.m.Messages[i].Ask) {
		list = append(list, ask)
	}
	if !isEmpty(k.m.Messages[i].Reply) {
		list = append(list, reply)
	}
	return strings.Join(list, ", ")
}

func (k *cCode) signature(i int) string {
	list := k.parameters(i, "const "+k.asks[i]+" *message", k.replies[i]+" *reply")
	if list == "" {
		list = "void"
	}
	return fmt.Sprintf("void %s(%s)", k.methods[i], list)
}

func (k *cCode) move(c *code) {
	c.open("LUDUS_EXPORT(%q) int32_t %[1]s(int32_t length) {", k.m.Export)
	c.line("const void *message = ludus_buffer(length);")
	if k.isSingle() {
		if isEmpty(k.m.Messages[0].Ask) {
			c.line("(void)message;")
		}
		k.answer(c, 0)
	} else {
		for i := range k.m.Messages {
			c.open("if (*(const int32_t *)message == %d) {", i)
			k.answer(c, i)
			c.close("}")
		}
		c.line("return 0;")
	}
	c.close("}")
}

func (k *cCode) answer(c *code, i int) {
	reply := k.m.Messages[i].Reply
	call := fmt.Sprintf("%s(%s);", k.methods[i], k.parameters(i, "(const "+k.asks[i]+" *)message", "&reply"))
	if isEmpty(reply) {
		c.line("%s", call)
		c.line("return 0;")
		return
	}
	c.line("static %s reply;", k.replies[i])
	c.line("__builtin_memset(&reply, 0, sizeof reply);")
	c.line("%s", call)
	length := "sizeof reply"
	if tail := reply.Tail; tail != nil {
		// A count that is too great is sent as it is, so that Ludus names the mistake.
		c.line("uint32_t count = (uint32_t)%s;", k.count("reply.", tail))
		length = record{Type: reply.Type, tail: tail}.length(func(*field) string { return fmt.Sprintf("(count <= %d ? count : 0)", tail.Type.Len) })
	}
	c.line("return ludus_reply(&reply, %s);", length)
}

// count returns an expression for the number of items in a field of parent, which ends in . or ->.
func (k *cCode) count(parent string, f *field) string {
	switch {
	case f.Counter != nil:
		return parent + k.field(f.Counter.Name)
	case f.Type.Kind == manifest.Text:
		return parent + k.field(f.Name) + ".length"
	}
	return parent + k.field(f.Name) + ".count"
}

func (k *cCode) starter(header string) []byte {
	c := &code{indent: "    "}
	c.comment("//", starterNote(k.m, header))
	c.line("#include %q", header)
	for i, message := range k.m.Messages {
		c.blank()
		c.comment("//", purpose(message))
		c.open("%s {", k.signature(i))
		guesses := guessFields(message.Reply.Type, message.Ask.Type)
		if !isEmpty(message.Ask) && !readsMessage(guesses) {
			c.line("(void)message;")
		}
		before := c.Len()
		for _, g := range guesses {
			if g.Kind <= manifest.Float || !g.isZero() || g.from != nil {
				c.comment("//", sentences(g.field.About))
				k.assign(c, g, "reply->"+k.field(g.field.Name), 0)
				k.choose(c, g)
			}
		}
		if !isEmpty(message.Reply) && c.Len() == before {
			c.line("(void)reply;")
		}
		c.close("}")
	}
	return c.Bytes()
}

// choose replaces a guess by the first that the message offers.
func (k *cCode) choose(c *code, g guess) {
	if g.from == nil {
		return
	}
	place, offers := "reply->"+k.field(g.field.Name), "message->"+k.field(g.from.Name)
	switch {
	case g.from.Type.Kind == manifest.Set:
		c.line("if (%s) %s = (%s)__builtin_ctzll((uint64_t)%[1]s); // its least member", offers, place, k.typeName(g.Type))
	case g.from.Counter != nil:
		c.line("if (%s > 0) %s = %s[0];", k.count("message->", g.from), place, offers)
	default:
		c.line("if (%s > 0) %s = %s.at[0];", k.count("message->", g.from), place, offers)
	}
}

func (k *cCode) assign(c *code, g guess, place string, depth int) {
	switch g.Kind {
	case manifest.Bool:
		c.line("%s = false;", place)
	case manifest.Int, manifest.XY:
		c.line("%s = %s;", place, g.literal())
	case manifest.Float:
		c.line("%s = %s%s;", place, g.literal(), map[int]string{4: "f"}[g.Size])
	case manifest.Enum:
		c.line("%s = %s;", place, k.words[g.Name][0])
	case manifest.Set:
		c.line("%s = (%s)1 << %d;", place, k.typeName(g.Type), g.Least)
	case manifest.Struct:
		for _, part := range guessFields(g.Type, nil) {
			if !part.isZero() {
				k.assign(c, part, place+"."+k.field(part.field.Name), depth)
			}
		}
	case manifest.Array, manifest.List: // a list with items is counted by another field
		if !g.item().isZero() {
			c.open("for (int %s = 0; %[1]s < %d; %[1]s++) {", index(depth), g.count)
			k.assign(c, g.item(), place+"["+index(depth)+"]", depth+1)
			c.close("}")
		}
	}
}
