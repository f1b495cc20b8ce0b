package sandbox

import (
	"bytes"
	"slices"
	"strings"

	"ludus/host/internal/text"
)

// Log receives a bot's lines, already printable.
type Log func(line string)

const (
	// MaxLogBytes bounds the lines of one seat in one match, apart from those of illegal moves.
	MaxLogBytes = 64 << 10
	// lastWords of them are kept for a move that faults, so that a panic's message gets through a full log.
	lastWords    = 4 << 10
	maxLineBytes = 1000
	lineOverhead = 8 // so that empty lines fill the log too
	// Any move may be illegal, so those share MaxLogBytes more, and after that each keeps this much of its last line.
	leastLastWords = 200

	droppedNotice = "(the log is full: further lines are dropped)"
	earlierNotice = "(the last lines of the moves before this one:)"
	ownNotice     = "(this move:)"
)

// logger cuts what a bot writes into lines, within the limit.
type logger struct {
	sink Log
	room int
	line []byte // not yet ended
	full bool
	tail []byte // the end of what this call wrote after the log filled

	unsaid      []byte // the previous call's tail, in case its move proves illegal
	earlier     []byte // the end of what the calls before that one left unsaid
	illegalRoom int
}

func (l *logger) begin(sink Log) {
	l.sink, l.room, l.full = sink, MaxLogBytes-lastWords-len(droppedNotice), false
	l.unsaid, l.earlier, l.illegalRoom = l.unsaid[:0], l.earlier[:0], MaxLogBytes
}

func (l *logger) write(p []byte) {
	for l.sink != nil && len(p) > 0 {
		if l.full {
			l.tail = appendEnd(l.tail, p)
			return
		}
		part, rest, ended := bytes.Cut(p, newline)
		l.line = append(l.line, part[:min(len(part), maxLineBytes+1-len(l.line))]...)
		if ended {
			l.endLine()
		}
		p = rest
	}
}

// appendEnd appends to a buffer of which only the last words matter.
func appendEnd(buffer, p []byte) []byte {
	if len(buffer) > 2*lastWords {
		buffer = append(buffer[:0], buffer[len(buffer)-lastWords:]...)
	}
	return append(buffer, p[max(0, len(p)-lastWords):]...)
}

var newline = []byte{'\n'}

// writeLine writes text that is a line whether or not it ends like one.
func (l *logger) writeLine(p []byte) {
	if len(l.line) > 0 {
		l.endLine()
	}
	l.write(bytes.TrimSuffix(p, newline))
	l.write(newline)
}

func (l *logger) endLine() {
	line := presentable(l.line)
	if l.room -= len(line) + lineOverhead; l.room >= 0 {
		l.sink(line)
	} else {
		l.sink(droppedNotice)
		l.full, l.tail = true, append(append(l.tail, l.line...), '\n')
	}
	l.line = l.line[:0]
}

func presentable(line []byte) string {
	s := strings.ReplaceAll(strings.TrimSuffix(string(line), "\r"), "\t", "    ")
	return text.Shorten(text.Printable(s), maxLineBytes)
}

// endCall leaves nothing for the next move.
func (l *logger) endCall(faulted bool) {
	if len(l.line) > 0 {
		l.endLine()
	}
	if len(l.unsaid) > 0 {
		if l.earlier = appendEnd(l.earlier, l.unsaid); !bytes.HasSuffix(l.earlier, newline) {
			l.earlier = append(l.earlier, '\n')
		}
	}
	l.unsaid, l.tail = l.tail, l.unsaid[:0]
	if faulted {
		l.sayLastWords(lastWords)
	}
}

// LogIllegalMove passes on the end of what the last move wrote to a full log. A move is found illegal only after it is over.
func (in *Instance) LogIllegalMove() {
	in.log.illegalRoom -= in.log.sayLastWords(min(lastWords, in.log.illegalRoom))
}

// sayLastWords passes on as many of the move's unsaid last lines as fit, and at least the start of one.
// Those of the moves before it get the room that is left. It returns their size.
func (l *logger) sayLastWords(room int) int {
	const notices = len(earlierNotice) + len(ownNotice) + 2*lineOverhead
	own, size, whole := lastLines(l.unsaid, room)
	if len(own) == 0 && !whole {
		last := bytes.TrimSuffix(l.unsaid, newline)
		own = []string{text.Shorten(presentable(last[bytes.LastIndexByte(last, '\n')+1:]), leastLastWords)}
	}
	if before, more, _ := lastLines(l.earlier, room-size-notices); whole && len(before) > 0 {
		if before = slices.Insert(before, 0, earlierNotice); len(own) > 0 {
			before = append(before, ownNotice)
		}
		own, size = append(before, own...), size+more+notices
	}
	l.unsaid, l.earlier = l.unsaid[:0], l.earlier[:0]
	for _, line := range own {
		l.sink(line)
	}
	return size
}

// lastLines returns as many lines from the end of what was written as fit, their size, and whether they are all.
func lastLines(written []byte, room int) (lines []string, size int, whole bool) {
	if len(written) == 0 {
		return nil, 0, true
	}
	raw := bytes.Split(bytes.TrimSuffix(written, newline), newline)
	for _, line := range slices.Backward(raw) {
		shown := presentable(line)
		if size+len(shown)+lineOverhead > room {
			break
		}
		lines, size = append(lines, shown), size+len(shown)+lineOverhead
	}
	slices.Reverse(lines)
	return lines, size, len(lines) == len(raw)
}
