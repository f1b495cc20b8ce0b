package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ludus/host/internal/game/manifest"
)

func (p *pythonCode) starter(messages string) []byte {
	body, imports := &code{indent: "    "}, reserve("bot")
	body.line("\n\n@bot")
	if !p.isSingle() {
		body.open("class Strategy:")
		body.docstring("Attributes added here are kept from move to move.")
	}
	for i, message := range p.m.Messages {
		imports[p.asks[i]] = true
		if p.isSingle() {
			body.define(p.methods[i], p.result(i), "message: "+p.asks[i])
		} else {
			body.blank()
			body.define(p.methods[i], p.result(i), "self", "message: "+p.asks[i])
		}
		if body.docstring(purpose(message)); !isEmpty(message.Reply) {
			imports[p.replies[i]] = true
			p.literal(body, p.replies[i], guessFields(message.Reply.Type, message.Ask.Type))
		}
		body.depth--
	}
	body.depth = 0
	for _, t := range guessedStructs(p.m, func(guess) bool { return true }) {
		imports[p.types[t.Name]] = true
		body.open("\n\ndef some_%s() -> %s:", snake(t.Name), p.types[t.Name])
		p.literal(body, p.types[t.Name], guessFields(t, nil))
		body.depth--
	}

	c := &code{indent: "    "}
	c.docstring(starterNote(p.m, messages))
	names := slices.SortedFunc(maps.Keys(imports), func(a, b string) int { // as isort has them: classes first
		if (a == "bot") != (b == "bot") {
			return strings.Compare(a, b)
		}
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
	if line := fmt.Sprintf("from %s import %s", p.module, strings.Join(names, ", ")); len(line) <= 120 {
		c.line("\n%s", line)
	} else {
		c.line("\nfrom %s import (\n    %s,\n)", p.module, strings.Join(names, ",\n    "))
	}
	return append(c.Bytes(), body.Bytes()...)
}

func (p *pythonCode) literal(c *code, name string, guesses []guess) {
	if len(guesses) == 0 {
		c.line("return %s()", name)
		return
	}
	c.open("return %s(", name)
	for _, g := range guesses {
		for _, line := range wrap(sentences(g.field.About)) {
			// Tools take orders from comments such as "type: int" and "# noqa".
			c.line("# %s", strings.NewReplacer(":", ";", "#", "no. ").Replace(line))
		}
		c.line("%s=%s,", p.field(g.field.Name), p.value(g))
	}
	c.close(")")
}

func (p *pythonCode) value(g guess) string {
	if from := g.from; from != nil {
		g.from = nil
		return fmt.Sprintf("message.%s[0] if message.%[1]s else %s", p.field(from.Name), p.value(g))
	}
	switch g.Kind {
	case manifest.Bool:
		return "False"
	case manifest.Int, manifest.Float:
		return g.literal()
	case manifest.Enum:
		return fmt.Sprintf("%q", g.Words[0].Name)
	case manifest.Set:
		return fmt.Sprintf("[%d]", g.Least)
	case manifest.XY:
		return "(0, 0)"
	case manifest.Text:
		return `""`
	case manifest.Struct:
		return "some_" + snake(g.Name) + "()"
	}
	if g.count == 0 {
		return "[]"
	}
	return fmt.Sprintf("[%s for _ in range(%d)]", p.value(g.item()), g.count)
}
