package meter_test

import (
	"fmt"
	"strconv"
	"strings"
)

type specValue struct {
	Type     string
	LaneType string `json:"lane_type"`
	Value    any    // a string, or one for each lane
}

// words gives a value as the engine passes it. Where the suite allows any of
// several NaNs, only the positive canonical one will do.
func (v specValue) words() []uint64 {
	lanes, isVector := v.Value.([]any)
	if !isVector {
		return []uint64{specNumber(v.Type, v.Value.(string))}
	}
	words, bits := make([]uint64, 2), 128/len(lanes)
	for i, lane := range lanes {
		words[i*bits/64] |= specNumber(v.LaneType, lane.(string)) << (i * bits % 64)
	}
	return words
}

func specNumber(typ, text string) uint64 {
	switch {
	case strings.HasPrefix(text, "nan:") && typ == "f32":
		return 0x7fc0_0000
	case strings.HasPrefix(text, "nan:"):
		return 0x7ff8 << 48
	case text == "null":
		return 0
	case text == "-1": // the exception tests give integers with their signs
		return map[string]uint64{"i32": 1<<32 - 1, "i64": 1<<64 - 1}[typ]
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		panic(err)
	}
	if typ == "externref" {
		return n + 1 // the engine's null is 0
	}
	return n
}

func compareSpecValues(got []uint64, expected []specValue) error {
	for _, value := range expected {
		for _, want := range value.words() {
			if value.Type == "i32" || value.Type == "f32" {
				got[0] = uint64(uint32(got[0]))
			}
			if got[0] != want {
				return fmt.Errorf("got %#x, want %#x of %v", got[0], want, value)
			}
			got = got[1:]
		}
	}
	return nil
}
