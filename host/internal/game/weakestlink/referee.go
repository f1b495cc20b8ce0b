package weakestlink

import (
	"math/bits"

	abi "ludus/abi/weakestlink"
	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
)

const everyone = (1<<abi.Players - 1) << 1

// votes holds one turn's votes by seat. The player in seat k has smartness k + 1.
type votes = [abi.Players]uint8

type referee struct {
	tie    abi.Tie
	state  abi.Message // the whole state of a match is public
	buffer [abi.MessageSize]byte
	dice   dice.Stream
}

func (r *referee) Play(m *game.Match) {
	r.state = abi.Message{In: everyone, Tie: r.tie}
	for turn := range abi.Turns {
		r.state.Turn = int32(turn)
		r.fillPot()
		cast := r.collectVotes(m.Seats)
		r.state.Votes[turn] = cast
		removed, tied := r.removeWeakest(cast)
		if m.Recorder != nil {
			event := Turn{Turn: turn, Pot: int(r.state.Pot), Removed: removed, Tied: tied}
			for seat, vote := range cast {
				event.Votes[seat] = int(vote)
			}
			m.Recorder.Record(event)
		}
	}
	r.faceOff(m)
}

func (r *referee) fillPot() {
	for in := r.state.In; in != 0; in &= in - 1 {
		r.state.Pot += int32(bits.TrailingZeros32(in))
	}
}

func (r *referee) collectVotes(seats []game.Seat) (cast votes) {
	for in := r.state.In; in != 0; in &= in - 1 {
		voter := bits.TrailingZeros32(in)
		cast[voter-1] = uint8(r.askVote(seats[voter-1], int32(voter)))
	}
	return cast
}

// askVote returns a player's vote; by default, for itself.
func (r *referee) askVote(seat game.Seat, voter int32) int32 {
	r.state.Smartness = voter
	answer, ok := seat.Ask(r.buffer[:r.state.Encode(r.buffer[:])])
	var reply abi.Reply
	switch {
	case !ok:
	case !reply.Decode(answer):
		seat.Illegal("a vote must be 4 bytes long")
	case !r.state.IsIn(reply.Vote):
		seat.Illegal("voted for a player who is not in")
	default:
		return reply.Vote
	}
	return voter
}

func (r *referee) removeWeakest(cast votes) (removed int, tied bool) {
	var drawn [abi.Players + 1]int
	for _, target := range cast {
		drawn[target]++
	}
	removed = 1
	for player := 2; player <= abi.Players; player++ {
		switch {
		case drawn[player] > drawn[removed]:
			removed, tied = player, false
		case drawn[player] == drawn[removed]:
			tied = true
			if r.tie == abi.RemoveSmarter {
				removed = player
			}
		}
	}
	r.state.In &^= 1 << removed
	return removed, tied
}

func (r *referee) faceOff(m *game.Match) {
	low, high := bits.TrailingZeros32(r.state.In), bits.Len32(r.state.In)-1
	r.dice.Reset(m.Dice, "face-off", 0)
	winner := high
	if r.dice.IntN(low+high) < low {
		winner = low
	}
	clear(m.Scores)
	m.Scores[winner-1] = float64(r.state.Pot)
	if m.Recorder != nil {
		m.Recorder.Record(FaceOff{Pot: int(r.state.Pot), Finalists: [2]int{low, high}, Winner: winner})
	}
}
