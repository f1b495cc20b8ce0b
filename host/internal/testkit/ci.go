package testkit

import (
	"os"
	"testing"
)

// InCI reports whether CI is set. Every test then runs, at its full size.
func InCI() bool { return os.Getenv("CI") != "" }

// OnlyInCI skips a slow test in a plain run.
func OnlyInCI(t testing.TB) {
	t.Helper()
	if !InCI() {
		t.Skip("skipped: it is slow; CI=true runs it")
	}
}

// SampleSize returns a test's size: the larger one in CI.
func SampleSize(usual, inCI int) int {
	if InCI() {
		return inCI
	}
	return usual
}
