// Package testkit serves tests that need the checkout or an outside program.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Require returns the path of a program, or ends the test as Missing does.
func Require(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program)
	}
	return path
}

// Missing skips a test for want of a tool. In CI, which installs them all, it fails the test.
func Missing(t testing.TB, tool string) {
	t.Helper()
	if InCI() {
		t.Fatalf("%s is not installed, and CI may skip nothing", tool)
	}
	t.Skipf("skipped: %s is not installed", tool)
}

// packageDir is read before any test can change the working directory.
var packageDir, _ = os.Getwd()

// Path returns the absolute path of a file in the checkout, given with slashes from its root.
func Path(t testing.TB, name string) string {
	t.Helper()
	for dir := packageDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.FromSlash(name))
		}
	}
	t.Fatalf("no go.mod above %s", packageDir)
	return ""
}

// Must returns a value, and panics on an error. It is for a test's set-up, which has no reason to fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
