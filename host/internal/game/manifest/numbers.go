package manifest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// Numbers is a field that travels as raw bytes beside a script's JSON, since spelling a large one is most of a script's work.
// It means what the nested lists of its shape would.
type Numbers struct {
	Field string `json:"field"`
	Type  string `json:"type"` // of each item: "u16"
	Shape []int  `json:"shape"`
	data  []byte
}

// Take gives the array its bytes from the start of some, and returns the rest.
func (n *Numbers) Take(raw []byte) (rest []byte, _ error) {
	item := scalars[n.Type]
	if item == nil || len(n.Shape) == 0 || len(n.Shape) > maxDepth || slices.Min(n.Shape) < 0 {
		return nil, fmt.Errorf("gave %s as an array with no known type and shape", quote(n.Field))
	}
	count := 1
	for _, length := range n.Shape {
		if count *= min(length, maxSize+1); count > maxSize {
			return nil, fmt.Errorf("gave %s an array of shape %v, and no message holds more than %d items", quote(n.Field), n.Shape, maxSize)
		}
	}
	if count*item.Size > len(raw) {
		return nil, fmt.Errorf("gave %s as an array, and too few bytes for it", quote(n.Field))
	}
	n.data = raw[:count*item.Size]
	return raw[len(n.data):], nil
}

// readNumbers is read for an array. What cannot be copied goes by way of JSON, which has the same errors.
func (f *Field) readNumbers(n Numbers, parent []byte) (count int32, _ *mistake) {
	item, shape := scalars[n.Type], f.Type.unflatten(n.Shape)
	if f.Type.copyNumbers(item, shape, n.data, parent[f.Offset:]) {
		return int32(shape[0]), nil
	}
	for _, length := range slices.Backward(shape) {
		item = newSequence(Array, item, length, false)
	}
	line, wrong := item.appendValue(asStrings, nil, n.data)
	if wrong != nil {
		return 0, wrong
	}
	return f.read(&scanner{line: line}, parent)
}

// unflatten gives a flat array the rows of a type, if those have a fixed length that it fills.
func (t *Type) unflatten(shape []int) []int {
	rows, cells := []int{0}, 1
	for row := t.Item; row != nil && row.Kind == Array; row = row.Item {
		rows, cells = append(rows, row.Len), cells*row.Len
	}
	if rows[0] = shape[0] / cells; len(shape) > 1 || shape[0]%cells != 0 {
		return shape
	}
	return rows
}

// copyNumbers reports whether it could store an array in a sequence.
func (t *Type) copyNumbers(item *Type, shape []int, data, b []byte) bool {
	count := shape[0]
	if t.Item == nil || count > t.Len || t.Kind == Array && count < t.Len {
		return false
	}
	if t.ItemsOffset > 0 {
		binary.LittleEndian.PutUint32(b, uint32(count))
	}
	if b = b[t.ItemsOffset:]; len(shape) == 1 {
		return t.Item.convert(item, data, b)
	}
	for row := range count {
		if size := len(data) / count; !t.Item.copyNumbers(item, shape[1:], data[row*size:][:size], b[row*t.Item.Size:]) {
			return false
		}
	}
	return true
}

// convert stores numbers of another type, unless one does not fit. Floats go by way of JSON unless they are plainly the same.
func (t *Type) convert(from *Type, data, b []byte) bool {
	switch {
	case t.Kind == Float && from == t && !t.hasNaN(data), t.Kind == Int && from == t:
		copy(b, data)
		return true
	case from.Kind == Float || t.Kind > Enum:
		return false
	}
	least, most := int64(0), t.greatest()
	if t.Kind == Int {
		if most = t.capacity(); t.Signed {
			least = -int64(most) - 1
		}
	}
	for at := 0; len(data) > 0; at, data = at+t.Size, data[from.Size:] {
		value := from.load(data)
		if negative := from.Signed && int64(value) < 0; negative && int64(value) < least || !negative && value > most {
			return false
		}
		t.store(b[at:], value)
	}
	return true
}

func (t *Type) hasNaN(data []byte) bool {
	for ; len(data) > 0; data = data[t.Size:] {
		if math.IsNaN(t.float(data)) {
			return true
		}
	}
	return false
}

// AppendWithArrays is AppendJSONFor for a script that wants some fields as arrays. Each stands as 0 in the line,
// whose last key "$" lists them as Numbers. Their bytes follow a line feed. A field that is no full grid of numbers stays JSON.
func (l *Layout) AppendWithArrays(s *Spelling, wanted []string, dst, data []byte) ([]byte, error) {
	if wrong := l.checkFrame(data); wrong != nil {
		return dst, l.explain(wrong)
	}
	var arrays []Numbers
	var apart uint64
	rows := make([][]byte, 0, 64) // on the stack, unless there are more
	for i := range l.Fields {
		if field := &l.Fields[i]; slices.Contains(wanted, field.Name) {
			array := Numbers{Field: field.Name}
			if more, isGrid := array.gather(rows, field.Type, data[field.Offset:], field.length(data), 0); isGrid {
				rows, arrays, apart = more, append(arrays, array), apart|1<<i
			}
		}
	}
	line, wrong := l.appendFields(s.orStrings(), dst, data, apart)
	if wrong != nil {
		return dst, l.explain(wrong)
	} else if arrays != nil {
		listed, _ := json.Marshal(arrays) // names and numbers have an encoding
		line = append(append(append(line[:len(line)-1], `,"$":`...), listed...), '}')
	}
	line = append(line, '\n')
	for _, row := range rows {
		line = append(line, row...)
	}
	return line, nil
}

// length returns how many items a field has, if it is a sequence.
func (f *Field) length(parent []byte) uint64 {
	if f.Counter != nil {
		return f.count(parent)
	}
	return f.Type.length(parent[f.Offset:])
}

func (t *Type) length(b []byte) uint64 {
	if t.Kind == List {
		return ownCount(b)
	}
	return uint64(t.Len)
}

// gather adds the rows of a sequence at some depth, and reports whether the array is still a full grid.
func (n *Numbers) gather(rows [][]byte, t *Type, b []byte, count uint64, depth int) (_ [][]byte, isGrid bool) {
	if depth == len(n.Shape) {
		n.Shape = append(n.Shape, int(count))
	}
	if t.Kind != Array && t.Kind != List || count > uint64(t.Len) || n.Shape[depth] != int(count) {
		return rows, false
	}
	b = b[min(t.ItemsOffset, len(b)):]
	if n.Type == "" {
		n.Type = t.scalarName()
	}
	if t.Item.Item == nil {
		return append(rows, b[:int(count)*t.Item.Size]), n.Type != ""
	}
	for row := range int(count) {
		at := b[row*t.Item.Size:]
		if rows, isGrid = n.gather(rows, t.Item, at, t.Item.length(at), depth+1); !isGrid {
			return rows, false
		}
	}
	return rows, n.Type != ""
}

// scalarName returns the type that stores a sequence's innermost items, if they are numbers, bools or words.
func (t *Type) scalarName() string {
	for t.Kind == Array || t.Kind == List {
		t = t.Item
	}
	switch {
	case t.Kind > Enum && t.Kind != Float:
		return ""
	case t.Kind == Bool && t.Size == 1:
		return "bool"
	case t.Kind == Float:
		return [...]string{4: "f32", 8: "f64"}[t.Size]
	case t.Signed:
		return [...]string{1: "i8", 2: "i16", 4: "i32", 8: "i64"}[t.Size]
	}
	return [...]string{1: "u8", 2: "u16", 4: "u32", 8: "u64"}[t.Size]
}
