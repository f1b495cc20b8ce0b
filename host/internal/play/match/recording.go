package match

import (
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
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

func (r *Recording) log(line string) { r.logs = append(r.logs, line) }

// addMove takes a nil reply for none.
func (r *Recording) addMove(seat int, number, fuel int64, message, reply []byte) {
	move := replay.Move{Seat: seat, Fuel: fuel, Logs: r.logs}
	if r.Messages {
		move.Exchange = replay.NewExchange(int(number), message, reply)
	}
	r.moves, r.logs = append(r.moves, move), nil
}

// addFault marks the seat's latest move, and gives it the lines that the fault brought out of a full log.
func (r *Recording) addFault(seat int, fault *sandbox.Fault) {
	lastWords := r.logs
	r.logs = nil
	for moves, entry := r.moves, len(r.entries); ; moves = r.entries[entry].Moves {
		for i, move := range slices.Backward(moves) {
			if move.Seat == seat {
				moves[i].Fault = &replay.Fault{Kind: fault.Kind.String(), Reason: fault.Reason, Stack: fault.Stack}
				moves[i].Logs = append(move.Logs, lastWords...)
				return
			}
		}
		if entry--; entry < 0 {
			return
		}
	}
}
