package main

import (
	"regexp"
	"testing"

	"ludus/host/internal/testkit"
)

func TestThePageOnParameters(t *testing.T) {
	t.Parallel()
	said := follow(t, newAuthor(t), testkit.Page(t, "docs/improving.md#parameters"))
	for command, want := range map[string]string{"play": "seat 1: fox:spared=2", "compare": "fox:spared=3", "run": `(?m)careful +\d`} {
		if !regexp.MustCompile(want).MatchString(said[command]) {
			t.Errorf("ludus %s did not say %q:\n%s", command, want, said[command])
		}
	}
}
