// Package referee makes a Go program a game's referee.
//
// A referee's own code imports "ludus/game", which "ludus build" makes of
// game.toml. That package's Match has all that [Match] has, and adds the rules
// and a typed method for each message.
package referee

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"

	"ludus/abi/sdk/go/internal/ffi"
	"ludus/abi/sdk/go/ludus"
)

// Match is one match, as its referee sees it. Seats count from 0.
type Match struct {
	Seats int
	// Case is nil unless the contest has cases.
	Case *Case
	// Rand draws from the match's own stream. The functions of math/rand repeat in every match.
	Rand *rand.Rand
}

// Case is a puzzle or a map that a match is played on.
type Case struct{ Name, Text string }

func matchCase() *Case {
	var parts [2]string
	for part := range int32(len(parts)) {
		length := readCase(part, nil)
		if length < 0 {
			return nil
		}
		read := make([]byte, length)
		readCase(part, read)
		parts[part] = string(read)
	}
	return &Case{parts[0], parts[1]}
}

// Fields are what an event holds besides its type and text. Values are written
// by encoding/json, so a list of numbers must not be a []uint8.
type Fields map[string]any

// Ask sends a seat a message as bytes. The reply fits the manifest, and is valid
// until the next Ask. If ok is false the seat has been charged a fault: play a default move.
func (*Match) Ask(seat int, message []byte) (reply []byte, ok bool) {
	length := ask(narrow(seat), message)
	if length < 0 {
		return nil, false
	}
	return ffi.Buffer[:length], true
}

// Illegal charges a seat for its last reply, which the rules forbid.
func (*Match) Illegal(seat int, reason string) { illegal(narrow(seat), reason) }

// Record adds an event to the replay. "{0}" in the text is shown as the bot in seat 0. Fields may be nil.
func (*Match) Record(kind, text string, fields Fields) {
	event := make(Fields, len(fields)+2)
	maps.Copy(event, fields)
	event["type"], event["text"] = kind, text
	encoded, err := json.Marshal(event)
	if err != nil { // JSON has no NaN, which a bot may have sent, so such a field is told in words
		for name, field := range event {
			if _, err := json.Marshal(field); err != nil {
				event[name] = fmt.Sprint(field)
			}
		}
		encoded, _ = json.Marshal(event)
	}
	record(string(encoded))
}

// Dice returns a number from 0 to n - 1, from a named stream that no other draw moves.
func (*Match) Dice(name string, n int) int {
	if n <= 0 {
		panic("Dice needs a number above 0")
	}
	return int(dice(name, int64(n)))
}

// narrow keeps a seat that does not exist from wrapping round to one that does.
func narrow(seat int) int32 { return int32(min(max(seat, math.MinInt32), math.MaxInt32)) }

// Play sets the function that plays a match and returns a score for each seat.
// It gets the rules in the manifest's order: true is 1, and a word its index. Call Play from init.
func Play(play func(match *Match, rules []float64) (scores []float64)) { referee = play }

var referee func(*Match, []float64) []float64

var _ = playMatch // the host calls it, which linters cannot see

//go:wasmexport ludus_play_v1
func playMatch(int32) int32 {
	if referee == nil {
		panic("Play was not called: call it from init, because a referee's main never runs")
	}
	order, start := binary.LittleEndian, ffi.Buffer[:]
	rules := make([]float64, order.Uint32(start[4:]))
	for i := range rules {
		rules[i] = math.Float64frombits(order.Uint64(start[8+8*i:]))
	}
	scores := referee(&Match{Seats: int(order.Uint32(start)), Case: matchCase(), Rand: ludus.Rand}, rules)
	for seat, score := range scores {
		order.PutUint64(ffi.Buffer[8*seat:], math.Float64bits(score))
	}
	return int32(8 * len(scores))
}
