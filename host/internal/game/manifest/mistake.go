package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

// mistake is something wrong with a value. Its path grows as the conversion unwinds.
type mistake struct{ path, problem string }

func mistakef(format string, args ...any) *mistake {
	return &mistake{problem: fmt.Sprintf(format, args...)}
}

func (m *mistake) inField(name string) *mistake {
	m.path = "." + name + m.path
	return m
}

func (m *mistake) inItem(index int) *mistake {
	m.path = "[" + strconv.Itoa(index) + "]" + m.path
	return m
}

func (l *Layout) explain(m *mistake) error {
	if m.path == "" {
		return errors.New(l.title + " " + m.problem)
	}
	return errors.New(l.title + "'s " + m.path[1:] + " " + m.problem)
}

// mismatch says that the value at the start of rest is not of this type.
func (t *Type) mismatch(rest []byte) *mistake {
	var value json.RawMessage
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&value) != nil { // it holds a NaN
		value = bytes.Trim(rest, " \t\r\n}")
	}
	return mistakef("must be %s, not %s", t.expectation(), text.Printable(shorten(string(value))))
}

// expectation describes the type's JSON.
func (t *Type) expectation() string {
	switch t.Kind {
	case Bool:
		return "true or false"
	case Int:
		if t.Signed {
			return fmt.Sprintf("a whole number from -%d to %d", t.capacity()+1, t.capacity())
		}
		return fmt.Sprintf("a whole number from 0 to %d", t.capacity())
	case Float:
		return "a number"
	case Enum:
		words := make([]any, len(t.Words))
		for i, word := range t.Words {
			words[i] = word.Name
		}
		return text.Shorten(alternatives(words), 200)
	case Set:
		return fmt.Sprintf("a list of different whole numbers from %d to %d", t.Least, t.Most)
	case XY:
		return fmt.Sprintf("[x, y], from [0, 0] to [%d, %d]", t.Width-1, t.Height-1)
	case Text:
		return fmt.Sprintf("text of up to %d bytes", t.Len)
	case Array:
		return fmt.Sprintf("a list of %d", t.Len)
	case List:
		return fmt.Sprintf("a list of up to %d", t.Len)
	}
	if len(t.Fields) == 0 {
		return "{}"
	}
	return "an object with " + text.Shorten(strings.Join(t.fieldNames(), ", "), 200)
}
