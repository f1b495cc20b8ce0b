package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"ludus/host/internal/game"
)

// Difference is the first move in which a match with a swapped bot parts from the original.
// Until then both went alike, so the two bots were sent the same message.
type Difference struct {
	Event   int             `json:"event"` // an index into the new match's events
	Seat    int             `json:"seat"`
	Move    int             `json:"move"` // of that seat, from 1
	Message json.RawMessage `json:"message"`
	Before  Answer          `json:"before"`
	After   Answer          `json:"after"`
	// ScoresBefore are those of the original match, by seat.
	ScoresBefore []float64 `json:"scores_before"`
}

// Answer is how a move ended.
type Answer struct {
	Reply json.RawMessage `json:"reply,omitempty"`
	Fault *Fault          `json:"fault,omitempty"`
}

func (a Answer) String() string {
	if a.Fault == nil {
		return string(a.Reply)
	}
	return string(bytes.TrimSpace(fmt.Appendf(nil, "%s FAULT (%s): %s", a.Reply, a.Fault.Kind, a.Fault.Reason)))
}

// FirstDifference compares two playings of one match, both recorded with messages. It returns nil if
// every move had the same effect. Fuel, logs and parts of a reply that the rules ignore are no difference.
func FirstDifference(info game.Info, before, after *Replay) *Difference {
	var original []*Move
	for _, move := range before.Moves() {
		original = append(original, move)
	}
	for event, move := range after.Moves() {
		if len(original) == 0 {
			break
		}
		old := original[0]
		if original = original[1:]; actsAlike(info, old, move) {
			continue
		}
		was, is := old.spelt(info.Manifest), move.spelt(info.Manifest)
		d := &Difference{
			Event: event, Seat: is.Seat, Move: is.Number, Message: is.Message,
			Before: Answer{was.Reply, was.Fault}, After: Answer{is.Reply, is.Fault},
		}
		for _, seat := range before.Seats {
			d.ScoresBefore = append(d.ScoresBefore, seat.Score)
		}
		return d
	}
	return nil
}

func actsAlike(info game.Info, a, b *Move) bool {
	if a.Fault != nil || b.Fault != nil {
		return a.Fault != nil && b.Fault != nil && a.Fault.Kind == b.Fault.Kind && bytes.Equal(a.reply, b.reply)
	}
	if bytes.Equal(a.reply, b.reply) || info.Decision != nil && bytes.Equal(info.Decision(a.reply), info.Decision(b.reply)) {
		return true
	}
	// A compiled bot may leave anything in a reply's padding.
	line := a.spelt(info.Manifest).Reply
	return line != nil && bytes.Equal(line, b.spelt(info.Manifest).Reply)
}

// TellDifference returns the lines that describe the replay's Difference. They are not yet printable.
func (r *Replay) TellDifference() []string {
	d, names := r.Difference, r.Names()
	lines := []string{
		fmt.Sprintf("The first move that differs is move %d of %s, in seat %d.", d.Move, names[d.Seat], d.Seat+1),
		"  message: " + string(d.Message),
		"  before:  " + d.Before.String(),
		"  after:   " + d.After.String(),
	}
	if r.Failure == nil {
		lines = append(lines, fmt.Sprintf("That seat scored %g before, and %g now.", d.ScoresBefore[d.Seat], r.Seats[d.Seat].Score))
	}
	return lines
}

// WithDifferenceLogged returns a copy in which the move that differs first says so in its log, where a page marks it.
func (r *Replay) WithDifferenceLogged() *Replay {
	d := r.Difference
	if d == nil {
		return r
	}
	noted := r.cloneMoves()
	for _, move := range noted.Moves() {
		if move.Seat == d.Seat && move.number == d.Move {
			move.Logs = slices.Concat([]string{fmt.Sprintf("[the first move that differs: it was %s, and is now %s]", d.Before, d.After)}, move.Logs)
		}
	}
	return noted
}
