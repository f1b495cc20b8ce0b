package generate

import (
	"fmt"
	"strings"

	"ludus/host/internal/game/manifest"
)

const rustKeywords = `abstract as async await become box break const continue crate do dyn else enum extern false final fn
	for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try
	type typeof unsafe unsized use virtual where while yield`

// rustCode writes Rust, in which a message is decoded into ordinary values.
type rustCode struct{ *names }

func newRust(m *manifest.Manifest) *rustCode {
	member := styled(snake, reserve(rustKeywords))
	global := reserve(sharedTypes, "Self String Vec Option Some None Ok Err Default Strategy")
	r := &rustCode{newNames(m, global, pascal, member, member)}
	r.module = moduleName(snake(m.Name), "_game", reserve(rustKeywords, "ffi wire referee testing lib main std core alloc"))
	return r
}

func (r *rustCode) project() Project {
	messages := "ludus/src/" + r.module + ".rs"
	c := code{indent: "    "}
	c.Write(r.messages("crate"))
	r.play(&c)
	return Project{Module: r.module, Messages: messages, Files: Files{messages: c.Bytes(), "src/lib.rs": r.starter(messages)}}
}

// variant spells an enum's word.
func (r *rustCode) variant(word string) string {
	if startsWithDigit(word) {
		return "_" + pascal(word)
	}
	return reserve("Self").avoid(pascal(word))
}

// messages returns a module with the types, and their encoding in both directions. The SDK's crate is called root.
func (r *rustCode) messages(root string) []byte {
	c := &code{indent: "    "}
	c.line("// %s\n", notice)
	c.comment("//!", "The messages of "+sentences(r.m.Title))
	c.line("\n// The game's author chose the names and wrote the comments.")
	c.line("#![allow(clippy::style, clippy::type_complexity)]\n\nuse %s::wire;\npub use wire::{Set, XY};", root)
	for _, t := range enums(r.m) {
		r.enum(c, t)
	}
	for _, record := range records(r.m) {
		r.declare(c, record)
	}
	for _, record := range records(r.m) {
		r.codec(c, record)
	}
	return c.Bytes()
}

func (r *rustCode) enum(c *code, t *typ) {
	c.line("\n#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]")
	c.open("pub enum %s {", r.types[t.Name])
	all := make([]string, len(t.Words))
	for i, word := range t.Words {
		if c.comment("///", sentences(word.About)); i == 0 {
			c.line("#[default]")
		}
		c.line("%s,", r.variant(word.Name))
		all[i] = "Self::" + r.variant(word.Name)
	}
	c.close("}")
	c.line("\n#[rustfmt::skip]")
	c.open("impl %s {", r.types[t.Name])
	c.line("/// Every value, in order.")
	c.line("pub const ALL_VALUES: [Self; %d] = [%s];", len(all), strings.Join(all, ", "))
	c.close("}")
}

// derivesDefault is false for a struct with a long array, for which the standard library has no Default.
func derivesDefault(t *typ) bool {
	for _, f := range t.Fields {
		for t := f.Type; t.Kind == manifest.Array; t = t.Item {
			if t.Len > 32 {
				return false
			}
		}
	}
	return true
}

func isCopy(t *typ) bool {
	return !contains(t, func(t *typ) bool { return t.Kind == manifest.List || t.Kind == manifest.Text })
}

func (r *rustCode) declare(c *code, record record) {
	c.blank()
	c.comment("///", r.summary(record))
	traits := "Clone, "
	if isCopy(record.Type) {
		traits += "Copy, "
	}
	if traits += "Debug, "; derivesDefault(record.Type) {
		traits += "Default, "
	}
	if traits += "PartialEq"; !contains(record.Type, func(t *typ) bool { return t.Kind == manifest.Float }) {
		traits += ", Eq, Hash"
	}
	c.line("#[derive(%s)]", traits)
	if len(fieldsOf(record.Type)) == 0 {
		c.line("pub struct %s {}", r.record(record))
		return
	}
	c.open("pub struct %s {", r.record(record))
	for _, f := range fieldsOf(record.Type) {
		c.comment("///", r.about(f))
		c.line("pub %s: %s,", r.field(f.Name), r.typeName(f.Type))
	}
	c.close("}")
}

func (r *rustCode) typeName(t *typ) string {
	switch t.Kind {
	case manifest.Bool:
		return "bool"
	case manifest.Int, manifest.Float:
		return numberType(t)
	case manifest.Set:
		return "Set"
	case manifest.XY:
		return "XY"
	case manifest.Text:
		return "String"
	case manifest.Array:
		return fmt.Sprintf("[%s; %d]", r.typeName(t.Item), t.Len)
	case manifest.List:
		return "Vec<" + r.typeName(t.Item) + ">"
	}
	return r.types[t.Name]
}

