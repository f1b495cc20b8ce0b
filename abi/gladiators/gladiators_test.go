package gladiators

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func TestMessageLayout(t *testing.T) {
	message := Message{
		Iteration: 3, Step: 4, MaxSteps: 200, TowersMove: true, Fatigue: 1.5,
		Champion: Gladiator{11, 25, 1, 2, 3, 4, 5, 6, 7}, Self: Walker{1, 2, 8}, Opponent: Walker{3, 4, 9},
	}
	message.Towers[2][7], message.Damage[8][1] = Fire, 6
	var want []byte
	for _, part := range []any{
		[]int32{3, 4, 200, 1}, 1.5, []int32{11, 25}, []float64{1, 2, 3, 4, 5, 6, 7},
		[]int32{1, 2}, 8.0, []int32{3, 4}, 9.0, [Cells]uint8{27: 2}, [Cells]uint8{81: 6},
	} {
		var err error
		if want, err = binary.Append(want, binary.LittleEndian, part); err != nil {
			t.Fatal(err)
		}
	}
	buffer := bytes.Repeat([]byte{0xff}, MessageSize+8)
	if got := buffer[:message.Encode(buffer)]; !bytes.Equal(got, want) {
		t.Errorf("encoded as %v, want %v", got, want)
	}
	var decoded Message
	if !decoded.Decode(buffer) || decoded != message {
		t.Errorf("a message with extra bytes decoded as %+v", decoded)
	}
	if decoded.Decode(buffer[:MessageSize-1]) {
		t.Error("a short message was decoded")
	}
}

func TestReplyLayout(t *testing.T) {
	for encoded, reply := range map[string]Reply{
		"\x02\x00\x00\x00":                         {Step: Right},
		"\x03\x00\x00\x00\x02\x00\x00\x00\x0a\x0b": {Step: Down, RouteLength: 2, Route: [Cells]uint8{10, 11}},
	} {
		buffer := make([]byte, MaxReplySize)
		if got := string(buffer[:reply.Encode(buffer)]); got != encoded {
			t.Errorf("encoded as %q, want %q", got, encoded)
		}
		var decoded Reply
		if !decoded.Decode([]byte(encoded)) || decoded != reply {
			t.Errorf("%q decoded as %+v", encoded, decoded)
		}
	}
}

func TestReplyLengthMustMatchItsRoute(t *testing.T) {
	buffer := make([]byte, 2*MaxReplySize)
	for _, routeLength := range []int32{-4, -1, 0, 1, Cells, Cells + 1} {
		putInt(buffer[4:], routeLength)
		for length := range buffer {
			want := length == 4 || length == 8+int(routeLength) && routeLength >= 0 && routeLength <= Cells
			if got := new(Reply).Decode(buffer[:length]); got != want {
				t.Errorf("%d bytes with a route of %d: %v", length, routeLength, got)
			}
		}
	}
}
