package sandbox

import (
	"bytes"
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
)

// logger cuts what a bot writes into lines, within the limit.
type logger struct {
	sink Log
	room int
	line []byte // not yet ended
	full bool
	tail []byte // the end of what this call wrote after the log filled

	unsaid      []byte // the previous call's tail, in case its move proves illegal
	illegalRoom int
}

func (l *logger) begin(sink Log) {
	l.sink, l.room, l.full = sink, MaxLogBytes-lastWords-len(droppedNotice), false
	l.unsaid, l.illegalRoom = l.unsaid[:0], MaxLogBytes
}

func (l *logger) write(p []byte) {
	for l.sink != nil && len(p) > 0 {
		if l.full {
			p = p[max(0, len(p)-lastWords):]
			if len(l.tail) > 2*lastWords {
				l.tail = append(l.tail[:0], l.tail[len(l.tail)-lastWords:]...)
			}
			l.tail = append(l.tail, p...)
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
	l.unsaid, l.tail = l.tail, l.unsaid[:0]
	if faulted {
		l.sayLastWords(lastWords)
	}
}

// LogIllegalMove passes on the end of what the last move wrote to a full log. A move is found illegal only after it is over.
func (in *Instance) LogIllegalMove() {
	in.log.illegalRoom -= in.log.sayLastWords(min(lastWords, in.log.illegalRoom))
}

// sayLastWords passes on as many of the unsaid last lines as fit, and at least the start of one. It returns their size.
func (l *logger) sayLastWords(room int) (size int) {
	if len(l.unsaid) == 0 {
		return 0
	}
	raw := bytes.Split(bytes.TrimSuffix(l.unsaid, newline), newline)
	l.unsaid = l.unsaid[:0]
	first := len(raw)
	for ; first > 0; first-- {
		more := len(presentable(raw[first-1])) + lineOverhead
		if size+more > room {
			break
		}
		size += more
	}
	if first == len(raw) {
		l.sink(text.Shorten(presentable(raw[first-1]), leastLastWords))
	}
	for _, line := range raw[first:] {
		l.sink(presentable(line))
	}
	return size
}
