// Package sandboxtest sets a test program up to load strangers' bots.
package sandboxtest

import (
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm/sandbox"
)

// Main is a TestMain that lets the tests be their own admission child, with a private cache.
func Main(m *testing.M) {
	sandbox.ServeAdmission()
	testkit.RunWithPrivateCache(m)
}
