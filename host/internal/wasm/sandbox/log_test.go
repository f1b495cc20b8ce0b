package sandbox

import (
	"slices"
	"strings"
	"testing"
)

func TestFullLogSaysSoAndKeepsLastWords(t *testing.T) {
	var lines []string
	var l logger
	l.begin(func(line string) { lines = append(lines, line) })
	flood := func() {
		for range 10_000 {
			l.writeLine([]byte("chatter \x1b"))
		}
	}
	flood()
	l.endCall(false)
	flood()
	l.endCall(false)
	if slices.Index(lines, droppedNotice) != len(lines)-1 {
		t.Fatalf("the log ends with %q", lines[len(lines)-3:])
	}

	flood()
	l.write([]byte("panic: the reason"))
	l.endCall(true)
	if size := len(strings.Join(lines, "\n")); lines[len(lines)-1] != "panic: the reason" || size > MaxLogBytes {
		t.Errorf("%d bytes end with %q", size, lines[len(lines)-1])
	}
}

func TestLongLineIsCut(t *testing.T) {
	var lines []string
	var l logger
	l.begin(func(line string) { lines = append(lines, line) })
	l.writeLine([]byte(strings.Repeat("x", 5000) + "\nnext\n"))
	if want := []string{strings.Repeat("x", maxLineBytes) + "…", "next"}; !slices.Equal(lines, want) {
		t.Errorf("got %q", lines)
	}
}

func TestDemangle(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZN3fox4vote17h0123456789abcdefE":                     "fox::vote",
		"_ZN5alloc3vec12Vec$LT$T$GT$4push17h0123456789abcdefE": "alloc::vec::Vec<T>::push",
		"_ZN99short": "_ZN99short", "_ZN3fox": "_ZN3fox", "main.vote": "main.vote",
	} {
		if got := demangle(symbol); got != want {
			t.Errorf("%s gave %s", symbol, got)
		}
	}
}

func TestIllegalMovesKeepTheirLastWordsWithinABound(t *testing.T) {
	var lines []string
	var in Instance
	in.log.begin(func(line string) { lines = append(lines, line) })
	move := func(log string) {
		in.log.writeLine([]byte(log))
		in.log.endCall(false)
	}
	move(strings.Repeat("chatter\n", 10_000))
	move("a legal move")
	move("two\nlines")
	in.LogIllegalMove()
	in.LogIllegalMove()
	if got := lines[slices.Index(lines, droppedNotice)+1:]; len(got) < 100 || got[0] != earlierNotice ||
		!slices.Equal(got[len(got)-5:], []string{"chatter", "a legal move", ownNotice, "two", "lines"}) {
		t.Errorf("the full log went on with %q", got)
	}

	const moves = 500
	for range moves {
		move(strings.Repeat("chatter\n", 1000) + "my choice")
		before := len(lines)
		if in.LogIllegalMove(); len(lines) == before || lines[len(lines)-1] != "my choice" {
			t.Fatalf("an illegal move kept %q", lines[before:])
		}
	}
	if size := len(strings.Join(lines, "\n")); size > 2*MaxLogBytes+moves*len("my choice\n") {
		t.Errorf("the log has %d bytes", size)
	}
}
