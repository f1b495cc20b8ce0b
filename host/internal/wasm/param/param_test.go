package param

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEqualValuesHaveOneSpelling(t *testing.T) {
	for written, want := range map[string]string{
		"greed=0.40,depth=3":          "depth=3,greed=0.4",
		" depth = +3.0 , greed = .4 ": "depth=3,greed=0.4",
		"a=-0,b=1e6,c=1e-9,d=2E21":    "a=0,b=1000000,c=1e-09,d=2e+21",
		"on=true,off=false":           "off=0,on=1",
		"max-depth=010,w.0=1":         "max-depth=10,w.0=1",
	} {
		if got, err := Parse(written); err != nil || got.String() != want {
			t.Errorf("%q gives %q, %v; want %q", written, got, err, want)
		}
	}
}

func TestBadListsAreExplained(t *testing.T) {
	var many []string
	for i := range MaxCount + 1 {
		many = append(many, fmt.Sprintf("p%d=1", i))
	}
	for written, want := range map[string]string{
		"":                             "write NAME=NUMBER",
		"depth":                        `"depth" is no parameter`,
		"depth=3,":                     "write NAME=NUMBER",
		"greed=0,4":                    "write a fraction with a point",
		"depth=":                       `depth must be a finite number, not ""`,
		"mode=fast":                    `not "fast"`,
		"a=NaN":                        "finite",
		"a=inf":                        "finite",
		"a=1e999":                      "finite",
		"a=0x10p0":                     "finite",
		"a=1;b=2":                      `not "1;b=2"`,
		"a=1,a=1":                      "a is set twice",
		"2nd=1":                        "begin with a letter",
		"größe=1":                      "cannot name a parameter",
		strings.Repeat("n", 65) + "=1": "up to 64",
		strings.Join(many, ","):        "at most 256 parameters",
	} {
		if _, err := Parse(written); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v; want %q", written, err, want)
		}
	}
	if _, err := New(map[string]float64{"a": math.NaN()}); err == nil {
		t.Error("New takes a NaN")
	}
	if json.Unmarshal([]byte(`{"a=1,b":2}`), new(Set)) == nil {
		t.Error("JSON can hold a name that reads as two parameters")
	}
}

func TestValuesSurviveTextAndJSONExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.MapOfN(rapid.StringMatching(`[a-c_][a-c0-9.-]{0,3}`), rapid.Float64(), 1, 5).Draw(t, "values")
		set, err := New(values)
		if err != nil || !maps.Equal(set.Map(), values) {
			t.Fatalf("New gives %v, %v", set, err)
		}
		var decoded Set
		data, _ := json.Marshal(set)
		parsed, err := Parse(set.String())
		if err != nil || json.Unmarshal(data, &decoded) != nil || parsed != set || decoded != set {
			t.Fatalf("%v is parsed as %v (%v), and decoded as %v", set, parsed, err, decoded)
		}
	})
}
