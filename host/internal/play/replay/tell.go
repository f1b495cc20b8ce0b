package replay

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// WriteJSON writes the replay in its stored form.
func (r *Replay) WriteJSON(w io.Writer) error { return json.NewEncoder(w).Encode(r) }

// WriteFormat writes the match in one of its game's own formats.
func (r *Replay) WriteFormat(w io.Writer, format game.Format) error {
	events := make([]game.Event, len(r.Events))
	for i, entry := range r.Events {
		events[i] = entry.Data
	}
	return format(w, r.Names(), events)
}

// Names returns a printable name for each seat. A bot with several seats gets their
// numbers, which start at 1 wherever people read them.
func (r *Replay) Names() []string {
	seats := map[string]int{}
	for _, seat := range r.Seats {
		seats[seat.Bot]++
	}
	names := make([]string, len(r.Seats))
	for i, seat := range r.Seats {
		names[i] = text.Printable(seat.Bot)
		if seats[seat.Bot] > 1 {
			names[i] += fmt.Sprintf("#%d", i+1)
		}
	}
	return names
}

// Tell writes the match for people: each event, and under it the fuel, logs
// and faults of the moves that led to it.
func (r *Replay) Tell(w io.Writer) error {
	out := bufio.NewWriter(w)
	say := func(format string, args ...any) { fmt.Fprintln(out, text.Printable(fmt.Sprintf(format, args...))) }
	names := r.Names()
	say("%s, match %d, seed %q", r.Game, r.Match, r.Seed)
	if r.Case != "" {
		say("  case: %s", r.Case)
	}
	for seat, name := range names {
		say("  seat %d: %s", seat+1, name)
	}
	say("")
	for event, entry := range r.Events {
		for _, line := range entry.Data.Tell(names) {
			say("%s", line)
		}
		for _, line := range TellMoves(entry.Moves, names) {
			say("    %s", line)
		}
		if d := r.Difference; d != nil && d.Event == event {
			say("    FIRST DIFFERENCE: move %d of %s", d.Move, names[d.Seat])
		}
	}
	say("")
	for _, line := range r.TellScores() {
		say("%s", line)
	}
	if r.Difference != nil {
		say("")
		for _, line := range r.TellDifference() {
			say("%s", line)
		}
	}
	return out.Flush()
}

// TellScores returns the lines that end the match's telling. There are none if the referee failed without a ruling.
func (r *Replay) TellScores() []string {
	if r.Failure != nil && r.Ruling == nil {
		return nil
	}
	lines, names := []string{"Scores:"}, r.Names()
	for seat, summary := range r.summaries() {
		lines = append(lines, fmt.Sprintf("  %s: %s", names[seat], summary))
	}
	for i, side := range r.Sides {
		total := 0.0
		for _, seat := range side {
			total += r.Seats[seat].Score
		}
		lines = append(lines, fmt.Sprintf("  side %d, %s: %g", i+1, text.Printable(r.Seats[side[0]].Bot), total/float64(len(side))))
	}
	return lines
}

// TellFirstFaults returns the lines for each seat's first faulting move, and for a referee's failure.
func (r *Replay) TellFirstFaults() (lines []string) {
	names, told := r.Names(), make([]bool, len(r.Seats))
	for _, move := range r.Moves() {
		if move.Fault != nil && !told[move.Seat] {
			lines, told[move.Seat] = append(lines, TellMoves([]Move{*move}, names)...), true
		}
	}
	if r.Failure != nil {
		lines = append(lines, strings.Split(r.Failure.Error(), "\n")...)
	}
	return lines
}

// TellMoves returns the lines for some moves, given the bots' names by seat. They are not yet printable.
func TellMoves(moves []Move, names []string) []string {
	if len(moves) == 0 {
		return nil
	}
	var fuel, lines []string
	for _, move := range moves {
		name := names[move.Seat]
		fuel = append(fuel, fmt.Sprintf("%s %d", name, move.Fuel))
		spelt := move.Exchange != nil && move.Message != nil
		if spelt {
			lines = append(lines, fmt.Sprintf("message %d to %s: %s", move.Number, name, move.Message))
		}
		for _, line := range move.Logs {
			lines = append(lines, fmt.Sprintf("log of %s: %s", name, line))
		}
		if spelt && move.Reply != nil {
			lines = append(lines, fmt.Sprintf("reply of %s: %s", name, move.Reply))
		}
		if fault := move.Fault; fault != nil {
			lines = append(lines, fmt.Sprintf("FAULT of %s (%s): %s", name, fault.Kind, fault.Reason))
			for _, function := range fault.Stack {
				lines = append(lines, "  in "+function)
			}
		}
	}
	return append(lines, "fuel: "+strings.Join(fuel, ", "))
}

// summaries returns each seat's score, with what it took.
func (r *Replay) summaries() []string {
	sums := make([]struct{ moves, fuel, faults int64 }, len(r.Seats))
	for _, move := range r.Moves() {
		sum := &sums[move.Seat]
		sum.moves++
		sum.fuel += move.Fuel
		if move.Fault != nil {
			sum.faults++
		}
	}
	summaries := make([]string, len(r.Seats))
	for seat, sum := range sums {
		summaries[seat] = fmt.Sprintf("%g (moves %d, fuel %d, faults %d)", r.Seats[seat].Score, sum.moves, sum.fuel, sum.faults)
	}
	return summaries
}
