package tomlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/text"
)

// Value is a value in a file, which can say where it stands.
type Value struct {
	Key  string // in full: "rules.stones.default"
	Name string // the last part of that
	Data any    // nil if the file leaves the key out

	line      int // 0 if it has none
	itemLines []int
	children  []*Value // in the file's order
}

// Of makes a table of values that come from no file, such as a command's flags.
func Of(table map[string]any) *Value { return new(Value).with(table) }

func (v *Value) with(data any) *Value {
	v.Data = data
	table, _ := data.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		v.children = append(v.children, v.Child(name).with(table[name]))
	}
	return v
}

// add places a key under v. Each of its parts stands where it first appears.
func (v *Value) add(path []string, at key) error {
	for i, name := range path {
		table, ok := v.Data.(map[string]any)
		if !ok {
			return nil // a list of tables, which neither kind of file has
		}
		child := v.Child(name)
		if child.line == 0 {
			child.Data, child.line, child.itemLines = table[name], at.line, at.itemLines
			v.children = append(v.children, child)
		} else if i == len(path)-1 && !at.isHeader { // the library would drop it in silence
			return errorAt(at.line, "%s is already defined, on line %d", child.Key, child.line)
		}
		v = child
	}
	return nil
}

// Child returns the value under a key, which need not be there.
func (v *Value) Child(name string) *Value {
	if i := slices.IndexFunc(v.children, func(child *Value) bool { return child.Name == name }); i >= 0 {
		return v.children[i]
	}
	return &Value{Key: strings.TrimPrefix(v.Key+"."+name, "."), Name: name}
}

// Children returns the values of a table, which may have at most limit.
func (v *Value) Children(limit int) ([]*Value, error) {
	if _, ok := v.Data.(map[string]any); !ok && v.Data != nil {
		return nil, v.MustBe("a table")
	} else if len(v.children) > limit {
		return nil, v.children[limit].Errorf("is one too many: %s may have %d entries", v.Key, limit)
	}
	return v.children, nil
}

// Item stands for the string at an index of a list of strings, for an error about it.
func (v *Value) Item(index int) *Value { return &Value{Key: v.Key + ":", line: v.itemLines[index]} }

// UnknownKeyError is a key that its table may not have.
type UnknownKeyError struct {
	*Value
	Known  []string
	Advice string // ends the message. A caller that knows where the key belongs may change it
}

func (e *UnknownKeyError) Error() string {
	return errorAt(e.line, "unknown key %s%s", text.Quote(e.Key), e.Advice).Error()
}

// AllowOnly requires a table, if there is anything, with no keys but the known ones.
func (v *Value) AllowOnly(known ...string) error {
	children, err := v.Children(maxKeys)
	for _, child := range children {
		if !slices.Contains(known, child.Name) {
			return &UnknownKeyError{child, known, text.SuggestOrList(child.Name, known)}
		}
	}
	return err
}

// Require refuses a table that lacks one of the names.
func (v *Value) Require(names ...string) error {
	for _, name := range names {
		if child := v.Child(name); child.Data == nil {
			return errorAt(v.line, "%s is missing", child.Key)
		}
	}
	return nil
}

// Get stores the value, if there is one, in the variable that target points to.
func (v *Value) Get(target any) error {
	// JSON converts between the kinds of number where nothing is lost: 1e7 is a whole number.
	data, err := json.Marshal(v.Data)
	if v.Data != nil && (hasTime(v.Data) || err != nil || json.Unmarshal(data, target) != nil) {
		return v.MustBe(describeType(reflect.TypeOf(target).Elem()))
	}
	return nil
}

// hasTime finds a date or time, which JSON would pass off as a string.
func hasTime(data any) bool {
	list, _ := data.([]any)
	_, isTime := data.(time.Time)
	return isTime || slices.ContainsFunc(list, hasTime)
}

// Errorf returns an error whose words follow v's line and key.
func (v *Value) Errorf(format string, args ...any) error {
	return errorAt(v.line, "%s %s", v.Key, fmt.Sprintf(format, args...))
}

// MustBe returns an error that says what v should be, and what it is.
func (v *Value) MustBe(what string) error {
	return v.Errorf("must be %s, not %s", what, Describe(v.Data))
}

func errorAt(line int, format string, args ...any) error {
	const longest = 500
	problem := text.Printable(text.Shorten(fmt.Sprintf(format, args...), longest))
	if line == 0 {
		return errors.New(problem)
	}
	return fmt.Errorf("line %d: %s", line, problem)
}

func describeType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "a list in [brackets], each item " + describeType(t.Elem())
	}
	return "a string in quotes"
}

// Describe shows a value's data in a message.
func Describe(data any) string {
	const longest = 100
	switch data := data.(type) {
	case string:
		return text.Quote(data)
	case float64:
		if shown := fmt.Sprint(data); !strings.ContainsAny(shown, ".eIN") {
			return shown + ".0"
		}
	case []any:
		items := make([]string, len(data))
		for i, item := range data {
			items[i] = Describe(item)
		}
		return "[" + text.Shorten(strings.Join(items, ", "), longest) + "]"
	case map[string]any:
		return "a table"
	case []map[string]any:
		return "[a table]"
	case time.Time:
		return "a date or time"
	}
	return fmt.Sprint(data)
}
