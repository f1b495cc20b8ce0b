package manifest

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf8"
)

// AppendJSON appends a binary message or reply to dst as one line of JSON,
// without the line's end. It allocates only to grow dst. It refuses bytes that
// are no value of their type, and then returns dst as it was.
func (l *Layout) AppendJSON(dst, data []byte) ([]byte, error) {
	return l.AppendJSONFor(nil, dst, data)
}

// Spelling is how a NaN and the infinities, which JSON lacks, are written for some reader.
type Spelling struct{ nan, infinity, minusInfinity string }

// Any JSON parser takes the strings. But a script would mistake them for text, so each language has what its own parser
// makes a float of. JavaScript's has nothing for a NaN, and its SDK mends the null.
var (
	asStrings     = &Spelling{`"NaN"`, `"Infinity"`, `"-Infinity"`}
	ForPython     = &Spelling{"NaN", "Infinity", "-Infinity"}
	ForJavaScript = &Spelling{"null", "1e999", "-1e999"}
)

func (s *Spelling) orStrings() *Spelling { return cmp.Or(s, asStrings) }

// AppendJSONFor is AppendJSON with a spelling. Nil gives strings.
func (l *Layout) AppendJSONFor(s *Spelling, dst, data []byte) ([]byte, error) {
	if wrong := l.checkFrame(data); wrong != nil {
		return dst, l.explain(wrong)
	}
	line, wrong := l.appendFields(s.orStrings(), dst, data, 0)
	if wrong != nil {
		return dst, l.explain(wrong)
	}
	return line, nil
}

// checkFrame checks data's length and kind.
func (l *Layout) checkFrame(data []byte) *mistake {
	if tail := l.Tail; tail != nil {
		if tail.Optional && len(data) == tail.Offset {
			return nil
		}
		if least := tail.Offset + tail.Type.ItemsOffset; len(data) < least {
			return mistakef("must be at least %d bytes long, not %d", least, len(data))
		}
		if count := tail.count(data); count > uint64(tail.Type.Len) {
			return badCount(tail.Type, count).inField(tail.Name)
		}
	}
	if length := l.length(data); len(data) != length {
		return mistakef("must be %d bytes long, not %d", length, len(data))
	}
	return l.checkKind(data)
}

func (l *Layout) checkKind(data []byte) *mistake {
	if l.kind == noKind {
		return nil
	}
	if tag := l.Fields[0].Type; tag.load(data) != uint64(l.kind) {
		return mistakef("must be %q", tag.Words[l.kind].Name).inField(kindField)
	}
	return nil
}

func badCount(t *Type, count uint64) *mistake {
	return mistakef("must have a count from 0 to %d, not %d", t.Len, int64(count))
}

func (t *Type) appendValue(s *Spelling, dst, b []byte) ([]byte, *mistake) {
	switch t.Kind {
	case Int:
		return t.appendInt(dst, t.load(b)), nil
	case Float:
		return s.appendFloat(dst, t.float(b)), nil
	case Struct:
		return t.appendFields(s, dst, b, 0)
	case Array:
		return t.appendItems(s, dst, b, uint64(t.Len))
	case List, Text:
		return t.appendItems(s, dst, b, ownCount(b))
	}
	return t.appendCode(dst, t.load(b))
}

// float widens an f32, so that a script reads the very value that a compiled bot does.
func (t *Type) float(b []byte) float64 {
	if t.Size == 4 {
		return float64(math.Float32frombits(uint32(t.load(b))))
	}
	return math.Float64frombits(t.load(b))
}

// smallInts has each small number and a comma in its first bytes, and their length in the last.
var smallInts = func() (all [1 << 10][8]byte) {
	for n := range all {
		all[n][7] = byte(copy(all[n][:], strconv.Itoa(n)+","))
	}
	return all
}()

// appendInts writes a comma after each. A large board is little else, so this is worth its own loop.
func (t *Type) appendInts(dst, b []byte) []byte {
	at := len(dst)
	dst = slices.Grow(dst, len(b)/t.Size*(t.jsonSize+1)+len(smallInts[0]))
	for dst = dst[:cap(dst)]; len(b) > 0; b = b[t.Size:] {
		if value := t.load(b); value < uint64(len(smallInts)) {
			*(*[8]byte)(dst[at:]) = smallInts[value]
			at += int(smallInts[value][7])
		} else {
			at = len(append(t.appendInt(dst[:at], value), ','))
		}
	}
	return dst[:at]
}

