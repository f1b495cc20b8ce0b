package manifest

import "encoding/json"

// row is a type, and where it lies if it is a field. scripts/python/message.c reads these as 32-bit numbers.
type row struct {
	kind, size, signed int
	// These are the rows of a Struct's fields, the names of an Enum's words, or a sequence's item and length. An XY counts its width.
	first, count          int
	itemsOffset           int
	name, offset, counter int // the counter is a row, or -1
}

type table struct {
	rows  []row
	names []string
	known map[*Type]row
}

// Table describes the binary form of the messages, in JSON, to a script's SDK that decodes it.
// "rows" begins with a row for each message, and "fields" has the names of each one's fields.
func (m *Manifest) Table() []byte {
	t := table{rows: make([]row, len(m.Messages)), names: []string{}, known: map[*Type]row{}}
	fields := make([][]string, len(m.Messages))
	for i, message := range m.Messages {
		r := t.describe(message.Ask.Type)
		t.rows[i], fields[i] = r, []string{}
		for _, field := range message.Ask.Fields {
			fields[i] = append(fields[i], field.Name)
		}
	}
	var rows []int
	for _, r := range t.rows {
		rows = append(rows, r.kind, r.size, r.signed, r.first, r.count, r.itemsOffset, r.name, r.offset, r.counter)
	}
	data, _ := json.Marshal(map[string]any{"rows": rows, "names": t.names, "fields": fields, "size": m.BufferSize}) // numbers and text cannot fail
	return data
}

func (t *table) describe(typ *Type) row {
	if r, ok := t.known[typ]; ok {
		return r
	}
	r := row{kind: int(typ.Kind), size: typ.Size, count: typ.Width, itemsOffset: typ.ItemsOffset, counter: -1}
	if typ.Signed {
		r.signed = 1
	}
	var parts []row
	switch typ.Kind {
	case Enum:
		r.first, r.count = len(t.names), len(typ.Words)
		for _, word := range typ.Words {
			t.names = append(t.names, word.Name)
		}
	case Text, Array, List:
		parts = append(parts, t.describe(typ.Item))
		r.first, r.count = len(t.rows), typ.Len
	case Struct:
		for _, field := range typ.Fields {
			part := t.describe(field.Type)
			part.name, part.offset, t.names = len(t.names), field.Offset, append(t.names, field.Name)
			parts = append(parts, part)
		}
		r.first, r.count = len(t.rows), len(parts)
		for i, field := range typ.Fields {
			for j := range i {
				if field.Counter != nil && field.Counter.Name == typ.Fields[j].Name {
					parts[i].counter = r.first + j
				}
			}
		}
	}
	t.rows, t.known[typ] = append(t.rows, parts...), r
	return r
}
