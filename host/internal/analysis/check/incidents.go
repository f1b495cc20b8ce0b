package check

import (
	"regexp"
	"slices"

	"ludus/host/internal/text"
)

const (
	incidentsPerKind = 3
	lastLines        = 20
)

// incidents gathers the bot's faults by cause.
type incidents struct {
	found []Incident

	// Where the bot is now.
	seed string
	seat int
	move int64
	log  logTail
}

func (n *incidents) beginMatch(seed string, seat int) {
	*n = incidents{found: n.found, seed: seed, seat: seat}
}

func (n *incidents) add(kind, reason string, stack []string) {
	ofKind := 0
	for i := range n.found {
		known := &n.found[i]
		if known.Kind != kind {
			continue
		}
		if known.Reason == reason && slices.Equal(known.Stack, stack) {
			known.Count++
			return
		}
		ofKind++
	}
	if ofKind < incidentsPerKind {
		n.found = append(n.found, Incident{
			Kind: kind, Reason: reason, Count: 1, Seed: n.seed, Seat: n.seat, Move: n.move,
			Stack: stack, Log: n.log.excerpt(),
		})
	}
}

// panicLine is how Go and Rust begin their last words.
var panicLine = regexp.MustCompile(`^(panic: |fatal error: |(thread .* )?panicked at )`)

// logTail keeps the end of a log, and the start of a panic: Go follows the
// message with a trace that can push it out of any tail.
type logTail struct {
	lines []string
	// lastPanic is the latest panicLine to be dropped, and afterPanic counts the lines dropped since.
	lastPanic  string
	afterPanic int
}

func (l *logTail) add(line string) {
	if len(l.lines) == lastLines {
		l.afterPanic++
		if panicLine.MatchString(l.lines[0]) {
			l.lastPanic, l.afterPanic = l.lines[0], 0
		}
		l.lines = slices.Delete(l.lines, 0, 1)
	}
	l.lines = append(l.lines, line)
}

func (l *logTail) excerpt() []string {
	var lines []string
	if l.lastPanic != "" {
		lines = append(lines, l.lastPanic)
		if l.afterPanic > 0 {
			lines = append(lines, "("+text.Plural(l.afterPanic, "line", "lines")+" left out)")
		}
	}
	return append(lines, l.lines...)
}
