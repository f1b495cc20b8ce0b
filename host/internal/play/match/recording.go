package match

import (
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/wasm/sandbox"
)

// Recording gathers one match's events and moves. The zero value is ready.
type Recording struct {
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

func (r *Recording) log(line string) { r.logs = append(r.logs, line) }

func (r *Recording) addMove(seat int, fuel int64) {
	r.moves = append(r.moves, replay.Move{Seat: seat, Fuel: fuel, Logs: r.logs})
	r.logs = nil
}

// addFault marks the seat's latest move.
func (r *Recording) addFault(seat int, fault *sandbox.Fault) {
	for moves, entry := r.moves, len(r.entries); ; moves = r.entries[entry].Moves {
		for i, move := range slices.Backward(moves) {
			if move.Seat == seat {
				moves[i].Fault = &replay.Fault{Kind: fault.Kind.String(), Reason: fault.Reason, Stack: fault.Stack}
				return
			}
		}
		if entry--; entry < 0 {
			return
		}
	}
}
