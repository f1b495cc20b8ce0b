// Package weakestlink holds the messages of Weakest Link. Players are known by
// their smartness, from 1 to 9. All numbers are little-endian.
//
// Encode methods panic if the buffer is too short. Nothing here allocates.
package weakestlink

import "ludus/abi/sdk/go/wire"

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

// Encode writes v at the start of buffer and returns its length.
func (v *Message) Encode(buffer []byte) int {
	b := (*[MessageSize]byte)(buffer)[:]
	// Generated from game.toml: writing of vote.
	wire.Put32(b, 0, uint32(v.Turn))
	wire.Put32(b, 4, uint32(v.Smartness))
	wire.Put32(b, 8, uint32(v.Pot))
	wire.Put32(b, 12, v.In)
	for i := range v.Votes {
		*(*[9]uint8)(b[16+i*9:]) = v.Votes[i]
	}
	wire.Put8(b, 79, uint8(v.Tie))
	// End of the generated part.
	return MessageSize
}

// Decode reads a message, and reports whether it was long enough.
func (v *Message) Decode(b []byte) bool {
	if len(b) < MessageSize {
		return false
	}
	// Generated from game.toml: reading of vote.
	v.Turn = int32(wire.Get32(b, 0))
	v.Smartness = int32(wire.Get32(b, 4))
	v.Pot = int32(wire.Get32(b, 8))
	v.In = wire.Get32(b, 12)
	for i := range v.Votes {
		v.Votes[i] = [9]uint8(b[16+i*9:])
	}
	v.Tie = Tie(wire.Get8(b, 79))
	// End of the generated part.
	return true
}

// IsIn reports whether a player with that smartness is still in.
func (v *Message) IsIn(smartness int32) bool {
	return smartness >= 1 && smartness <= Players && v.In>>smartness&1 != 0
}

// Reply is a vote.
type Reply struct {
	Vote int32 // offset 0: the smartness of a player who is still in
}

// Encode writes v at the start of b and returns its length.
func (v *Reply) Encode(b []byte) int {
	// Generated from game.toml: writing of vote reply.
	wire.Put32(b, 0, uint32(v.Vote))
	// End of the generated part.
	return ReplySize
}

// Decode reads a reply, and reports whether its length was right.
func (v *Reply) Decode(b []byte) bool {
	if len(b) != ReplySize {
		return false
	}
	// Generated from game.toml: reading of vote reply.
	v.Vote = int32(wire.Get32(b, 0))
	// End of the generated part.
	return true
}
