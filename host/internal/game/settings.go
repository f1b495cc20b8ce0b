package game

import (
	"reflect"
	"strings"

	"ludus/host/internal/game/manifest"
)

// Settings returns the keys of some rules or limits, and a pointer to each one's value. The
// target is a pointer to a struct with json tags, or else has this function as a method.
func Settings(target any) (keys []string, fields []any) {
	if listed, ok := target.(interface{ Settings() ([]string, []any) }); ok {
		return listed.Settings()
	}
	value := reflect.ValueOf(target).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys = append(keys, key)
			fields = append(fields, value.FieldByIndex(field.Index).Addr().Interface())
		}
	}
	return keys, fields
}

// SetDefaults gives some rules a manifest's defaults. They must have its settings, in its order.
func SetDefaults(m *manifest.Manifest, rules any) {
	_, fields := Settings(rules)
	for i, rule := range m.Rules {
		field := reflect.ValueOf(fields[i]).Elem()
		field.Set(reflect.ValueOf(rule.Default).Convert(field.Type()))
	}
}

// CheckRules returns a *RuleError for the first setting of such rules that the manifest does not allow.
func CheckRules(m *manifest.Manifest, rules any) error {
	_, fields := Settings(rules)
	for i, rule := range m.Rules {
		value := reflect.ValueOf(fields[i]).Elem().Convert(reflect.TypeOf(rule.Default)).Interface()
		if _, err := rule.Check(value); err != nil {
			bad := &RuleError{Key: rule.Name, Problem: err.Error()}
			if word, isWord := value.(string); isWord {
				for _, choice := range rule.Choices {
					bad.Value, bad.Choices = word, append(bad.Choices, choice.(string))
				}
			}
			return bad
		}
	}
	return nil
}
