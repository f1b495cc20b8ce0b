// Package manifesttest draws parts of manifests, and values that fit them.
package manifesttest

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"ludus/host/internal/game/manifest"
)

// Mood declares the enum that Fields uses.
const Mood = "enums.mood = ['calm', '2', 'not-calm', 'null']\n"

var awkwardNames = []string{"type", "in", "class", "self", "null", "constructor", "NaN", "fn", "x", "is_in", "a1"}

// Fields returns a TOML list of fields, which may use the given named types.
func Fields(t *rapid.T, named []string, least int, isReply bool) string {
	var fields []string
	counter := ""
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(awkwardNames), least, 4, rapid.ID).Draw(t, "names") {
		base := rapid.SampledFrom(slices.Concat(named, strings.Fields(
			"bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 text(1) text(9) set(0..63) set(1..9) xy(3,2) xy(300,300) mood"))).Draw(t, "base")
		declared := base + rapid.SampledFrom([]string{"", "", "", "[2]", "[..3]", "[..2][2]", "[1][..2]", "[..2][..1]"}).Draw(t, "dimensions")
		if slices.Contains([]string{"bool", "mood", "set(1..9)", "xy(3,2)"}, base) {
			declared += rapid.SampledFrom([]string{"", " as i16", " as u32", " as i64"}).Draw(t, "storage")
		}
		switch {
		case counter != "" && strings.HasPrefix(declared, base+"[..") && rapid.Bool().Draw(t, "counted"):
			declared += " counted by " + counter
		case isReply && rapid.Bool().Draw(t, "optional"):
			name += "?"
		case declared == base && strings.ContainsAny(base[:1], "iu"):
			counter = name
		}
		fields = append(fields, strconv.Quote(name+": "+declared))
	}
	return "[" + strings.Join(fields, ", ") + "]"
}

// drawValue writes a value into b from the layout's public data alone, as a
// generated SDK would, and returns it for encoding/json. A list's count is drawn if it is -1.
func drawValue(t *rapid.T, of *manifest.Type, b []byte, count int) any {
	put := func(bits uint64) { copy(b[:of.Size], binary.LittleEndian.AppendUint64(nil, bits)) }
	below := func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }
	switch of.Kind {
	case manifest.Bool:
		put(uint64(below(2)))
		return b[0] == 1
	case manifest.Int:
		bits, spare := rapid.Uint64().Draw(t, "bits"), 64-8*of.Size
		if put(bits); of.Signed {
			return int64(bits<<spare) >> spare
		}
		return bits << spare >> spare
	case manifest.Float:
		special := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.SmallestNonzeroFloat64})
		value := rapid.OneOf(rapid.Float64(), special).Draw(t, "float")
		if math.IsNaN(value) {
			put(map[int]uint64{4: 0x7fc << 20, 8: 0x7ff8 << 48}[of.Size])
			return "NaN"
		}
		if put(math.Float64bits(value)); of.Size == 4 {
			put(uint64(math.Float32bits(float32(value))))
			value = float64(float32(value))
		}
		if math.IsInf(value, 0) {
			return map[bool]string{true: "Infinity", false: "-Infinity"}[value > 0]
		}
		return value
	case manifest.Enum:
		put(uint64(below(len(of.Words))))
		return of.Words[b[0]].Name
	case manifest.Set:
		members, bits := rapid.SliceOfDistinct(rapid.IntRange(of.Least, of.Most), rapid.ID).Draw(t, "members"), uint64(0)
		for _, member := range members {
			bits |= 1 << member
		}
		put(bits)
		slices.Sort(members)
		return members
	case manifest.XY:
		x, y := below(of.Width), below(of.Height)
		put(uint64(y*of.Width + x))
		return []int{x, y}
	case manifest.Text:
		content := rapid.StringN(0, of.Len, of.Len).Draw(t, "text")
		binary.LittleEndian.PutUint32(b, uint32(copy(b[of.ItemsOffset:], content)))
		return content
	case manifest.Struct:
		return Struct(t, of.Fields, b)
	case manifest.Array:
		count = of.Len
	case manifest.List:
		if count < 0 {
			count = below(of.Len + 1)
			binary.LittleEndian.PutUint32(b, uint32(count))
		}
	}
	items := make([]any, count)
	for i := range items {
		items[i] = drawValue(t, of.Item, b[of.ItemsOffset+i*of.Item.Size:], -1)
	}
	return items
}

// Struct writes values for fields into b, and returns them for encoding/json.
func Struct(t *rapid.T, fields []manifest.Field, b []byte) map[string]any {
	values := map[string]any{}
	for _, field := range fields {
		switch {
		case slices.ContainsFunc(fields, func(f manifest.Field) bool { return f.Counter != nil && f.Counter.Name == field.Name }):
			b[field.Offset] = rapid.ByteMax(2).Draw(t, "count")
			values[field.Name] = b[field.Offset]
		case field.Counter != nil:
			values[field.Name] = drawValue(t, field.Type, b[field.Offset:], int(b[field.Counter.Offset]))
		default:
			values[field.Name] = drawValue(t, field.Type, b[field.Offset:], -1)
		}
	}
	return values
}
