package contestfile

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// section is a TOML table that knows its place in the file, so that each error can name its key.
type section struct {
	path   string // "games.gladiators"; empty at the top
	values map[string]any
}

func (s section) fullKey(key string) string {
	if s.path == "" {
		return key
	}
	return s.path + "." + key
}

// allowOnly refuses every key but the given ones.
func (s section) allowOnly(keys ...string) error {
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		if !slices.Contains(keys, key) {
			return &unknownKeyError{section: s, key: key, choices: keys}
		}
	}
	return nil
}

type unknownKeyError struct {
	section section
	key     string
	choices []string
}

func (e *unknownKeyError) Error() string {
	return "unknown key " + describe(e.section.fullKey(e.key)) + text.Suggest(e.key, e.choices)
}

// child returns the section under a key. It is empty if the key is absent.
func (s section) child(key string) (section, error) {
	value, present := s.values[key]
	values, ok := value.(map[string]any)
	if present && !ok {
		return section{}, fmt.Errorf("%s must be a table, as in [%[1]s], not %s", s.fullKey(key), describe(value))
	}
	return section{path: s.fullKey(key), values: values}, nil
}

// get stores a key's value, if it is present, in the variable that target points to.
func (s section) get(key string, target any) error {
	value, present := s.values[key]
	if !present {
		return nil
	}
	// JSON converts between the kinds of number where nothing is lost: 1e7 is a whole number.
	data, err := json.Marshal(value)
	if _, isTime := value.(encoding.TextMarshaler); isTime || err != nil || json.Unmarshal(data, target) != nil {
		return fmt.Errorf("%s must be %s, not %s", s.fullKey(key), describeType(reflect.TypeOf(target).Elem()), describe(value))
	}
	return nil
}

// fill stores the section in a struct, by its fields' json tags.
func (s section) fill(target any) error {
	keys, fields := game.Settings(target)
	if err := s.allowOnly(keys...); err != nil {
		return err
	}
	for i, key := range keys {
		if err := s.get(key, fields[i]); err != nil {
			return err
		}
	}
	return nil
}

// explain gives a *game.RuleError its full key and the nearest valid choice.
func (s section) explain(err error) error {
	if bad, ok := errors.AsType[*game.RuleError](err); ok {
		return fmt.Errorf("%s %s%s", s.fullKey(bad.Key), bad.Problem, text.Suggest(bad.Value, bad.Choices))
	}
	return err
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
	default:
		return "a string in quotes"
	}
}

// describe shows a TOML value in a message.
func describe(value any) string {
	const longest = 100
	switch value := value.(type) {
	case string:
		return text.Quote(value)
	case map[string]any:
		return "a table"
	case encoding.TextMarshaler:
		return "a date or time"
	default:
		return text.Shorten(fmt.Sprint(value), longest)
	}
}
