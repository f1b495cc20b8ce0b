package generate

import (
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/game/manifest"
)

// javaScriptCode writes JavaScript, in which a message is its JSON, and its types are JSDoc.
type javaScriptCode struct {
	*names
	isTyped bool // whether the starter is TypeScript
}

func newJavaScript(m *manifest.Manifest) *javaScriptCode {
	same := func(name string) string { return name }
	global := reserve(sharedTypes, "Array BigInt Boolean Function Null Number Object Record String T Undefined Void")
	j := &javaScriptCode{names: newNames(m, global, pascal, same, same)}
	j.module = scriptModule
	return j
}

func (j *javaScriptCode) project() Project {
	messages, strategy := j.module+".js", "bot.js"
	if j.isTyped {
		strategy = "bot.ts"
	}
	return Project{Module: j.module, Messages: messages, Files: Files{messages: j.messages(), strategy: j.starter(messages)}}
}

func (j *javaScriptCode) messages() []byte {
	c := &code{indent: "  "}
	c.line("// %s\n", notice)
	c.comment("//", "Makes a script a bot for "+sentences(j.m.Title))
	if slices.ContainsFunc(j.m.Messages, func(m *manifest.Message) bool { return isInexact(m.Ask.Type) }) {
		c.line("\nimport { handle, restore } from \"ludus\";")
	} else {
		c.line("\nimport { handle } from \"ludus\";")
	}
	for _, t := range enums(j.m) {
		c.blank()
		j.enum(c, t)
	}
	for _, r := range records(j.m) {
		c.blank()
		j.declare(c, r)
	}
	for _, r := range records(j.m) {
		j.shape(c, r)
	}
	j.play(c)
	return c.Bytes()
}

func (j *javaScriptCode) enum(c *code, t *typ) {
	var lines []string
	for _, comment := range wordComments(t) {
		lines = append(lines, wrap(comment)...)
	}
	words := make([]string, len(t.Words))
	for i, word := range t.Words {
		words[i] = fmt.Sprintf("%q", word.Name)
	}
	c.block("", append(lines, fmt.Sprintf("@typedef {%s} %s", strings.Join(words, " | "), j.types[t.Name]))...)
}

func (j *javaScriptCode) declare(c *code, r record) {
	if len(fieldsOf(r.Type)) == 0 {
		c.block(j.summary(r), "@typedef {Record<string, never>} "+j.record(r))
		return
	}
	tags := []string{"@typedef {object} " + j.record(r)}
	for _, f := range fieldsOf(r.Type) {
		name := f.Name
		if f.Optional {
			name = "[" + name + "]"
		}
		tags = append(tags, fmt.Sprintf("@property {%s} %s", j.typeName(f.Type), name))
		for _, line := range wrap(j.about(f) + pairNote(f)) {
			tags = append(tags, "  "+line)
		}
	}
	c.block(j.summary(r), tags...)
}

func isBig(t *typ) bool { return t.Kind == manifest.Int && t.Size == 8 }

// isInexact reports whether JSON.parse can get a value of t wrong.
func isInexact(t *typ) bool {
	return contains(t, func(t *typ) bool { return t.Kind == manifest.Float || isBig(t) })
}

func (j *javaScriptCode) typeName(t *typ) string {
	switch t.Kind {
	case manifest.Bool:
		return "boolean"
	case manifest.Int, manifest.Float:
		if isBig(t) {
			return "bigint"
		}
		return "number"
	case manifest.Set:
		return "number[]"
	case manifest.XY:
		return "[number, number]"
	case manifest.Text:
		return "string"
	case manifest.Array, manifest.List:
		return j.typeName(t.Item) + "[]"
	}
	return j.types[t.Name]
}

// shape writes the table by which the SDK's restore mends a record.
func (j *javaScriptCode) shape(c *code, r record) {
	isAsked := slices.ContainsFunc(j.m.Messages, func(m *manifest.Message) bool {
		return contains(m.Ask.Type, func(t *typ) bool { return t == r.Type })
	})
	if !isAsked || !isInexact(r.Type) {
		return
	}
	c.open("\nconst shapeOf%s = {", j.record(r))
	for _, f := range fieldsOf(r.Type) {
		switch t := leaf(f.Type); {
		case t.Kind == manifest.Float:
			c.line("%s: Number,", f.Name)
		case isBig(t):
			c.line("%s: BigInt,", f.Name)
		case isInexact(t):
			c.line("%s: shapeOf%s,", f.Name, j.types[t.Name])
		}
	}
	c.close("};")
}

func (j *javaScriptCode) function(i int) string {
	result := j.replies[i]
	if isEmpty(j.m.Messages[i].Reply) {
		result = "void"
	}
	return fmt.Sprintf("(message: %s) => %s", j.asks[i], result)
}

