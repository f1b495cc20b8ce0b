// Package weakestlink makes a Go program a Weakest Link bot. Players are known
// by their smartness, from 1 to 9.
package weakestlink

import (
	"slices"

	"ludus/abi/sdk/go/internal/ffi"
	layout "ludus/abi/weakestlink"
)

// Players is the number of players that a match begins with.
const Players = layout.Players

// The values of a turn's Tie.
const (
	KeepSmarter   = layout.KeepSmarter
	RemoveSmarter = layout.RemoveSmarter
)

// Turn is what a bot knows when it votes. The next move overwrites it.
type Turn struct{ layout.Message }

// Vote is a vote cast in an earlier turn.
type Vote struct{ Turn, Voter, Target int32 }

// Opponents returns the others who are still in, least smart first.
func (t *Turn) Opponents() []int32 {
	opponents := make([]int32, 0, Players-1)
	for player := int32(1); player <= Players; player++ {
		if player != t.Smartness && t.IsIn(player) {
			opponents = append(opponents, player)
		}
	}
	return opponents
}

// VoteOf returns whom voter voted for in a turn, or 0 if there was no such vote.
func (t *Turn) VoteOf(turn, voter int32) int32 {
	if turn < 0 || turn >= t.Turn || voter < 1 || voter > Players {
		return 0
	}
	return int32(t.Votes[turn][voter-1])
}

// History returns every vote so far, by turn and then by voter.
func (t *Turn) History() []Vote { return t.votesSince(0) }

// LastVotes returns last turn's votes, the bot's own and the leaver's included.
func (t *Turn) LastVotes() []Vote { return t.votesSince(max(t.Turn-1, 0)) }

// VotesAgainstMe returns every vote so far for this bot.
func (t *Turn) VotesAgainstMe() []Vote {
	return slices.DeleteFunc(t.History(), func(v Vote) bool { return v.Target != t.Smartness })
}

// MyLastVote returns whom the bot voted for last turn, or 0 in the first turn.
func (t *Turn) MyLastVote() int32 { return t.VoteOf(t.Turn-1, t.Smartness) }

func (t *Turn) votesSince(first int32) []Vote {
	votes := make([]Vote, 0, (t.Turn-first)*Players)
	for turn := first; turn < t.Turn; turn++ {
		for i, target := range t.Votes[turn] {
			if target != 0 {
				votes = append(votes, Vote{Turn: turn, Voter: int32(i + 1), Target: int32(target)})
			}
		}
	}
	return votes
}

// Play sets the strategy, which returns the player to vote for. Call it from init.
func Play(vote func(*Turn) int32) { strategy = vote }

var (
	strategy func(*Turn) int32
	current  Turn
)

var _ = move // the host calls it, which linters cannot see

//go:wasmexport weakest_link_v1
func move(length int32) int32 {
	if strategy == nil {
		panic(ffi.NoStrategy)
	}
	if !current.Decode(ffi.Buffer[:length]) {
		return 0
	}
	reply := layout.Reply{Vote: strategy(&current)}
	return int32(reply.Encode(ffi.Buffer[:]))
}
