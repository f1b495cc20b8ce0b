package match

import (
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
)

// Recording gathers one match's events and moves. The zero value is ready.
type Recording struct {
	// Messages keeps each move's message and reply too.
	Messages bool
	// MovesOnly spares the game the making of events.
	MovesOnly bool

	entries []replay.Entry
	moves   []replay.Move // since the last event
	logs    []string      // of the move under way
}

// Record files the moves since the previous event under this one.
func (r *Recording) Record(event game.Event) {
	r.entries = append(r.entries, replay.Entry{Type: event.Type(), Data: event, Moves: r.moves})
	r.moves = nil
}

// Entries returns the match so far.
func (r *Recording) Entries() []replay.Entry { return r.entries }

// Moves returns the moves since the last event, which under MovesOnly are all.
func (r *Recording) Moves() []replay.Move { return r.moves }

func (r *Recording) reset() { r.entries, r.moves, r.logs = nil, nil, nil }

func (r *Recording) log(line string) { r.logs = append(r.logs, line) }

// addMove takes a nil reply for none.
func (r *Recording) addMove(seat int, number, fuel int64, message, reply []byte) {
	move := replay.Move{Seat: seat, Fuel: fuel, Logs: r.logs}
	if r.Messages {
		move.Exchange = replay.NewExchange(int(number), message, reply)
	}
	r.moves, r.logs = append(r.moves, move), nil
}

// addRuling marks the blamed seats' last moves, and ends the match with the ruling.
func (r *Recording) addRuling(failure *game.Failure, ruling *replay.Ruling) {
	for _, seat := range ruling.Blamed {
		r.addFault(seat, &replay.Fault{Kind: "referee", Reason: BlamedReason})
	}
	if !r.MovesOnly {
		r.Record(ruling.Event(failure))
	}
}

// BlamedReason is that of a fault of the kind "referee".
const BlamedReason = "made the referee fail"

// addFault marks the seat's latest move, and gives it the lines that the fault brought out of a full log.
func (r *Recording) addFault(seat int, fault *replay.Fault) {
	lastWords := r.logs
	r.logs = nil
	for moves, entry := r.moves, len(r.entries); ; moves = r.entries[entry].Moves {
		for i, move := range slices.Backward(moves) {
			if move.Seat == seat {
				moves[i].Fault = fault
				moves[i].Logs = append(move.Logs, lastWords...)
				return
			}
		}
		if entry--; entry < 0 {
			return
		}
	}
}
