package waterballoon

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func pack(t *testing.T, values ...any) (packed []byte) {
	t.Helper()
	for _, value := range values {
		var err error
		if packed, err = binary.Append(packed, binary.LittleEndian, value); err != nil {
			t.Fatal(err)
		}
	}
	return packed
}

type layout[T any] interface {
	*T
	Encode([]byte) int
	Decode([]byte) bool
}

func checkLayout[T comparable, P layout[T]](t *testing.T, value T, want []byte, mayGrow bool) {
	t.Helper()
	buffer := bytes.Repeat([]byte{0xff}, len(want)+8)
	if got := buffer[:P(&value).Encode(buffer)]; !bytes.Equal(got, want) {
		t.Errorf("%T encoded as %v, want %v", value, got, want)
	}
	for length := range len(buffer) + 1 {
		var decoded T
		fits := length == len(want) || mayGrow && length > len(want)
		if ok := P(&decoded).Decode(buffer[:length]); ok != fits || ok && decoded != value {
			t.Errorf("%d bytes of a %T: %v, %+v", length, value, ok, decoded)
		}
	}
}

func TestLayouts(t *testing.T) {
	setup := Setup{PlayerCount: 2, Steps: 1000, Self: 1}
	state := State{Setup: setup, Step: 7, Balloon: Balloon{1, 2, 3, 4, 5, 6}}
	state.Players[0], state.Players[1] = Player{7, 8, Stats{9, 10, 11}}, Player{12, 13, Stats{14, 15, 16}}

	checkLayout(t, setup, pack(t, []int32{0, 2, 1000, 1}), true)
	checkLayout(t, state, pack(t, []int32{1, 2, 1000, 1, 7, 0}, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}), true)
	checkLayout(t, Stats{1, 2, 3}, pack(t, []float64{1, 2, 3}), false)
	checkLayout(t, Action{Hit, 1, 2, 3}, pack(t, []int32{2, 0}, []float64{1, 2, 3}), false)
}

func TestDecodeChecksKindAndCount(t *testing.T) {
	room := make([]byte, 4<<10)
	if new(Setup).Decode(pack(t, []int32{1, 2, 1000, 1}, room)) {
		t.Error("a state was decoded as a set-up")
	}
	for _, header := range [][]int32{{0, 2}, {1, -1}, {1, MaxPlayers + 1}} {
		if new(State).Decode(pack(t, header, room)) {
			t.Errorf("a state that starts with %v was decoded", header)
		}
	}
}
