package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

// TestExamplesInTheDocs runs each page's shell examples in order, in a folder of its own.
func TestExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	const withBots = `cp $CHECKOUT/contest.toml contest.toml
cp $CHECKOUT/bots/weakest-link/sniper.wasm fox.wasm
cp $CHECKOUT/bots/weakest-link/spy.wasm old.wasm
`
	scripts := t.TempDir()
	for page, setUp := range map[string]string{
		"README": "", "docs/abi": "", "docs/commands": "", "docs/contest-file": "", "docs/install": "", "docs/results": "",
		"docs/audit": withBots, "docs/compare": withBots, "docs/debugging": withBots,
	} {
		script := setUp + scriptOf(t, page+".md")
		if err := os.WriteFile(filepath.Join(scripts, path.Base(page)+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}

	// Examples that run Go need the cache that a script's empty home lacks.
	cache, err := exec.CommandContext(t.Context(), testkit.Require(t, "go"), "env", "GOCACHE").Output()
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

// scriptOf turns a page's examples into a script. A contest file is played, and
// an "output" block must be what the command before it prints.
func scriptOf(t *testing.T, page string) string {
	source, err := os.ReadFile(testkit.Path(t, page))
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?ms)^```(sh|toml|wat|output)\n(.*?)^```$")
	var script, files strings.Builder
	for i, block := range example.FindAllStringSubmatch(string(source), -1) {
		switch kind, text := block[1], block[2]; kind {
		case "toml":
			script.WriteString("mkdir entries\ncp $CHECKOUT/bots/weakest-link/spy.wasm entries/fox.wasm\nexec ludus run\n")
			files.WriteString("-- contest.toml --\n" + text)
		case "wat":
			script.WriteString("require wat2wasm\n")
			files.WriteString("-- envy.wat --\n" + text)
		case "output":
			fmt.Fprintf(&script, "cmp stdout output%d\n", i)
			fmt.Fprintf(&files, "-- output%d --\n%s", i, text)
		default:
			for line := range strings.Lines(text) {
				script.WriteString("exec " + line)
			}
		}
	}
	if script.Len() == 0 {
		t.Fatalf("%s has no examples", page)
	}
	return script.String() + files.String()
}

func TestEveryCommandIsListed(t *testing.T) {
	page, err := os.ReadFile(testkit.Path(t, "docs/commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	overview, _, _ := strings.Cut(string(page), "\n## ")
	for _, cmd := range newRootCommand(builtin.Games()).Commands() {
		if !cmd.Hidden && !strings.Contains(overview, "`"+cmd.Name()+"`") {
			t.Errorf("the table in docs/commands.md lacks %s", cmd.Name())
		}
	}
}
