package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ludus/host/internal/testtools"
)

// TestFindingsDocs runs the pages' shell examples. An "output" block must be what the command before it prints.
func TestFindingsDocs(t *testing.T) {
	const setUp = `cp $CHECKOUT/contest.toml contest.toml
cp $CHECKOUT/bots/weakest-link/sniper.wasm fox.wasm
cp $CHECKOUT/bots/weakest-link/spy.wasm old.wasm
`
	example := regexp.MustCompile("(?ms)^```(sh|output)\n(.*?)^```$")
	scripts := t.TempDir()
	for _, page := range []string{"debugging", "audit"} {
		source, err := os.ReadFile(testtools.Path(t, "docs/"+page+".md"))
		if err != nil {
			t.Fatal(err)
		}
		var script, files strings.Builder
		for i, block := range example.FindAllStringSubmatch(string(source), -1) {
			if block[1] == "output" {
				fmt.Fprintf(&script, "cmp stdout output%d\n", i)
				fmt.Fprintf(&files, "-- output%d --\n%s", i, block[2])
				continue
			}
			for line := range strings.Lines(block[2]) {
				script.WriteString("exec " + line)
			}
		}
		if files.Len() == 0 {
			t.Fatalf("%s shows no output", page)
		}
		if err := os.WriteFile(filepath.Join(scripts, page+".txtar"), []byte(setUp+script.String()+files.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}

	// Go builds pprof when first asked, so it needs the cache that a script's empty home lacks.
	cache, err := exec.CommandContext(t.Context(), testtools.Require(t, "go"), "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t, scripts)
	setUpScript := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
		return setUpScript(env)
	}
	testscript.Run(t, params)
}
