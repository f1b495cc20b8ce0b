package manifest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/testkit/manifesttest"
)

func drawManifest(t *rapid.T) string {
	source := top + manifesttest.Mood
	var named []string
	if rapid.Bool().Draw(t, "structs") {
		source += "structs.leaf = " + manifesttest.Fields(t, nil, 1, false) + "\n"
		source += "structs.branch = " + strings.NewReplacer("[2]", "", "[1]", "", "[..1]", "").Replace(manifesttest.Fields(t, []string{"leaf", "leaf"}, 1, false)) + "\n"
		named = []string{"leaf", "leaf", "branch", "branch"}
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "messages") {
		source += fmt.Sprintf("[messages.m%d]\nask = %s\nreply = %s\n", i, manifesttest.Fields(t, named, 0, false), manifesttest.Fields(t, named, 0, true))
	}
	return source
}

// sent cuts off the unused room of a layout's tail.
func sent(layout *manifest.Layout, data []byte) []byte {
	tail := layout.Tail
	if tail == nil {
		return data
	}
	count := int(data[tail.Offset])
	if tail.Counter != nil {
		count = int(data[tail.Counter.Offset])
	}
	if count == 0 && tail.Optional {
		return data[:tail.Offset]
	}
	return data[:tail.Offset+tail.Type.ItemsOffset+count*tail.Type.Item.Size]
}

// sameJSON compares whole numbers by their digits, and floats by their bits.
func sameJSON(got, want any) bool {
	switch want := want.(type) {
	case float64:
		number, _ := got.(json.Number)
		value, err := number.Float64()
		return err == nil && math.Float64bits(value) == math.Float64bits(want) && strings.ContainsAny(string(number), ".e")
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, sameJSON)
	case map[string]any:
		object, ok := got.(map[string]any)
		for key := range want {
			ok = ok && sameJSON(object[key], want[key])
		}
		return ok && len(object) == len(want)
	case string, bool:
		return got == want
	}
	_, isText := got.(string)
	return !isText && fmt.Sprint(got) == fmt.Sprint(want)
}

func TestGeneratedManifestsConvertWithoutLoss(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := drawManifest(t)
		m, err := manifest.Parse("game.toml", []byte(source))
		if err != nil && strings.Contains(err.Error(), "more than 8 deep") {
			t.Skip()
		} else if err != nil {
			t.Fatal(err, "\n", source)
		}
		for kind, message := range m.Messages {
			for _, layout := range []*manifest.Layout{&message.Ask, &message.Reply} {
				data := make([]byte, layout.Size)
				value := manifesttest.Struct(t, layout.Fields, data)
				if value["kind"] != nil {
					data[0], value["kind"] = byte(kind), message.Name
				}
				data = sent(layout, data)

				line, err := layout.AppendJSON(nil, data)
				decoder := json.NewDecoder(bytes.NewReader(line))
				decoder.UseNumber()
				var got any
				if err != nil || decoder.Decode(&got) != nil || !sameJSON(got, value) || bytes.ContainsAny(line, "\r\n") {
					t.Fatalf("%x gives %s, %v; want %v\n%s", data, line, err, value, source)
				}
				spaced, _ := json.MarshalIndent(value, "", " ") // in another order, with other escapes
				for _, line := range [][]byte{line, spaced} {
					dirty := bytes.Repeat([]byte{0xff}, layout.Size+1)
					if back, err := layout.AppendBinary(dirty[:1], line); err != nil || !bytes.Equal(back[1:], data) {
						t.Fatalf("%s gives %x, %v; want %x\n%s", line, back[1:], err, data, source)
					}
				}
			}
		}
	})
}
