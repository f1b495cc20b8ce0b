package generate

import (
	"fmt"

	"ludus/host/internal/game/manifest"
)

// result returns what follows the parameters of the function that answers a message.
func (g *goCode) result(i int, qualifier string) string {
	if isEmpty(g.m.Messages[i].Reply) {
		return ""
	}
	return qualifier + g.replies[i]
}

// play returns the file that exports the move function.
func (g *goCode) play() []byte {
	var c code
	c.line("// %s\n", notice)
	c.comment("//", fmt.Sprintf("Package %s makes a Go program a bot for %s", g.module, sentences(g.m.Title)))
	c.line("package %s\n\nimport (", g.module)
	if !g.isSingle() {
		c.line(`"ludus/abi/sdk/go/wire"`)
	}
	c.line("\"ludus/abi/sdk/go/internal/ffi\"\n)\n")
	strategy := fmt.Sprintf("func(*%s) %s", g.asks[0], g.result(0, ""))
	if !g.isSingle() {
		strategy = "Bot"
		c.line("// Bot is a strategy.\ntype Bot interface {")
		for i, message := range g.m.Messages {
			c.comment("//", g.methods[i]+" a"+purpose(message)[1:])
			c.line("%s(*%s) %s", g.methods[i], g.asks[i], g.result(i, ""))
		}
		c.line("}\n")
	}
	c.line("// Play sets the strategy. Call it from init. The next move overwrites a message, and its slices.")
	c.line("func Play(bot %s) { strategy = bot }\n\nvar strategy %[1]s\n\nvar current struct {", strategy)
	for i := range g.m.Messages {
		c.line("%s", g.asks[i])
	}
	c.line("}\n\nvar _ = move // the host calls it, which linters cannot see\n\n//go:wasmexport %s", g.m.Export)
	c.line("func move(length int32) int32 {\nif strategy == nil {\npanic(ffi.NoStrategy)\n}\nmessage := ffi.Buffer[:length]")
	if g.isSingle() {
		g.answer(&c, 0, "strategy")
	} else {
		c.line("switch wire.Get32(message, 0) {")
		for i := range g.m.Messages {
			c.line("case %d:", i)
			g.answer(&c, i, "strategy."+g.methods[i])
		}
		c.line("}\nreturn 0")
	}
	c.line("}")
	return formatGo(&c)
}

func (g *goCode) answer(c *code, i int, function string) {
	c.line("current.%s.Decode(message)", g.asks[i])
	if isEmpty(g.m.Messages[i].Reply) {
		c.line("%s(&current.%s)\nreturn 0", function, g.asks[i])
	} else {
		c.line("reply := %s(&current.%s)\nreturn int32(reply.Encode(ffi.Buffer[:]))", function, g.asks[i])
	}
}

func (g *goCode) starter(messages string) []byte {
	var c code
	qualifier := g.module + "."
	c.comment("//", starterNote(g.m, messages))
	c.line("package main\n\nimport \"ludus/abi/sdk/go/%s\"\n", g.module)
	function := reserve(goReserved(), g.module).avoid(camel(g.m.Messages[0].Name))
	if g.isSingle() {
		c.line("func init() { %sPlay(%s) }\n", qualifier, function)
	} else {
		c.line("func init() { %sPlay(&bot{}) }\n\n// Fields added here are kept from move to move.\ntype bot struct{}\n", qualifier)
	}
	for i, message := range g.m.Messages {
		if !g.isSingle() {
			function = "(*bot) " + g.methods[i]
		}
		c.comment("//", purpose(message))
		c.line("func %s(message *%s%s) %s {", function, qualifier, g.asks[i], g.result(i, qualifier))
		if !isEmpty(message.Reply) {
			c.line("var reply %s", g.result(i, qualifier))
			for _, guessed := range guessFields(message.Reply.Type, message.Ask.Type) {
				c.comment("//", sentences(guessed.field.About))
				g.assign(&c, guessed, "reply."+g.field(guessed.field.Name), 0)
			}
			c.line("return reply")
		}
		c.line("}\n")
	}
	c.line("// main never runs, but Go requires it.\nfunc main() {}")
	return formatGo(&c)
}

func (g *goCode) assign(c *code, v guess, place string, depth int) {
	qualifier := g.module + "."
	if v.from != nil {
		offers := "message." + g.field(v.from.Name)
		if v.from.Type.Kind == manifest.Set {
			c.line("if %s.Len() > 0 {\n%s = %s(%[1]s.Members()[0])\n}", offers, place, g.typeName(v.Type, ""))
		} else {
			c.line("if len(%s) > 0 {\n%s = %[1]s[0]\n}", offers, place)
		}
		if v.isZero() {
			return
		}
		c.Truncate(c.Len() - len("}\n"))
		c.line("} else {")
		defer c.line("}")
	}
	switch {
	case v.Kind == manifest.Bool:
		c.line("%s = false", place)
	case v.Kind == manifest.Int, v.Kind == manifest.Float:
		c.line("%s = %s", place, v.literal())
	case v.Kind == manifest.Enum:
		c.line("%s = %s%s", place, qualifier, g.words[v.Name][0])
	case v.Kind == manifest.Set:
		c.line("%s = %[1]s.With(%d)", place, v.Least)
	case v.Kind == manifest.Text:
		c.line(`%s = ""`, place)
	case v.isZero():
		c.line("%s = %s{}", place, g.typeName(v.Type, qualifier))
	case v.Kind == manifest.Struct:
		for _, part := range guessFields(v.Type, nil) {
			if !part.isZero() {
				g.assign(c, part, place+"."+g.field(part.field.Name), depth)
			}
		}
	default:
		if v.Kind == manifest.List {
			c.line("%s = make(%s, %d)", place, g.typeName(v.Type, qualifier), v.count)
		}
		if !v.item().isZero() {
			c.line("for %s := range %s {", index(depth), place)
			g.assign(c, v.item(), place+"["+index(depth)+"]", depth+1)
			c.line("}")
		}
	}
}
