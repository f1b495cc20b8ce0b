package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
)

// TestFirstBotPage follows the tutorial: it runs each command, and saves each file where the page says.
func TestFirstBotPage(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(testkit.Path(t, "docs/first-bot.md"))
	if err != nil {
		t.Fatal(err)
	}
	a := newAuthor(t)
	files := map[string]string{"rust": "fox/src/lib.rs", "toml": "contest.toml"}
	said := map[string]string{} // by each command of ludus, the last time
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllSubmatch(page, -1) {
		if kind := string(block[1]); kind != "sh" {
			a.write(files[kind], block[2])
			continue
		}
		for line := range strings.Lines(string(block[2])) {
			words := strings.Fields(line)
			testkit.Require(t, words[0])
			said[words[1]] = string(a.run(words[0], words[1:]...))
		}
	}
	for command, want := range map[string]string{"check": "no faults", "compare": "new bot is worse", "run": "fox"} {
		if !strings.Contains(said[command], want) {
			t.Errorf("ludus %s did not say %q:\n%s", command, want, said[command])
		}
	}
	for _, file := range []string{"match.html", "results/report.html"} {
		if _, err := os.Stat(filepath.Join(a.dir, file)); err != nil {
			t.Error(err)
		}
	}
}
