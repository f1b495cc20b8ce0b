package replay

import "slices"

// LogCutNote stands where CutLogs left lines out.
const LogCutNote = "[lines are left out here; `ludus replay` shows them]"

const (
	// faultLogBytes is kept of one faulting move's log, and of all a seat's illegal moves together.
	faultLogBytes = 8 << 10
	// leastFaultLogBytes is kept of each illegal move after that.
	leastFaultLogBytes = 256
)

// CutLogs returns a copy in which each seat keeps limit bytes of its log from the match's start, as many from before its first
// illegal move, and as many from before a crash. A faulting move keeps its log whatever the limit, or if that is long, both its ends.
func (r *Replay) CutLogs(limit int) *Replay {
	cut := r.cloneMoves()
	for seat := range cut.Seats {
		moves := cut.MovesOf(seat)
		room, illegal, runUps := limit, 0, runUps(moves, limit)
		inGap := false
		for i, move := range moves {
			switch lines := move.Logs; {
			case move.Fault == nil:
				head := 0
				for ; head < len(lines) && room >= 0; head++ {
					if room -= len(lines[head]) + 1; room < 0 {
						break
					}
				}
				tail := max(head, len(lines)-runUps[i])
				var note []string
				if head < tail && !inGap {
					note, inGap = []string{LogCutNote}, true
				}
				move.Logs, inGap = slices.Concat(lines[:head], note, lines[tail:]), inGap && tail == len(lines)
			case move.Fault.Kind == "illegal": // which may happen in every move
				move.Logs = keepEnds(lines, max(faultLogBytes-illegal, leastFaultLogBytes))
				illegal += logBytes(move.Logs)
			default:
				move.Logs = keepEnds(lines, faultLogBytes)
			}
		}
	}
	return cut
}

// runUps returns, for each of a seat's moves, how many of its last lines are within limit bytes of the first illegal move or of a crash.
func runUps(moves []*Move, limit int) []int {
	kept, room := make([]int, len(moves)), 0
	firstFault := slices.IndexFunc(moves, func(m *Move) bool { return m.Fault != nil })
	for i, move := range slices.Backward(moves) {
		if move.Fault != nil {
			if i == firstFault || move.Fault.Kind != "illegal" {
				room = limit
			}
			continue
		}
		for _, line := range slices.Backward(move.Logs) {
			if room -= len(line) + 1; room < 0 {
				break
			}
			kept[i]++
		}
	}
	return kept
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
	return slices.Concat(lines[:head], []string{LogCutNote}, lines[tail:])
}

func logBytes(lines []string) (size int) {
	for _, line := range lines {
		size += len(line) + 1
	}
	return size
}
