package replay

import "slices"

// LogCutNote stands where CutLogs ended a seat's log.
const LogCutNote = "[the rest of this log is left out of the report; `ludus replay` shows it]"

const (
	gapNote = "[lines are left out here; `ludus replay` shows them]"
	// faultLogBytes is kept of one faulting move's log, and of all a seat's illegal moves together.
	faultLogBytes = 8 << 10
	// leastFaultLogBytes is kept of each illegal move after that.
	leastFaultLogBytes = 256
)

// CutLogs returns a copy in which each seat's log ends, with a note, at the first line that would
// take it past limit bytes. A faulting move keeps its log whatever the limit, or if that is long, both its ends.
func (r *Replay) CutLogs(limit int) *Replay {
	cut := r.cloneMoves()
	used := make([]struct{ sound, illegal int }, len(r.Seats))
	for _, move := range cut.Moves() {
		switch seat := &used[move.Seat]; {
		case move.Fault == nil:
			move.Logs = keepStart(move.Logs, &seat.sound, limit)
		case move.Fault.Kind == "illegal": // which may happen in every move
			move.Logs = keepEnds(move.Logs, max(faultLogBytes-seat.illegal, leastFaultLogBytes))
			seat.illegal += logBytes(move.Logs)
		default:
			move.Logs = keepEnds(move.Logs, faultLogBytes)
		}
	}
	return cut
}

// cloneMoves returns a copy whose moves can be changed.
func (r *Replay) cloneMoves() *Replay {
	clone := *r
	clone.Events = slices.Clone(r.Events)
	for i := range clone.Events {
		clone.Events[i].Moves = slices.Clone(clone.Events[i].Moves)
	}
	return &clone
}

func keepStart(lines []string, used *int, limit int) (kept []string) {
	for _, line := range lines {
		if *used > limit {
			break
		}
		if *used += len(line) + 1; *used > limit {
			line = LogCutNote
		}
		kept = append(kept, line)
	}
	return kept
}

// keepEnds drops lines from the middle: a panic's message comes last in Rust, and before its trace in Go.
func keepEnds(lines []string, limit int) []string {
	if logBytes(lines) <= limit {
		return lines
	}
	tail, head := len(lines), 0
	for room := limit * 3 / 4; len(lines[tail-1]) < room; tail-- {
		room -= len(lines[tail-1]) + 1
	}
	for room := limit / 4; len(lines[head]) < room; head++ {
		room -= len(lines[head]) + 1
	}
	return slices.Concat(lines[:head], []string{gapNote}, lines[tail:])
}

func logBytes(lines []string) (size int) {
	for _, line := range lines {
		size += len(line) + 1
	}
	return size
}