func (j *javaScriptCode) play(c *code) {
	c.blank()
	if j.isSingle() {
		c.block("Makes a function the bot.", "@param {"+j.function(0)+"} strategy")
	} else {
		tags := []string{"@typedef {object} Bot"}
		for i, message := range j.m.Messages {
			tags = append(tags, fmt.Sprintf("@property {%s} %s", j.function(i), j.methods[i]))
			for _, line := range wrap(purpose(message)) {
				tags = append(tags, "  "+line)
			}
		}
		c.block("A strategy.", tags...)
		c.blank()
		c.block("Makes an object the bot.", "@template {Bot} T", "@param {T} strategy", "@returns {T}")
	}
	c.open("export function bot(strategy) {")
	for i, message := range j.m.Messages {
		function, parameters, argument := "strategy", "message", "message"
		if !j.isSingle() {
			function += "." + j.methods[i]
		}
		if contains(message.Ask.Type, isBig) {
			parameters, argument = "_, line", "restore(line, shapeOf"+j.asks[i]+")"
		} else if isInexact(message.Ask.Type) {
			argument = "restore(message, shapeOf" + j.asks[i] + ")"
		}
		c.open("handle(%q, Object, (%s) => {", message.Name, parameters)
		if isEmpty(message.Reply) {
			c.line("%s(%s);", function, argument)
			c.line("return {};")
		} else {
			c.line("return %s(%s);", function, argument)
		}
		c.close("});")
	}
	c.line("return strategy;")
	c.close("}")
}

func (j *javaScriptCode) starter(messages string) []byte {
	c := &code{indent: "  "}
	c.comment("//", starterNote(j.m, messages))
	c.line("\nimport { bot } from \"./%s\";", messages)
	if j.isTyped {
		c.line("import type * as game from \"./%s\";", messages)
	}
	c.blank()
	if !j.isSingle() {
		c.line("// Properties added here are kept from move to move.")
		c.open("export const strategy = bot({")
	}
	for i, message := range j.m.Messages {
		guesses, parameter := guessFields(message.Reply.Type, message.Ask.Type), "_message"
		if readsMessage(guesses) {
			parameter = "message"
		}
		signature := "(" + parameter + j.annotation(j.asks[i]) + ")"
		if !isEmpty(message.Reply) {
			signature += j.annotation(j.replies[i])
		}
		head, end := j.methods[i]+signature+" {", "},"
		if j.isSingle() {
			head, end = "export const strategy = bot("+signature+" => {", "});"
		} else if i > 0 {
			c.blank()
		}
		if c.block(purpose(message)); isEmpty(message.Reply) {
			c.line("%s%s", head, end)
			continue
		}
		c.open("%s", head)
		j.literal(c, guesses)
		c.close(end)
	}
	if !j.isSingle() {
		c.close("});")
	}
	for _, t := range guessedStructs(j.m, func(guess) bool { return true }) {
		if c.blank(); !j.isTyped {
			c.line("/** @returns {import(\"./%s\").%s} */", messages, j.types[t.Name])
		}
		c.open("function some%s()%s {", pascal(t.Name), j.annotation(j.types[t.Name]))
		j.literal(c, guessFields(t, nil))
		c.close("}")
	}
	return c.Bytes()
}

func (j *javaScriptCode) annotation(typeName string) string {
	if j.isTyped {
		return ": game." + typeName
	}
	return ""
}

func (j *javaScriptCode) literal(c *code, guesses []guess) {
	if len(guesses) == 0 {
		c.line("return {};")
		return
	}
	c.open("return {")
	for _, g := range guesses {
		c.comment("//", sentences(g.field.About))
		c.line("%s: %s,", g.field.Name, j.value(g))
	}
	c.close("};")
}

func (j *javaScriptCode) value(g guess) string {
	if from := g.from; from != nil {
		if g.from = nil; from.Type.Kind == manifest.Set && isBig(g.Type) {
			return fmt.Sprintf("BigInt(message.%s[0] ?? %s)", from.Name, g.literal())
		}
		return fmt.Sprintf("message.%s[0] ?? %s", from.Name, j.value(g))
	}
	switch g.Kind {
	case manifest.Bool:
		return "false"
	case manifest.Int, manifest.Float:
		if isBig(g.Type) {
			return g.literal() + "n"
		}
		return g.literal()
	case manifest.Enum:
		return fmt.Sprintf("%q", g.Words[0].Name)
	case manifest.Set:
		return fmt.Sprintf("[%d]", g.Least)
	case manifest.XY:
		return "[0, 0]"
	case manifest.Text:
		return `""`
	case manifest.Struct:
		return "some" + pascal(g.Name) + "()"
	}
	if g.count == 0 {
		return "[]"
	}
	return fmt.Sprintf("Array.from({ length: %d }, () => %s)", g.count, j.value(g.item()))
}
