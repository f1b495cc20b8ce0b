// Package param holds a bot's parameters: named numbers that its author can set without rebuilding it.
package param

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

// Bounds on a bot's parameters.
const (
	MaxCount = 256
	MaxName  = 64 // bytes
)

// EnvPrefix comes before a parameter's name in a program's environment.
const EnvPrefix = "LUDUS_PARAM_"

// Set is some parameters with their values. The zero Set is empty. Sets never
// change, and are equal under == if they hold the same, so they can be map keys.
type Set struct {
	canonical string // "depth=3,greed=0.4", in order of name
}

// CheckName refuses a name that could not be typed after a bot, or stand in an environment.
func CheckName(name string) error {
	valid := name != "" && len(name) <= MaxName
	for i, c := range name { // a bot can ask in every move, and a regexp would take longer than it pays for
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_'
		valid = valid && (isLetter || i > 0 && ('0' <= c && c <= '9' || c == '-' || c == '.'))
	}
	if !valid {
		return fmt.Errorf(`%s cannot name a parameter: use up to %d of A-Z, a-z, 0-9, "_", "-" and ".", and begin with a letter`, text.Quote(name), MaxName)
	}
	return nil
}

// New returns the set of some values, which must be finite.
func New(values map[string]float64) (Set, error) {
	if len(values) > MaxCount {
		return Set{}, fmt.Errorf("a bot takes at most %d parameters, and these are %d", MaxCount, len(values))
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := CheckName(name); err != nil {
			return Set{}, err
		} else if value := values[name]; math.IsNaN(value) || math.IsInf(value, 0) {
			return Set{}, fmt.Errorf("parameter %s must be a finite number, not %v", name, value)
		}
		pairs = append(pairs, name+"="+Format(values[name]))
	}
	return Set{strings.Join(pairs, ",")}, nil
}

// Format writes a value in the fewest digits that give it back exactly. Whole numbers have no point.
func Format(value float64) string {
	switch size := math.Abs(value); {
	case size == 0:
		return "0" // minus zero too
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

var numberPattern = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// Parse reads "depth=3,greed=0.4". The words true and false stand for 1 and 0.
func Parse(list string) (Set, error) {
	values := map[string]float64{}
	for pair := range strings.SplitSeq(list, ",") {
		name, number, paired := strings.Cut(pair, "=")
		name, number = strings.TrimSpace(name), strings.TrimSpace(number)
		if !paired && len(values) > 0 && numberPattern.MatchString(name) {
			return Set{}, errors.New("a comma parts two parameters; write a fraction with a point, as in greed=0.4")
		} else if !paired {
			return Set{}, fmt.Errorf("%s is no parameter: write NAME=NUMBER, as in depth=3,greed=0.4", text.Quote(pair))
		} else if err := CheckName(name); err != nil {
			return Set{}, err
		} else if _, twice := values[name]; twice {
			return Set{}, fmt.Errorf("parameter %s is set twice", name)
		}
		switch value, err := strconv.ParseFloat(number, 64); {
		case number == "true":
			values[name] = 1
		case number == "false":
			values[name] = 0
		case err != nil || !numberPattern.MatchString(number):
			return Set{}, fmt.Errorf("parameter %s must be a finite number, not %s", name, text.Quote(number))
		default:
			values[name] = value
		}
	}
	return New(values)
}

// String returns "depth=3,greed=0.4", in order of name.
func (s Set) String() string { return s.canonical }

// IsZero reports whether the set is empty.
func (s Set) IsZero() bool { return s.canonical == "" }

// All yields the parameters in order of name.
func (s Set) All() iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for pair := range strings.FieldsFuncSeq(s.canonical, func(r rune) bool { return r == ',' }) {
			name, number, _ := strings.Cut(pair, "=")
			value, _ := strconv.ParseFloat(number, 64) // Format wrote it
			if !yield(name, value) {
				return
			}
		}
	}
}

// Map returns the values by name, in a new map.
func (s Set) Map() map[string]float64 { return maps.Collect(s.All()) }

// With returns the set with some values added or replaced.
func (s Set) With(values map[string]float64) (Set, error) {
	merged := s.Map()
	maps.Copy(merged, values)
	return New(merged)
}

// Env returns the set as a program's environment has it: "LUDUS_PARAM_depth=3".
func (s Set) Env() (env []string) {
	for name, value := range s.All() {
		env = append(env, EnvPrefix+name+"="+Format(value))
	}
	return env
}

// MarshalJSON writes an object of numbers.
func (s Set) MarshalJSON() ([]byte, error) { return json.Marshal(s.Map()) }

// UnmarshalJSON reads an object of numbers, and checks it as New does.
func (s *Set) UnmarshalJSON(data []byte) (err error) {
	var values map[string]float64
	if err = json.Unmarshal(data, &values); err == nil {
		*s, err = New(values)
	}
	return err
}
