package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ludus/host/internal/game/manifest"
)

// assemblyStarter writes a starter, and notes which names it must import.
type assemblyStarter struct {
	*assemblyCode
	code
	imports scope
}

func (a *assemblyCode) starter(messages string) []byte {
	s := &assemblyStarter{assemblyCode: a, code: code{indent: "  "}, imports: reserve("play")}
	if a.isSingle() {
		s.function(0, "function answer")
		s.line("\nplay(answer);")
	} else {
		s.imports["Bot"] = true
		s.line("/** Fields added here are kept from move to move. */")
		s.open("class Strategy implements Bot {")
		for i := range a.m.Messages {
			if i > 0 {
				s.blank()
			}
			s.function(i, a.methods[i])
		}
		s.close("}")
		s.line("\nplay(new Strategy());")
	}
	var c code
	c.comment("//", starterNote(a.m, messages))
	c.line("\nimport { %s } from \"./ludus/%s\";\n", strings.Join(slices.Sorted(maps.Keys(s.imports)), ", "), a.module)
	c.line("export { ludus_buffer, %s } from \"./ludus/%s\";\n", a.m.Export, a.module)
	return append(c.Bytes(), s.Bytes()...)
}

func (s *assemblyStarter) function(i int, name string) {
	message := s.m.Messages[i]
	s.imports[s.asks[i]] = true
	s.block(purpose(message))
	head := fmt.Sprintf("%s(message: %s): %s", name, s.asks[i], s.result(i))
	if isEmpty(message.Reply) {
		s.line("%s {}", head)
		return
	}
	s.imports[s.replies[i]] = true
	s.open("%s {", head)
	s.line("const reply = new %s();", s.replies[i])
	for _, g := range guessFields(message.Reply.Type, message.Ask.Type) {
		place := "reply." + s.field(g.field.Name)
		if g.Kind <= manifest.Text || !g.isZero() || g.from != nil {
			s.comment("//", sentences(g.field.About))
			s.fill(g, place, 0, false)
		}
		if g.from != nil {
			first := "message." + s.field(g.from.Name) + "[0]"
			if g.from.Type.Kind == manifest.Set {
				first = convert(numberType(g.Type), "i32", first)
			}
			s.line("if (message.%s.length > 0) %s = %s;", s.field(g.from.Name), place, first)
		}
	}
	s.line("return reply;")
	s.close("}")
}

// zeroOf is zero, in a file that lacks the SDK's own imports.
func (s *assemblyStarter) zeroOf(t *typ) string {
	if t.Kind == manifest.XY || t.Name != "" {
		s.imports[s.typeName(t)] = true
	}
	if t.Kind == manifest.Array {
		return "[]" // its items are pushed next
	}
	return s.zero(t)
}

// fill gives place its value. It holds a zero already, unless it is a sequence that isNew.
func (s *assemblyStarter) fill(g guess, place string, depth int, isNew bool) {
	switch g.Kind {
	case manifest.Int, manifest.Float:
		s.line("%s = %s;", place, g.literal())
	case manifest.Set:
		s.line("%s = [%d];", place, g.Least)
	case manifest.Struct:
		for _, part := range guessFields(g.Type, nil) {
			if !part.isZero() {
				s.fill(part, place+"."+s.field(part.field.Name), depth, false)
			}
		}
	case manifest.Array, manifest.List:
		if g.count == 0 {
			return
		}
		isNew = isNew || g.Kind == manifest.List
		s.open("for (let %s = 0; %[1]s < %d; %[1]s++) {", index(depth), g.count)
		if isNew {
			s.line("%s.push(%s);", place, s.zeroOf(g.Item))
		}
		if !g.item().isZero() || isNew && g.Item.Kind == manifest.Array {
			s.fill(g.item(), place+"["+index(depth)+"]", depth+1, isNew)
		}
		s.close("}")
	default:
		s.line("%s = %s;", place, s.zeroOf(g.Type))
	}
}
