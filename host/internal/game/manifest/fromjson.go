package manifest

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ludus/host/internal/text"
)

// ErrNotJSON is in the error for a line that is not JSON at all.
var ErrNotJSON = errors.New("is not JSON")

// AppendBinary appends to dst the binary form of a line of JSON, with zeros
// in all padding. It allocates only to grow dst, and for strings with escapes.
// An error is a whole reason, fit to show to the line's author, and dst is
// then returned as it was.
//
// Whatever the bytes can hold is let through for the game to judge, as it
// would a compiled bot's: any number in place of an enum's word, or a NaN.
func (l *Layout) AppendBinary(dst, line []byte) ([]byte, error) {
	grown := slices.Grow(dst, l.Size)
	data := grown[len(dst) : len(dst)+l.Size]
	clear(data)
	s := scanner{line: line}
	wrong := l.read(&s, data)
	if s.peek(); wrong == nil && s.at < len(line) {
		wrong = mistakef("goes on after its end")
	}
	if wrong != nil {
		return dst, l.refuse(line, wrong)
	}
	if l.Tail != nil && l.Tail.Optional && l.Tail.count(data) == 0 {
		return grown[:len(dst)+l.Tail.Offset], nil
	}
	return grown[:len(dst)+l.length(data)], nil
}

func (l *Layout) read(s *scanner, data []byte) *mistake {
	switch {
	case l.kind != noKind: // the kind may be left out
		l.Fields[0].Type.store(data, uint64(l.kind))
		if wrong := l.readStruct(s, data, 1); wrong != nil {
			return wrong
		}
		return l.checkKind(data)
	case s.peek() == 'n': // a function that returned nothing, and never a bare NaN
		if len(l.Fields) == 0 && s.takeWord("null") {
			return nil
		}
		return mistakef("is null, but must give %s", strings.Join(l.fieldNames(), ", "))
	case l.bare != nil && !l.opens(*s):
		if wrong := l.bare.Type.readValue(s, data[l.bare.Offset:]); wrong != nil {
			return wrong.inField(l.bare.Name)
		}
		return nil
	}
	return l.readStruct(s, data, 0)
}

// opens tells a whole reply from the bare value of its field, which may be an object too.
func (l *Layout) opens(s scanner) bool {
	if !s.take('{') {
		return false
	}
	if l.bare.Type.Kind != Struct {
		return true
	}
	key, _ := s.text()
	return l.fieldIndex(key, 0) >= 0
}

var withoutNonFinite = strings.NewReplacer("NaN", "0", "Infinity", "0")

func (l *Layout) refuse(line []byte, wrong *mistake) error {
	if utf8.Valid(line) && json.Valid([]byte(withoutNonFinite.Replace(string(line)))) {
		return l.explain(wrong)
	}
	line = bytes.TrimSpace(line)
	advice := "logs belong on stderr"
	switch {
	case l.bare != nil && l.bare.Type.wordIndex(line) >= 0:
		advice = "a word needs double quotes, and " + advice
	case bytes.HasPrefix(line, []byte("{'")), bytes.HasPrefix(line, []byte("['")):
		advice = "JSON has double quotes, and " + advice
	}
	return fmt.Errorf("%s %w: %s; %s", l.title, ErrNotJSON, quote(string(line[:min(len(line), 100)])), advice)
}

func (t *Type) readValue(s *scanner, b []byte) *mistake {
	var bits uint64
	var ok bool
	start := s.at
	switch t.Kind {
	case Struct:
		return t.readStruct(s, b, 0)
	case Array, List:
		_, wrong := t.readItems(s, b)
		return wrong
	case Text:
		if content, ok := s.text(); ok && len(content) <= t.Len {
			binary.LittleEndian.PutUint32(b, uint32(copy(b[t.ItemsOffset:], content)))
			return nil
		}
	case Bool:
		if ok = s.takeWord("false"); !ok {
			bits, ok = 1, s.takeWord("true")
		}
	case Int:
		bits, ok = t.readInt(s)
	case Float:
		bits, ok = s.float(t.Size)
	case Enum:
		bits, ok = t.readWord(s)
	case Set:
		bits, ok = t.readSet(s)
	case XY:
		bits, ok = t.readXY(s)
	}
	if !ok {
		return t.mismatch(s.line[start:])
	}
	t.store(b, bits)
	return nil
}

func (t *Type) readInt(s *scanner) (uint64, bool) {
	quoted := t.Size == 8 && s.take('"') // JavaScript has no other way to write all 64 bits
	size, negative, ok := s.whole()
	if !ok || quoted && !s.skipOne('"', '"') {
		return 0, false
	}
	if negative {
		return -size, t.Signed && size-1 <= t.capacity()
	}
	return size, size <= t.capacity()
}

func (t *Type) readWord(s *scanner) (uint64, bool) {
	if s.peek() != '"' {
		return t.readInt(s)
	}
	written, _ := s.text()
	index := t.wordIndex(written)
	return uint64(index), index >= 0
}

