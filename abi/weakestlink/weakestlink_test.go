package weakestlink

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func TestMessageIsItsStructInLittleEndian(t *testing.T) {
	message := Message{Turn: 2, Smartness: 7, Pot: 0x01020304, In: 0b1010101010, Tie: RemoveSmarter}
	for i := range Turns * Players {
		message.Votes[i/Players][i%Players] = uint8(100 + i)
	}
	want, err := binary.Append(nil, binary.LittleEndian, message)
	if err != nil {
		t.Fatal(err)
	}
	buffer := make([]byte, 100)
	if got := buffer[:message.Encode(buffer)]; !bytes.Equal(got, want) || got[16+9*2+4] != message.Votes[2][4] || got[79] != 1 {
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

func TestIsIn(t *testing.T) {
	message := Message{In: ^uint32(1 << 4)}
	for smartness, want := range map[int32]bool{-1: false, 0: false, 1: true, 4: false, 9: true, 10: false, 33: false} {
		if got := message.IsIn(smartness); got != want {
			t.Errorf("IsIn(%d) = %v", smartness, got)
		}
	}
}

func TestReplyHasOneLength(t *testing.T) {
	buffer := make([]byte, 8)
	(&Reply{Vote: -3}).Encode(buffer)
	for length := range buffer {
		var reply Reply
		if ok := reply.Decode(buffer[:length]); ok != (length == 4) || ok && reply.Vote != -3 {
			t.Errorf("%d bytes: %v, %+v", length, ok, reply)
		}
	}
}
