package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/game/builtin"
	"ludus/host/internal/testkit"
)

func TestCommandsOnTheGamesPages(t *testing.T) {
	command := regexp.MustCompile(`(?m)^ludus (.*)$`)
	for _, g := range builtin.Games().Latest() {
		page, err := os.ReadFile(testkit.Path(t, "docs/games/"+g.Info().Name+".md"))
		if err != nil {
			t.Fatal(err)
		}
		for _, shown := range command.FindAllStringSubmatch(string(page), -1) {
			output, err := exec.CommandContext(t.Context(), "ludus", strings.Fields(shown[1])...).CombinedOutput()
			if err != nil || len(output) == 0 {
				t.Errorf("%s: %v\n%s", shown[0], err, output)
			}
			first, _, _ := strings.Cut(string(output), "\n")
			if strings.Contains(shown[1], "--format") && !strings.Contains(string(page), "\n"+first+"\n") {
				t.Errorf("the page does not show the first line of %s: %s", shown[0], first)
			}
		}
	}
}
