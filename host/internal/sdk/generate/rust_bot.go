package generate

import (
	"fmt"
	"strings"

	"ludus/host/internal/game/manifest"
)

// rustfmt's limits for a line, and for the body of a struct's literal that stays on one.
const rustWidth, rustLiteralWidth = 100, 18

// signature writes the head of the method that answers a message, as rustfmt would, up to end.
func (r *rustCode) signature(c *code, i int, parameter, qualifier, end string) {
	if !isEmpty(r.m.Messages[i].Reply) {
		end = " -> " + qualifier + r.replies[i] + end
	}
	parameter += ": &" + qualifier + r.asks[i]
	if line := fmt.Sprintf("fn %s(&mut self, %s)%s", r.methods[i], parameter, end); len(c.indent)+len(line) <= rustWidth {
		c.line("%s", line)
		return
	}
	c.open("fn %s(", r.methods[i])
	c.line("&mut self,")
	c.line("%s,", parameter)
	c.close(")" + end)
}

// play writes the trait that a strategy implements, and the macro that exports it.
func (r *rustCode) play(c *code) {
	c.line("\n/// A strategy. Name its type in the macro `play_%s!`.", r.module)
	c.open("pub trait Bot: Default {")
	for i, message := range r.m.Messages {
		c.comment("///", purpose(message))
		r.signature(c, i, "message", "", ";")
	}
	c.close("}")
	c.line(`
/// Makes a type that implements [%[1]sBot%[1]s] this module's player.
#[macro_export]
#[rustfmt::skip]
macro_rules! play_%[2]s {
    ($bot:ty) => {
        $crate::export_move!(%[3]s, %[2]s, $bot);
    };
}

/// # Safety
/// The buffer must hold this game's message.
#[doc(hidden)]
#[rustfmt::skip]`, "`", r.module, r.m.Export)
	c.open("pub unsafe fn answer(bot: &mut impl Bot) -> usize {")
	c.line("let b = crate::ffi::bytes();")
	if r.isSingle() {
		c.line("%s", r.answer(0))
	} else {
		c.open("match wire::get::<i32>(b, 0) {")
		for i := range r.m.Messages {
			c.line("%d => %s,", i, r.answer(i))
		}
		c.line("_ => 0,")
		c.close("}")
	}
	c.close("}")
}

func (r *rustCode) answer(i int) string {
	call := fmt.Sprintf("Bot::%s(bot, &%s::decode(b))", r.methods[i], r.asks[i])
	if isEmpty(r.m.Messages[i].Reply) {
		return "{ " + call + "; 0 }"
	}
	return call + ".encode(b)"
}

func (r *rustCode) starter(messages string) []byte {
	c := &code{indent: "    "}
	c.comment("//!", starterNote(r.m, messages))
	c.line("\nuse ludus::%s::*;\n\nludus::play_%[1]s!(Strategy);\n", r.module)
	c.line("/// Fields added here are kept from move to move.\n#[derive(Default)]\nstruct Strategy {}\n")
	c.open("impl Bot for Strategy {")
	for i, message := range r.m.Messages {
		if i > 0 {
			c.blank()
		}
		c.comment("///", purpose(message))
		guesses, parameter := guessFields(message.Reply.Type, message.Ask.Type), "_message"
		if readsMessage(guesses) {
			parameter = "message"
		}
		if isEmpty(message.Reply) {
			r.signature(c, i, parameter, "", " {}")
			continue
		}
		r.signature(c, i, parameter, "", " {")
		c.depth++
		r.literal(c, r.replies[i], message.Reply.Type, guesses)
		c.close("}")
	}
	c.close("}")
	for _, t := range guessedStructs(r.m, func(g guess) bool { return !g.isZero() }) {
		c.blank()
		c.open("fn some_%s() -> %s {", snake(t.Name), r.types[t.Name])
		r.literal(c, r.types[t.Name], t, guessFields(t, nil))
		c.close("}")
	}
	return c.Bytes()
}

func (r *rustCode) literal(c *code, name string, t *typ, guesses []guess) {
	parts, commented := make([]string, len(guesses)), false
	for i, g := range guesses {
		parts[i], commented = r.field(g.field.Name)+": "+r.value(g), commented || g.field.About != ""
	}
	isWhole := len(guesses) == len(t.Fields)
	if body := strings.Join(parts, ", "); isWhole && !commented && len(body) <= rustLiteralWidth {
		c.line("%s { %s }", name, body)
		return
	}
	if len(guesses) == 0 {
		c.line("%s::default()", name)
		return
	}
	c.open("%s {", name)
	for i, g := range guesses {
		c.comment("//", sentences(g.field.About))
		c.line("%s,", parts[i])
	}
	if !isWhole {
		c.line("..Default::default()")
	}
	c.close("}")
}

func (r *rustCode) value(g guess) string {
	if from := g.from; from != nil {
		first := "message." + r.field(from.Name) + ".first()"
		if from.Type.Kind == manifest.Set {
			return fmt.Sprintf("%s.unwrap_or(0) as %s", first, numberType(g.Type))
		}
		if g.from = nil; g.isZero() {
			return first + ".cloned().unwrap_or_default()"
		}
		return first + ".cloned().unwrap_or(" + r.value(g) + ")"
	}
	switch g.Kind {
	case manifest.Bool:
		return "false"
	case manifest.Int, manifest.Float:
		return g.literal()
	case manifest.Enum:
		return r.types[g.Name] + "::" + r.variant(g.Words[0].Name)
	case manifest.Set:
		return fmt.Sprintf("Set::default().with(%d)", g.Least)
	case manifest.XY:
		return "XY { x: 0, y: 0 }"
	case manifest.Text:
		return "String::new()"
	case manifest.Struct:
		if g.isZero() {
			return r.types[g.Name] + "::default()"
		}
		return "some_" + snake(g.Name) + "()"
	case manifest.List:
		if g.count == 0 {
			return "Vec::new()"
		}
		return fmt.Sprintf("vec![%s; %d]", r.value(g.item()), g.count)
	}
	if isCopy(g.Item) {
		return fmt.Sprintf("[%s; %d]", r.value(g.item()), g.count)
	}
	return "std::array::from_fn(|_| " + r.value(g.item()) + ")"
}
