package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ludus/host/internal/testtools"
)

// TestContestDocs runs each page's shell examples in order, in an empty folder, and plays its contest files.
func TestContestDocs(t *testing.T) {
	example := regexp.MustCompile("(?ms)^```(sh|toml|wat)\n(.*?)^```$")
	scripts := t.TempDir()
	for _, page := range []string{"abi", "commands", "contest-file", "install", "results"} {
		source, err := os.ReadFile(testtools.Path(t, "docs/"+page+".md"))
		if err != nil {
			t.Fatal(err)
		}
		var script, files strings.Builder
		for _, block := range example.FindAllStringSubmatch(string(source), -1) {
			if block[1] == "toml" {
				script.WriteString("mkdir entries\ncp $CHECKOUT/bots/weakest-link/spy.wasm entries/fox.wasm\nexec ludus run\n")
				files.WriteString("-- contest.toml --\n" + block[2])
				continue
			}
			if block[1] == "wat" {
				script.WriteString("require wat2wasm\n")
				files.WriteString("-- envy.wat --\n" + block[2])
				continue
			}
			for line := range strings.Lines(block[2]) {
				script.WriteString("exec " + line)
			}
		}
		if script.Len() == 0 {
			t.Fatalf("%s has no examples", page)
		}
		if err := os.WriteFile(filepath.Join(scripts, page+".txtar"), []byte(script.String()+files.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptParams(t, scripts))
}

func TestEveryCommandIsListed(t *testing.T) {
	page, err := os.ReadFile(testtools.Path(t, "docs/commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	overview, _, _ := strings.Cut(string(page), "\n## ")
	for _, cmd := range newRootCommand().Commands() {
		if !cmd.Hidden && !strings.Contains(overview, "`"+cmd.Name()+"`") {
			t.Errorf("the table in docs/commands.md lacks %s", cmd.Name())
		}
	}
}
