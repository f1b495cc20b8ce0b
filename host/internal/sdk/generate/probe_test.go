package generate

import (
	"fmt"
	"strings"

	"ludus/host/internal/game/manifest"
)

// Path leads into a message, by the names of fields and the indices of items.
type Path []any

// probeSyntax is how a language writes a strategy that copies parts of a message into its reply.
type probeSyntax struct {
	*names
	file     string // takes the module and the functions
	function string // takes the method, the message's type, the reply's, and the assignments
	assign   string // takes the field and the value
	item     func(of *typ, index int) string
}

func probeSyntaxOf(language string, m *manifest.Manifest) probeSyntax {
	plain := func(_ *typ, index int) string { return fmt.Sprintf("[%d]", index) }
	switch language {
	case "go":
		return probeSyntax{
			newGo(m).names, "package main\nimport game \"ludus/abi/sdk/go/%s\"\ntype bot struct{}\nfunc init() { game.Play(bot{}) }\nfunc main() {}\n%s",
			"func (bot) %s(message *game.%s) game.%s { return game.%[3]s{%s} }\n", "%s: message%s, ", plain,
		}
	case "rust":
		return probeSyntax{
			newRust(m).names, "use ludus::%s::*;\nludus::play_%[1]s!(S);\n#[derive(Default)] struct S;\nimpl Bot for S {\n%s}",
			"fn %s(&mut self, message: &%s) -> %s { %[3]s {%s} }\n", "%s: message%s.clone(), ", plain,
		}
	case "c":
		return probeSyntax{
			newC(m).names, "#include \"ludus/%s.h\"\n%s", "void %s(const %s *message, %s *reply) {%s}\n",
			"_Static_assert(sizeof reply->%s == sizeof (*message)%s, \"\"); __builtin_memcpy(&reply->%[1]s, &(*message)%[2]s, sizeof reply->%[1]s);\n",
			func(of *typ, index int) string {
				return map[bool]string{true: ".at"}[of.ItemsOffset > 0] + plain(of, index)
			},
		}
	case "zig":
		return probeSyntax{
			newZig(m).names, "const game = @import(\"ludus\").%s;\ncomptime { game.play(Bot); }\nconst Bot = struct {\n%s};",
			"pub fn %s(_: *Bot, message: *const game.%s) game.%s { return .{%s}; }\n", ".%s = message%s, ",
			func(of *typ, index int) string {
				return map[bool]string{true: ".items()"}[of.ItemsOffset > 0] + plain(of, index) + map[bool]string{true: ".value"}[isWide(of.Item)]
			},
		}
	case "assemblyscript":
		return probeSyntax{
			newAssemblyScript(m).names,
			"import * as game from \"./ludus/%s\";\nimport { Bot } from \"./ludus/%[1]s\";\nexport { ludus_buffer, " + m.Export + " } from \"./ludus/%[1]s\";\n" +
				"class S implements Bot {\n%s}\ngame.play(new S());",
			"%s(message: game.%s): game.%s { const reply = new game.%[3]s(); %s return reply; }\n", "reply.%s = message%s; ", plain,
		}
	case "python":
		return probeSyntax{
			newPython(m).names, "from %s import *\n@bot\nclass S:\n%s",
			"    def %s(self, message: %s): return %s(%s)\n", "%s=message%s, ", plain,
		}
	}
	return probeSyntax{
		newJavaScript(m).names, "import { bot } from \"./%s.js\";\nbot({\n%s});",
		"%s(message /* %s, %s */) { return {%s}; },\n", "%s: message%s, ", plain,
	}
}

// Probe returns a strategy that fills field j of reply i from paths[i][j].
func Probe(language string, m *manifest.Manifest, paths [][]Path) string {
	s := probeSyntaxOf(language, m)
	var functions strings.Builder
	for i, message := range m.Messages {
		var assignments strings.Builder
		for j, f := range message.Reply.Fields {
			fmt.Fprintf(&assignments, s.assign, s.field(f.Name), s.spell(message.Ask.Type, paths[i][j]))
		}
		fmt.Fprintf(&functions, s.function, s.methods[i], s.asks[i], s.replies[i], &assignments)
	}
	return fmt.Sprintf(s.file, s.module, &functions)
}

func (s probeSyntax) spell(t *typ, path Path) string {
	if len(path) == 0 {
		return ""
	}
	for _, f := range t.Fields {
		if f.Name == path[0] {
			return "." + s.field(f.Name) + s.spell(f.Type, path[1:])
		}
	}
	return s.item(t, path[0].(int)) + s.spell(t.Item, path[1:])
}
