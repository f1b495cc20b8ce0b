package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ludus/host/internal/game/manifest"
)

const pythonKeywords = `False None True and as assert async await break class continue def del elif else except finally for from
	global if import in is lambda nonlocal not or pass raise return try while with yield`

// pythonCode writes Python, in which a message is its JSON, with a class put on it.
type pythonCode struct{ *names }

func newPython(m *manifest.Manifest) *pythonCode {
	global := reserve(sharedTypes, pythonKeywords, "Any B Callable Literal Protocol Record Sequence Strategy TypeVar I O")
	// In a class, a field would hide a type of the same name.
	builtIn := reserve("bool int float str list parse self mro l")
	member := func(name string) string { return global.avoid(builtIn.avoid(name)) }
	functions := reserve(pythonKeywords, "bot l range")
	for _, t := range m.Types {
		functions["some_"+snake(t.Name)] = true // a starter's helpers
	}
	p := &pythonCode{newNames(m, global, pascal, styled(snake, functions), member)}
	p.module = scriptModule
	return p
}

func (p *pythonCode) project() Project {
	messages := p.module + ".py"
	return Project{Module: p.module, Messages: messages, Files: Files{messages: p.messages(), "bot.py": p.starter(messages)}}
}

// docstring writes text, if there is any, and then a list.
func (c *code) docstring(text string, list ...string) {
	lines := wrap(text)
	for _, item := range list {
		lines = append(lines, wrap(item)...)
	}
	switch len(lines) {
	case 0:
	case 1:
		c.line(`"""%s"""`, lines[0])
	default:
		lines[0] = `"""` + lines[0]
		for _, line := range append(lines, `"""`) {
			c.line("%s", line)
		}
	}
}

func (p *pythonCode) messages() []byte {
	body := &code{indent: "    "}
	for _, t := range enums(p.m) {
		body.blank()
		p.enum(body, t)
	}
	for _, r := range records(p.m) {
		p.declare(body, r)
	}
	p.repairs(body)
	p.play(body)

	c := &code{indent: "    "}
	c.line("# %s\n", notice)
	c.docstring("Makes a script a bot for " + sentences(p.m.Title))
	c.blank()
	imports := func(module string, names map[string]bool) {
		if maps.DeleteFunc(names, func(_ string, used bool) bool { return !used }); len(names) > 0 {
			c.line("from %s import %s", module, strings.Join(slices.Sorted(maps.Keys(names)), ", "))
		}
	}
	imports("collections.abc", scope{"Callable": p.isSingle(), "Sequence": uses(p.m, manifest.XY)})
	c.line("from dataclasses import dataclass")
	imports("typing", scope{"Any": true, "Literal": len(enums(p.m)) > 0, "Protocol": !p.isSingle(), "TypeVar": !p.isSingle()})
	c.line("\nfrom ludus import Record, handle")
	return append(c.Bytes(), body.Bytes()...)
}

func (p *pythonCode) enum(c *code, t *typ) {
	if len(t.Words) == 1 {
		c.line("%s = Literal[%q]", p.types[t.Name], t.Words[0].Name)
	} else {
		c.open("%s = Literal[", p.types[t.Name])
		for _, word := range t.Words {
			c.line("%q,", word.Name)
		}
		c.close("]")
	}
	if comments := wordComments(t); len(comments) > 0 {
		c.docstring("One of its words.", comments...)
	}
}

func (p *pythonCode) declare(c *code, r record) {
	c.line("\n\n@dataclass(eq=False, kw_only=True)")
	c.open("class %s(Record):", p.record(r))
	c.docstring(p.summary(r))
	for i, f := range fieldsOf(r.Type) {
		if i == 0 {
			c.blank()
		}
		if f.Optional {
			c.line("%s: %s | None = None", p.field(f.Name), p.typeName(f.Type))
		} else {
			c.line("%s: %s", p.field(f.Name), p.typeName(f.Type))
		}
		c.docstring(p.about(f) + pairNote(f))
	}
	c.depth--
}

func (p *pythonCode) typeName(t *typ) string {
	switch t.Kind {
	case manifest.Bool:
		return "bool"
	case manifest.Int:
		return "int"
	case manifest.Float:
		return "float"
	case manifest.Set:
		return "list[int]"
	case manifest.XY:
		return "Sequence[int]"
	case manifest.Text:
		return "str"
	case manifest.Array, manifest.List:
		return "list[" + p.typeName(t.Item) + "]"
	}
	return p.types[t.Name]
}

// needsRepair reports whether a value of t is not quite what its JSON gives.
// A float may be the text "NaN", and a renamed field needs its class.
func (p *pythonCode) needsRepair(t *typ) bool {
	return contains(t, func(t *typ) bool {
		return t.Kind == manifest.Float || slices.ContainsFunc(t.Fields, func(f field) bool { return p.field(f.Name) != f.Name })
	})
}

