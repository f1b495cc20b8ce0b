package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/browsertest"
)

// The commands that docs/results.md gives for the report, run on the house contest.
func TestHouseReport(t *testing.T) {
	testkit.OnlyInCI(t)
	read := func(path string) []byte {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "contest.toml"), read(testkit.Path(t, "contest.toml")), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`(?m)^ludus .*`).FindAllString(testkit.Page(t, "docs/results.md#the-report"), -1) {
		command := exec.Command("ludus", strings.Fields(line)[1:]...)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
	}

	report := read(filepath.Join(dir, "results", "report.html"))
	if len(report) >= 3<<20 || bytes.Contains(report, []byte("Too large for this report")) {
		t.Errorf("the report has %d bytes; it should carry all its matches in under 3 MiB", len(report))
	}

	browser := browsertest.Start(t)
	page := browser.OpenHTML(t, report)
	for _, g := range builtin.Games().Latest() {
		page.Wait("#" + g.Info().Name + ` .player[data-match="0"]`)
	}
	browser.OpenHTML(t, read(filepath.Join(dir, "replayed.html"))).Wait(`.player[data-match="7"] .arena`)
	browser.OpenHTML(t, read(filepath.Join(dir, "played.html"))).Wait(".player[data-match] .balloon")
}