func (r *rustCode) codec(c *code, record record) {
	name, fields, bytes := r.record(record), fieldsOf(record.Type), "b"
	if len(fields) == 0 {
		bytes = "_"
	}
	c.line("\n#[rustfmt::skip]")
	c.open("impl %s {", name)
	c.line("/// Reads bytes that fit the manifest, as all that Ludus sends do.")
	c.open("pub fn decode(%s: &[u8]) -> Self {", bytes)
	c.open("Self {")
	for _, f := range fields {
		c.line("%s: %s,", r.field(f.Name), r.read(f.Type, f.Counter, offset{bytes: f.Offset}, 0))
	}
	c.close("}")
	c.close("}")
	c.blank()
	c.line("/// Writes this at the start of `b`, and returns its length. Panics if it does not fit the manifest.")
	c.open("pub fn encode(&self, b: &mut [u8]) -> usize {")
	c.line("wire::clear(b, %d);", record.Size)
	if record.hasKind() {
		c.line("wire::put(b, 0, %di32);", record.index)
	}
	for _, f := range fields {
		r.write(c, f, f.Type, "self."+r.field(f.Name), offset{bytes: f.Offset}, 0)
	}
	c.line("%s", record.length(func(tail *field) string { return "self." + r.field(tail.Name) + ".len()" }))
	c.close("}")
	c.close("}")
	if !derivesDefault(record.Type) {
		c.line("\nimpl Default for %s {\n    fn default() -> Self {\n        Self::decode(&[0; %d])\n    }\n}", name, record.Size)
	}
}

// read returns an expression for the value at a place in b.
func (r *rustCode) read(t *typ, counter *field, at offset, depth int) string {
	code := fmt.Sprintf("wire::get_code(b, %s, %d)", at, t.Size)
	switch t.Kind {
	case manifest.Bool:
		return code + " != 0"
	case manifest.Int, manifest.Float:
		return fmt.Sprintf("wire::get(b, %s)", at)
	case manifest.Enum:
		return fmt.Sprintf("%s::ALL_VALUES[%s as usize]", r.types[t.Name], code)
	case manifest.Set:
		return "Set(" + code + ")"
	case manifest.XY:
		return fmt.Sprintf("wire::cell(%s, %d)", code, t.Width)
	case manifest.Text:
		return fmt.Sprintf("wire::get_text(b, %s)", at)
	case manifest.Struct:
		return fmt.Sprintf("%s::decode(&b[%s..])", r.types[t.Name], at)
	}
	item := fmt.Sprintf("|%s| %s", index(depth), r.read(t.Item, nil, at.plus(t.ItemsOffset).item(index(depth), t.Item.Size), depth+1))
	switch {
	case t.Kind == manifest.Array:
		return "std::array::from_fn(" + item + ")"
	case counter != nil:
		return fmt.Sprintf("(0..wire::get_code(b, %d, %d) as usize).map(%s).collect()", counter.Offset, counter.Type.Size, item)
	}
	return fmt.Sprintf("(0..wire::get_count(b, %s)).map(%s).collect()", at, item)
}

// write encodes place, which is a field of self or, inside a loop, a reference.
func (r *rustCode) write(c *code, f *field, t *typ, place string, at offset, depth int) {
	value, reference := place, "&"+place
	if depth > 0 {
		value, reference = "*"+place, place
	}
	put := func(format string, args ...any) {
		c.line("wire::put_code(b, %s, %d, %s);", at, t.Size, fmt.Sprintf(format, args...))
	}
	switch t.Kind {
	case manifest.Bool, manifest.Enum:
		put("%s as u64", value)
	case manifest.Int, manifest.Float:
		c.line("wire::put(b, %s, %s);", at, value)
	case manifest.Set:
		put("wire::bits(%s, %d, %d, %q)", value, t.Least, t.Most, f.Name)
	case manifest.XY:
		put("wire::index(%s, %d, %d, %q)", value, t.Width, t.Height, f.Name)
	case manifest.Text:
		c.line("wire::put_text(b, %s, %s, %d, %q);", at, reference, t.Len, f.Name)
	case manifest.Struct:
		c.line("%s.encode(&mut b[%s..]);", place, at)
	default:
		if f.Counter != nil && depth == 0 {
			c.line("wire::check_count(%s.len(), self.%s.into(), %d, %q);", place, r.field(f.Counter.Name), t.Len, f.Name)
		} else if t.Kind == manifest.List {
			c.line("wire::put_count(b, %s, %s.len(), %d, %q);", at, place, t.Len, f.Name)
		}
		c.open("for (%s, item) in %s.iter().enumerate() {", index(depth), place)
		r.write(c, f, t.Item, "item", at.plus(t.ItemsOffset).item(index(depth), t.Item.Size), depth+1)
		c.close("}")
	}
}
