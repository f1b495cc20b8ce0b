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

type table struct {
	tie    abi.Tie
	state  abi.Message // the whole state of a match is public
	buffer [abi.MessageSize]byte
	dice   dice.Stream
}

func (t *table) Play(m *game.Match) {
	t.state = abi.Message{In: everyone, Tie: t.tie}
	for turn := range abi.Turns {
		t.state.Turn = int32(turn)
		t.fillPot()
		cast := t.collectVotes(m.Seats)
		t.state.Votes[turn] = cast
		removed, tied := t.removeWeakest(cast)
		if m.Recorder != nil {
			event := Turn{Turn: turn, Pot: int(t.state.Pot), Removed: removed, Tied: tied}
			for seat, vote := range cast {
				event.Votes[seat] = int(vote)
			}
			m.Recorder.Record(event)
		}
	}
	t.faceOff(m)
}

func (t *table) fillPot() {
	for in := t.state.In; in != 0; in &= in - 1 {
		t.state.Pot += int32(bits.TrailingZeros32(in))
	}
}

func (t *table) collectVotes(seats []game.Seat) (cast votes) {
	for in := t.state.In; in != 0; in &= in - 1 {
		voter := bits.TrailingZeros32(in)
		cast[voter-1] = uint8(t.askVote(seats[voter-1], int32(voter)))
	}
	return cast
}

// askVote returns a player's vote; by default, for itself.
func (t *table) askVote(seat game.Seat, voter int32) int32 {
	t.state.Smartness = voter
	answer, ok := seat.Ask(t.buffer[:t.state.Encode(t.buffer[:])])
	var reply abi.Reply
	switch {
	case !ok:
	case !reply.Decode(answer):
		seat.Illegal("a vote must be 4 bytes long")
	case !t.state.IsIn(reply.Vote):
		seat.Illegal("voted for a player who is not in")
	default:
		return reply.Vote
	}
	return voter
}

func (t *table) removeWeakest(cast votes) (removed int, tied bool) {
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
			if t.tie == abi.RemoveSmarter {
				removed = player
			}
		}
	}
	t.state.In &^= 1 << removed
	return removed, tied
}

func (t *table) faceOff(m *game.Match) {
	low, high := bits.TrailingZeros32(t.state.In), bits.Len32(t.state.In)-1
	t.dice.Reset(m.Dice, "face-off", 0)
	winner := high
	if t.dice.IntN(low+high) < low {
		winner = low
	}
	clear(m.Scores)
	m.Scores[winner-1] = float64(t.state.Pot)
	if m.Recorder != nil {
		m.Recorder.Record(FaceOff{Pot: int(t.state.Pot), Finalists: [2]int{low, high}, Winner: winner})
	}
}
