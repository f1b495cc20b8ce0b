package testkit

import (
	"strings"
	"testing"
)

// WantWords fails the test unless a text has all these parts.
func WantWords(t testing.TB, got string, words ...string) {
	t.Helper()
	for _, want := range words {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%.2000s", want, got)
		}
	}
}