// repairs writes what makes messages match their classes, if any do not.
func (p *pythonCode) repairs(c *code) {
	var aliases []string
	for _, r := range records(p.m) {
		for _, f := range fieldsOf(r.Type) {
			if name := p.field(f.Name); name != f.Name {
				aliases = append(aliases, fmt.Sprintf("_alias(\n    %s,\n    %q,\n    %q,\n)", p.record(r), name, f.Name))
				if short := fmt.Sprintf("_alias(%s, %q, %q)", p.record(r), name, f.Name); len(short) <= 120 {
					aliases[len(aliases)-1] = short
				}
			}
		}
	}
	if len(aliases) > 0 {
		c.line(`

def _alias(form: type[Record], name: str, key: str) -> None:
    """Gives a field a name that Python allows."""
    setattr(form, name, property(lambda self: self[key], lambda self, value: self.__dict__.update({key: value})))

`)
		c.line("%s", strings.Join(aliases, "\n"))
	}
	if !slices.ContainsFunc(p.m.Messages, func(m *manifest.Message) bool { return p.needsRepair(m.Ask.Type) }) {
		return
	}
	c.line(`

def _restore(value: Any, form: Any) -> Any:
    """Gives structs their classes, and turns "NaN" and "Infinity" into floats."""
    if type(value) is list:
        return [_restore(item, form) for item in value]
    if form is float:
        return float(value)
    value.__class__, fields = form, value.__dict__
    for key, inner in _PARTS[form].items():
        if type(fields[key]) is not float:
            fields[key] = _restore(fields[key], inner)
    return value

`)
	c.open("_PARTS: dict[Any, dict[str, Any]] = {")
	for _, r := range records(p.m) {
		if r.isReply || !p.needsRepair(r.Type) {
			continue
		}
		parts := slices.DeleteFunc(fieldsOf(r.Type), func(f *field) bool { return !p.needsRepair(f.Type) })
		if len(parts) == 0 {
			c.line("%s: {},", p.record(r))
			continue
		}
		c.open("%s: {", p.record(r))
		for _, f := range parts {
			c.line("%q: %s,", f.Name, p.typeName(leaf(f.Type)))
		}
		c.close("},")
	}
	c.close("}")
}

func (p *pythonCode) result(i int) string {
	if isEmpty(p.m.Messages[i].Reply) {
		return "None"
	}
	return p.replies[i]
}

// define writes the head of a function, on one line if it fits.
func (c *code) define(name, result string, parameters ...string) {
	if line := fmt.Sprintf("def %s(%s) -> %s:", name, strings.Join(parameters, ", "), result); len(line)+len(c.indent)*c.depth <= 120 {
		c.open("%s", line)
		return
	}
	c.open("def %s(", name)
	for _, parameter := range parameters {
		c.line("%s,", parameter)
	}
	c.close(") -> " + result + ":")
	c.depth++
}

func (p *pythonCode) play(c *code) {
	if p.isSingle() {
		c.line("\n\n_Strategy = Callable[[%s], %s]\n\n", p.asks[0], p.result(0))
		c.open("def bot(strategy: _Strategy) -> _Strategy:")
		c.docstring("Makes a function the bot.")
		p.handler(c, 0, "strategy")
	} else {
		c.open("\n\nclass Bot(Protocol):")
		c.docstring("A strategy.")
		for i, message := range p.m.Messages {
			c.blank()
			c.define(p.methods[i], p.result(i), "self", "message: "+p.asks[i], "/")
			c.docstring(purpose(message))
			c.depth--
		}
		c.close("\n\nB = TypeVar(\"B\", bound=Bot)\n\n")
		c.open("def bot(strategy: type[B]) -> type[B]:")
		c.docstring("Makes a class the bot. Each match has a new instance, made without arguments.")
		c.line("made: list[Bot] = []\n")
		c.line("def instance() -> Bot:\n        if not made:\n            made.append(strategy())\n        return made[0]")
		for i := range p.m.Messages {
			p.handler(c, i, "instance()."+p.methods[i])
		}
	}
	c.line("return strategy")
	c.depth--
}

func (p *pythonCode) handler(c *code, i int, function string) {
	message, name := p.m.Messages[i], "answer_"+snake(p.m.Messages[i].Name)
	c.blank()
	c.open("def %s(message: Any) -> object:", name)
	if p.needsRepair(message.Ask.Type) {
		c.line("_restore(message, %s)", p.asks[i])
	}
	switch {
	case isEmpty(message.Reply):
		c.line("%s(message)", function)
		c.line("return {}")
	case slices.ContainsFunc(message.Reply.Fields, func(f field) bool { return f.Optional }):
		c.line("reply: object = %s(message)", function)
		c.line("return {k: v for k, v in vars(reply).items() if v is not None} if isinstance(reply, Record) else reply")
	default:
		c.line("return %s(message)", function)
	}
	c.depth--
	c.blank()
	c.line("handle(%q, %s, %s, strategy)", message.Name, p.asks[i], name)
}
