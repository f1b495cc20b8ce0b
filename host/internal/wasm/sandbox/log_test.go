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
