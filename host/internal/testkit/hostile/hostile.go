// Package hostile gives tests the modules that attack the host. All of them
// play Weakest Link. Most are WAT files in the sandbox's testdata; those that
// text cannot express, or that would be too long, are built here.
package hostile

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
)

// Module is one attack, and how it ends under the default limits.
type Module struct {
	Name   string
	Binary []byte
	// Outcome is "refused", or what comes of a first move with smartness 5:
	// "fuel", "trap", "illegal" or "reply".
	Outcome string
	// Detail is the start of a refusal's reason, a fault's whole reason, or a reply in hex.
	Detail string
}

var outcomeLine = regexp.MustCompile(`(?m)^;; outcome: (\w+): (.*)$`)

// All returns every hostile module.
func All(t testing.TB) []Module {
	t.Helper()
	sources, err := filepath.Glob(testkit.Path(t, "host/internal/wasm/sandbox/testdata/hostile/*.wat"))
	if err != nil || len(sources) == 0 {
		t.Fatalf("no hostile modules: %v", err)
	}
	var all []Module
	for _, source := range sources {
		all = append(all, Named(t, strings.TrimSuffix(filepath.Base(source), ".wat")))
	}
	return slices.Concat(all, malformed(), bombs(), exceptions())
}

// Named returns one of the modules that are written in WAT.
func Named(t testing.TB, name string) Module {
	t.Helper()
	read := func(extension string) []byte {
		contents, err := os.ReadFile(testkit.Path(t, "host/internal/wasm/sandbox/testdata/hostile/"+name+extension))
		if err != nil {
			t.Fatal(err)
		}
		return contents
	}
	outcome := outcomeLine.FindStringSubmatch(string(read(".wat")))
	if outcome == nil {
		t.Fatalf("%s.wat does not state its outcome", name)
	}
	return Module{name, read(".wasm"), outcome[1], outcome[2]}
}
