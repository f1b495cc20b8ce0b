package manifest

import "unicode/utf8"

// Check returns the error that AppendJSON would, and is many times quicker when there is none.
func (l *Layout) Check(data []byte) error {
	isWhole := l.Tail == nil && l.kind == noKind && len(data) == l.Size
	if (isWhole || l.checkFrame(data) == nil) && (l.anyBytes || l.holds(data)) {
		return nil
	}
	_, err := l.AppendJSON(nil, data)
	return err
}

// holds reports whether b begins with a value of the type.
func (t *Type) holds(b []byte) bool {
	switch {
	case t.anyBytes:
		return true
	case t.Kind == Struct:
		for _, field := range t.checked {
			var holds bool
			switch part, bytes := field.Type, b[field.Offset:]; {
			case field.Counter != nil && part.Item.anyBytes:
				holds = field.count(b) <= uint64(part.Len)
			case field.Counter != nil:
				holds = part.holdsItems(bytes, field.count(b))
			default:
				holds = part.holds(bytes)
			}
			if !holds {
				return false
			}
		}
		return true
	case t.Kind == Array:
		return t.holdsItems(b, uint64(t.Len))
	case t.Kind == List, t.Kind == Text:
		return t.holdsItems(b, ownCount(b))
	case t.Kind == Set:
		return t.load(b)&^t.greatest() == 0
	}
	return t.load(b) <= t.greatest()
}

func (t *Type) holdsItems(b []byte, count uint64) bool {
	if count > uint64(t.Len) {
		return false
	}
	b = b[min(t.ItemsOffset, len(b)):]
	if t.Kind == Text {
		return utf8.Valid(b[:count])
	}
	for i := 0; i < int(count) && !t.Item.anyBytes; i++ {
		if !t.Item.holds(b[i*t.Item.Size:]) {
			return false
		}
	}
	return true
}
