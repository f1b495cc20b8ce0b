package game

import (
	"reflect"
	"strings"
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
