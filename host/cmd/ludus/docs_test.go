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
		"README.md": "", "docs/abi.md#the-abi": "", "docs/commands.md": "", "docs/contests.md#the-contest-file": "", "docs/results.md": "",
		"docs/audit.md": withBots, "docs/improving.md#compare": withBots, "docs/debugging.md": withBots,
	} {
		// The report's examples need the whole house contest, and TestHouseReport runs them.
		script := setUp + scriptOf(t, strings.Replace(testkit.Page(t, page), testkit.Page(t, "docs/results.md#the-report"), "", 1))
		name, _, _ := strings.Cut(path.Base(page), ".")
		if err := os.WriteFile(filepath.Join(scripts, name+".txtar"), []byte(script), 0o666); err != nil {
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
// an "output" block must be what the command before it prints, or begins with if it ends in "…".
func scriptOf(t *testing.T, page string) string {
	example := regexp.MustCompile("(?ms)^```(sh|toml|wat|output)\n(.*?)^```$")
	var script, files strings.Builder
	for i, block := range example.FindAllStringSubmatch(page, -1) {
		switch kind, text := block[1], block[2]; kind {
		case "toml":
			script.WriteString("mkdir entries\ncp $CHECKOUT/bots/weakest-link/spy.wasm entries/fox.wasm\nexec ludus run\n")
			files.WriteString("-- contest.toml --\n" + text)
		case "wat":
			script.WriteString("require wat2wasm\n")
			files.WriteString("-- envy.wat --\n" + text)
		case "output":
			if start, cut := strings.CutSuffix(text, "…\n"); cut {
				fmt.Fprintf(&script, "stdout '\\A%s'\n", strings.NewReplacer("\n", `\n`, "'", "''").Replace(regexp.QuoteMeta(start)))
				continue
			}
			fmt.Fprintf(&script, "cmp stdout output%d\n", i)
			fmt.Fprintf(&files, "-- output%d --\n%s", i, text)
		default:
			for line := range strings.Lines(text) {
				script.WriteString("exec " + line)
			}
		}
	}
	if script.Len() == 0 {
		t.Fatalf("no examples in %.40q", page)
	}
	return script.String() + files.String()
}

func TestEveryCommandIsListed(t *testing.T) {
	overview, _, _ := strings.Cut(testkit.Page(t, "docs/commands.md#commands"), "\n### ")
	for _, cmd := range newRootCommand(builtin.Games()).Commands() {
		if !cmd.Hidden && !strings.Contains(overview, "`"+cmd.Name()+"`") {
			t.Errorf("the table in docs/commands.md lacks %s", cmd.Name())
		}
	}
}
