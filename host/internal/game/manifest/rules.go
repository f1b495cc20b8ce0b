package manifest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/tomlfile"
)

const maxRules = 64

// Rule is a setting that a contest may change.
type Rule struct {
	Name  string
	About string
	// Default is an int64, a float64, a bool or a string, and gives the rule its type.
	Default any
	// Least and Most bound a number.
	Least, Most float64
	// Choices, if there are any, are the only values. A string always has them.
	Choices []any
}

// Check returns a value from a TOML file in the rule's own type. The words of
// an error follow the rule's name: "must be from 1 to 200, not 0".
func (r *Rule) Check(value any) (any, error) {
	value = r.widen(value)
	if len(r.Choices) > 0 {
		if !slices.Contains(r.Choices, value) {
			return nil, fmt.Errorf("must be %s, not %s", alternatives(r.Choices), tomlfile.Describe(value))
		}
		return value, nil
	}
	if kind := kindOf(r.Default); kindOf(value) != kind {
		return nil, fmt.Errorf("must be %s, not %s", kind, tomlfile.Describe(value))
	}
	if _, flag := value.(bool); !flag && !(number(value) >= r.Least && number(value) <= r.Most) { // NaN fails too
		return nil, fmt.Errorf("must be from %s to %s, not %s", plain(r.Least), plain(r.Most), tomlfile.Describe(value))
	}
	return value, nil
}

// widen lets a whole number stand for a fraction.
func (r *Rule) widen(value any) any {
	if whole, ok := value.(int64); ok && isFraction(r.Default) {
		return float64(whole)
	}
	return value
}

func isFraction(value any) bool {
	_, ok := value.(float64)
	return ok
}

// kindOf names a value's type, or returns "" if no rule can have it.
func kindOf(value any) string {
	switch value.(type) {
	case int64:
		return "a whole number"
	case float64:
		return "a number"
	case bool:
		return "true or false"
	case string:
		return "a word in quotes"
	}
	return ""
}

func plain(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func alternatives(choices []any) string {
	shown := make([]string, len(choices))
	for i, choice := range choices {
		shown[i] = tomlfile.Describe(choice)
	}
	last := len(shown) - 1
	if last == 0 {
		return shown[0]
	}
	return strings.Join(shown[:last], ", ") + " or " + shown[last]
}

func (m *Manifest) readRules(top entry) error {
	tables, err := top.Child("rules").Children(maxRules)
	taken := names{}
	for _, table := range tables {
		if problem := taken.add(table.Name, identifier); problem != "" {
			return table.Errorf("%s", problem)
		}
		rule := Rule{Name: table.Name, Least: -maxExact, Most: maxExact}
		if err := rule.read(table); err != nil {
			return err
		}
		m.Rules = append(m.Rules, rule)
	}
	return err
}

func (r *Rule) read(table entry) error {
	if _, ok := table.Data.(map[string]any); !ok {
		return table.Errorf("must be a table: write [%s], and under it default = %s", table.Key, tomlfile.Describe(table.Data))
	}
	if err := cmp.Or(table.AllowOnly("default", "range", "choices", "about"), table.Require("default")); err != nil {
		return err
	}
	initial, bounds, choices := table.Child("default"), table.Child("range"), table.Child("choices")
	if r.Default = initial.Data; kindOf(r.Default) == "" {
		return initial.MustBe("a number, true, false or a word in quotes")
	}
	for _, others := range []entry{bounds, choices} {
		if list, _ := others.Data.([]any); slices.ContainsFunc(list, isFraction) && !math.IsNaN(number(r.Default)) {
			r.Default = number(r.Default)
		}
	}
	if bounds.Data != nil && choices.Data != nil {
		return choices.Errorf("and range do not go together")
	}
	if err := cmp.Or(r.readRange(bounds), r.readChoices(choices), readLine(table.Child("about"), &r.About)); err != nil {
		return err
	}
	if _, word := r.Default.(string); word && len(r.Choices) == 0 {
		return initial.Errorf("is a word, so the rule needs choices = [%s, …]", tomlfile.Describe(r.Default))
	}
	if _, err := r.Check(r.Default); err != nil {
		return initial.Errorf("%v", err)
	}
	return nil
}

func (r *Rule) readRange(bounds entry) error {
	if bounds.Data == nil {
		return nil
	}
	if math.IsNaN(number(r.Default)) {
		return bounds.Errorf("is for numbers, and the default is %s", tomlfile.Describe(r.Default))
	}
	var ok bool
	if r.Least, r.Most, ok = pair(bounds); !ok {
		return bounds.MustBe("the least and the most, such as [1, 200]")
	}
	return nil
}

func (r *Rule) readChoices(choices entry) error {
	list, _ := choices.Data.([]any)
	if len(list) == 0 && choices.Data != nil || len(list) > maxWords {
		return choices.MustBe(fmt.Sprintf("a list of 1 to %d values", maxWords))
	}
	taken := names{}
	for _, choice := range list {
		choice = r.widen(choice)
		if kindOf(choice) != kindOf(r.Default) || isFraction(choice) && !(math.Abs(number(choice)) <= maxExact) {
			return choices.Errorf("must each be %s, as the default is, not %s", kindOf(r.Default), tomlfile.Describe(choice))
		}
		if written, ok := choice.(string); ok {
			if problem := taken.add(written, word); problem != "" {
				return choices.Errorf("has %s, which %s", quote(written), problem)
			}
		}
		r.Choices = append(r.Choices, choice)
	}
	return nil
}
