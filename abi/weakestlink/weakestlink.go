// Package weakestlink holds the messages of Weakest Link. Players are known by
// their smartness, from 1 to 9. All numbers are little-endian.
//
// Encode methods panic if the buffer is too short. Nothing here allocates.
package weakestlink

import "encoding/binary"

// Export is the name of a bot's move function.
const Export = "weakest_link_v1"

// The size of a match.
const (
	Players = 9
	Turns   = Players - 2
)

// Sizes in bytes. A later release may send a longer message.
const (
	MessageSize = 80
	ReplySize   = 4
)

// Tie says who leaves when several players draw the most votes.
type Tie uint8

// The tie rules.
const (
	KeepSmarter   Tie = 0 // the least smart of them leaves
	RemoveSmarter Tie = 1 // the smartest of them leaves
)

// Message asks for a vote.
type Message struct {
	Turn      int32  // offset 0: from 0
	Smartness int32  // offset 4: the bot's own
	Pot       int32  // offset 8: with this turn's money in
	In        uint32 // offset 12: bit s is set while player s is in, the bot included
	// Votes[t][s-1] is whom player s voted for in turn t. It is 0 if s had
	// left, and for this turn and later ones.
	Votes [Turns][Players]uint8 // offset 16
	Tie   Tie                   // offset 79
}

// Encode writes m at the start of buffer and returns its length.
func (m *Message) Encode(buffer []byte) int {
	b := (*[MessageSize]byte)(buffer)
	binary.LittleEndian.PutUint32(b[0:], uint32(m.Turn))
	binary.LittleEndian.PutUint32(b[4:], uint32(m.Smartness))
	binary.LittleEndian.PutUint32(b[8:], uint32(m.Pot))
	binary.LittleEndian.PutUint32(b[12:], m.In)
	for turn := range m.Votes {
		*(*[Players]uint8)(b[16+turn*Players:]) = m.Votes[turn]
	}
	b[79] = byte(m.Tie)
	return MessageSize
}

// Decode reads a message, and reports whether it was long enough.
func (m *Message) Decode(message []byte) bool {
	if len(message) < MessageSize {
		return false
	}
	m.Turn = int32(binary.LittleEndian.Uint32(message[0:]))
	m.Smartness = int32(binary.LittleEndian.Uint32(message[4:]))
	m.Pot = int32(binary.LittleEndian.Uint32(message[8:]))
	m.In = binary.LittleEndian.Uint32(message[12:])
	for turn := range m.Votes {
		m.Votes[turn] = [Players]uint8(message[16+turn*Players:])
	}
	m.Tie = Tie(message[79])
	return true
}

// IsIn reports whether a player with that smartness is still in.
func (m *Message) IsIn(smartness int32) bool {
	return smartness >= 1 && smartness <= Players && m.In>>smartness&1 != 0
}

// Reply is a vote.
type Reply struct {
	Vote int32 // offset 0: the smartness of a player who is still in
}

// Encode writes r at the start of buffer and returns its length.
func (r *Reply) Encode(buffer []byte) int {
	binary.LittleEndian.PutUint32(buffer, uint32(r.Vote))
	return ReplySize
}

// Decode reads a reply, and reports whether its length was right.
func (r *Reply) Decode(reply []byte) bool {
	if len(reply) != ReplySize {
		return false
	}
	r.Vote = int32(binary.LittleEndian.Uint32(reply))
	return true
}