func (t *Type) appendInt(dst []byte, value uint64) []byte {
	switch {
	case value < 10:
		return append(dst, '0'+byte(value))
	case t.Signed:
		return strconv.AppendInt(dst, int64(value), 10)
	}
	return strconv.AppendUint(dst, value, 10)
}

// appendCode spells out the integer that stores a Bool, an Enum, a Set or an XY.
func (t *Type) appendCode(dst []byte, code uint64) ([]byte, *mistake) {
	if t.Kind == Set {
		return t.appendSet(dst, code)
	}
	if code > t.greatest() {
		return dst, mistakef("must be from 0 to %d, not %s", t.greatest(), t.appendInt(nil, code))
	}
	switch t.Kind {
	case Enum:
		return append(append(append(dst, '"'), t.Words[code].Name...), '"'), nil
	case XY:
		dst = t.appendInt(append(dst, '['), code%uint64(t.Width))
		dst = t.appendInt(append(dst, ','), code/uint64(t.Width))
		return append(dst, ']'), nil
	}
	return strconv.AppendBool(dst, code == 1), nil
}

func (t *Type) appendSet(dst []byte, members uint64) ([]byte, *mistake) {
	if strays := members &^ t.greatest(); strays != 0 {
		return dst, mistakef("may have bits %d to %d set, not bit %d", t.Least, t.Most, bits.TrailingZeros64(strays))
	}
	dst = append(dst, '[')
	for rest := members; rest != 0; rest &= rest - 1 {
		if rest != members {
			dst = append(dst, ',')
		}
		dst = t.appendInt(dst, uint64(bits.TrailingZeros64(rest)))
	}
	return append(dst, ']'), nil
}

// appendFloat always writes a point or an exponent, so that Python reads a float.
func (s *Spelling) appendFloat(dst []byte, value float64) []byte {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return append(dst, s.nan...)
	case math.IsInf(value, 1):
		return append(dst, s.infinity...)
	case math.IsInf(value, -1):
		return append(dst, s.minusInfinity...)
	case size >= 1e15 || size < 1e-6 && size != 0:
		return strconv.AppendFloat(dst, value, 'e', -1, 64)
	case size == math.Trunc(size):
		if math.Signbit(value) {
			dst = append(dst, '-')
		}
		return append(strconv.AppendInt(dst, int64(size), 10), ".0"...)
	}
	return strconv.AppendFloat(dst, value, 'f', -1, 64)
}

// appendFields writes 0 for the fields whose bits are set in apart.
func (t *Type) appendFields(s *Spelling, dst, b []byte, apart uint64) (_ []byte, wrong *mistake) {
	dst = append(dst, '{')
	for i := range t.Fields {
		field := &t.Fields[i]
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(append(append(dst, '"'), field.Name...), `":`...)
		switch {
		case apart>>i&1 != 0:
			dst = append(dst, '0')
		case field.Counter != nil:
			dst, wrong = field.Type.appendItems(s, dst, b[field.Offset:], field.count(b))
		default:
			dst, wrong = field.Type.appendValue(s, dst, b[field.Offset:])
		}
		if wrong != nil {
			return dst, wrong.inField(field.Name)
		}
	}
	return append(dst, '}'), nil
}

func (t *Type) appendItems(s *Spelling, dst, b []byte, count uint64) (_ []byte, wrong *mistake) {
	if count > uint64(t.Len) {
		return dst, badCount(t, count)
	}
	b = b[min(t.ItemsOffset, len(b)):]
	if t.Kind == Text {
		return appendText(dst, b[:count])
	}
	if dst = append(dst, '['); t.Item.Kind == Int && count > 0 {
		dst = t.Item.appendInts(dst, b[:int(count)*t.Item.Size])
		return append(dst[:len(dst)-1], ']'), nil
	}
	for i := range int(count) {
		if i > 0 {
			dst = append(dst, ',')
		}
		if dst, wrong = t.Item.appendValue(s, dst, b[i*t.Item.Size:]); wrong != nil {
			return dst, wrong.inItem(i)
		}
	}
	return append(dst, ']'), nil
}

func appendText(dst, content []byte) ([]byte, *mistake) {
	if !utf8.Valid(content) {
		return dst, mistakef("must be UTF-8")
	}
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, c := range content {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"'), nil
}