func (t *Type) wordIndex(written []byte) int {
	return slices.IndexFunc(t.Words, func(w Word) bool { return w.Name == string(written) })
}

func (t *Type) readSet(s *scanner) (members uint64, ok bool) {
	if !s.take('[') {
		return 0, false
	}
	var wrong *mistake
	for n := 0; s.more(n, ']', &wrong); n++ {
		member, negative, ok := s.whole()
		if !ok || negative || member < uint64(t.Least) || member > uint64(t.Most) || members>>member&1 != 0 {
			return 0, false
		}
		members |= 1 << member
	}
	return members, wrong == nil
}

func (t *Type) readXY(s *scanner) (uint64, bool) {
	coordinate := func(before byte, limit int) (uint64, bool) {
		if !s.take(before) {
			return 0, false
		}
		value, negative, ok := s.whole()
		return value, ok && !negative && value < uint64(limit)
	}
	x, okX := coordinate('[', t.Width)
	y, okY := coordinate(',', t.Height)
	return y*uint64(t.Width) + x, okX && okY && s.take(']')
}

func (t *Type) readItems(s *scanner, b []byte) (count int, wrong *mistake) {
	if !s.take('[') {
		return 0, t.mismatch(s.line[s.at:])
	}
	for ; s.more(count, ']', &wrong); count++ {
		if count == t.Len {
			return 0, mistakef("must be %s, and has more", t.expectation())
		}
		if wrong := t.Item.readValue(s, b[t.ItemsOffset+count*t.Item.Size:]); wrong != nil {
			return 0, wrong.inItem(count)
		}
	}
	if wrong == nil && t.Kind == Array && count < t.Len {
		return 0, mistakef("must be %s, and has %d", t.expectation(), count)
	}
	if t.ItemsOffset > 0 {
		binary.LittleEndian.PutUint32(b, uint32(count))
	}
	return count, wrong
}

// given notes which of a struct's fields have their values.
type given struct {
	fields uint64           // a bit for each
	counts [maxFields]int32 // of the lists that have counters
}

// readStruct reads an object. Bit i of preset says that field i already has its value.
func (t *Type) readStruct(s *scanner, b []byte, preset uint64) *mistake {
	read := given{fields: preset}
	if wrong := t.readObject(s, b, &read); wrong != nil {
		return wrong
	}
	return t.checkWhole(b, &read)
}

// readObject reads any of a struct's fields, in place of those that were given before.
func (t *Type) readObject(s *scanner, b []byte, read *given) (wrong *mistake) {
	if !s.take('{') {
		return t.mismatch(s.line[s.at:])
	}
	var seen uint64
	for n := 0; s.more(n, '}', &wrong); n++ {
		key, ok := s.text()
		if !ok || !s.take(':') {
			return mistakef("lacks a key")
		}
		i := t.fieldIndex(key, n)
		if i < 0 {
			return t.unknownField(string(key))
		} else if seen>>i&1 != 0 {
			return mistakef("has %q twice", t.Fields[i].Name)
		}
		seen |= 1 << i
		if read.counts[i], wrong = read.begin(t, i, b).read(s, b); wrong != nil {
			return wrong.inField(t.Fields[i].Name)
		}
	}
	return wrong
}

// begin notes a field, and wipes any earlier value of it.
func (g *given) begin(t *Type, i int, b []byte) *Field {
	field := &t.Fields[i]
	if g.fields>>i&1 != 0 {
		clear(b[field.Offset:][:field.Type.Size])
	}
	g.fields |= 1 << i
	return field
}

func (t *Type) unknownField(name string) *mistake {
	if len(t.Fields) == 0 {
		return mistakef("must be empty")
	}
	return mistakef("has the unknown field %s%s", quote(name), text.SuggestOrList(name, t.fieldNames()))
}

func (t *Type) checkWhole(b []byte, read *given) *mistake {
	for i := range t.Fields {
		switch field := &t.Fields[i]; {
		case read.fields>>i&1 == 0 && !field.Optional:
			return mistakef("lacks %q, which is %s", field.Name, field.Type.expectation())
		case field.Counter != nil && field.count(b) != uint64(read.counts[i]):
			return mistakef("has %d items, but %s is %d", read.counts[i], field.Counter.Name, int64(field.count(b))).inField(field.Name)
		}
	}
	return nil
}

func (f *Field) read(s *scanner, parent []byte) (count int32, wrong *mistake) {
	switch {
	case f.Counter != nil:
		count, wrong := f.Type.readItems(s, parent[f.Offset:])
		return int32(count), wrong
	case f.Optional && f.Type.Kind != Float && s.takeWord("null"):
		return 0, nil
	}
	return 0, f.Type.readValue(s, parent[f.Offset:])
}

// fieldIndex tries the likely place first, since most writers keep the order.
func (t *Type) fieldIndex(name []byte, likely int) int {
	if likely < len(t.Fields) && t.Fields[likely].Name == string(name) {
		return likely
	}
	return slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == string(name) })
}

func (t *Type) fieldNames() []string {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return names
}
