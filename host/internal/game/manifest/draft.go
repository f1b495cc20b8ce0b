package manifest

import "slices"

// Draft is a message that is put together from parts, so that fields which several seats share are read once.
// The zero value is ready for Begin.
type Draft struct {
	layout *Layout
	data   []byte
	read   given
}

// Begin starts a message with no fields.
func (d *Draft) Begin(l *Layout) {
	d.layout, d.data, d.read.fields = l, slices.Grow(d.data[:0], l.Size)[:l.Size], 0
	if clear(d.data); l.kind != noKind {
		l.Fields[0].Type.store(d.data, uint64(l.kind))
		d.read.fields = 1
	}
}

// BeginFrom starts a message with another's fields. It reports whether that one is of the layout.
func (d *Draft) BeginFrom(shared *Draft, l *Layout) bool {
	d.layout, d.data, d.read = l, append(d.data[:0], shared.data...), shared.read
	return shared.layout == l
}

// Add reads some fields from a JSON object, and others from arrays. Each replaces any earlier value.
func (d *Draft) Add(object []byte, arrays []Numbers) error {
	l := d.layout
	if wrong := l.readObject(&scanner{line: object}, d.data, &d.read); wrong != nil {
		return l.refuse(object, wrong)
	}
	for _, array := range arrays {
		i := l.fieldIndex([]byte(array.Field), 0)
		if i < 0 {
			return l.explain(l.unknownField(array.Field))
		}
		var wrong *mistake
		if d.read.counts[i], wrong = d.read.begin(l.Type, i, d.data).readNumbers(array, d.data); wrong != nil {
			return l.explain(wrong.inField(array.Field))
		}
	}
	return nil
}

// Binary returns the message, which must have all its fields by now. It lasts until the next Begin.
func (d *Draft) Binary() ([]byte, error) {
	if wrong := d.layout.checkWhole(d.data, &d.read); wrong != nil {
		return nil, d.layout.explain(wrong)
	}
	return d.data[:d.layout.length(d.data)], nil
}
