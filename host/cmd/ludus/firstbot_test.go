package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
)

// tutorial has the parts of docs/first-bot.md by language: the heading that
// each starts at, the file that its code is saved as, and what its commands say.
var tutorial = map[string]struct {
	heading, file string
	said          map[string]string
	written       []string
}{
	"javascript": {
		"in-javascript", "fox/bot.js",
		map[string]string{"check": "no faults", "compare": "new bot is worse", "run": "fox"},
		[]string{"match.html", "results/report.html"},
	},
	"python": {"in-python", "adder.py", map[string]string{"play": "has crossed me"}, nil},
	"rust":   {"in-a-compiled-language", "crab/src/lib.rs", map[string]string{"play": "has crossed me"}, nil},
}

func TestFirstBotInRust(t *testing.T) {
	t.Parallel()
	newAuthor(t).followTutorial("rust")
}

// followTutorial runs each command of one part, and saves each file where the page says.
func (a author) followTutorial(language string) {
	t, part := a.t, tutorial[language]
	text := testkit.Page(t, "docs/first-bot.md#"+part.heading)
	said := map[string]string{} // by each command of ludus, the last time
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(text, -1) {
		switch block[1] {
		case "sh":
			for line := range strings.Lines(block[2]) {
				words := strings.Fields(line)
				testkit.Require(t, words[0])
				said[words[1]] = string(a.run(words[0], words[1:]...))
			}
		case "toml":
			a.write("contest.toml", []byte(block[2]))
		default:
			a.write(part.file, []byte(block[2]))
		}
	}
	for command, want := range part.said {
		if !strings.Contains(said[command], want) {
			t.Errorf("ludus %s did not say %q:\n%s", command, want, said[command])
		}
	}
	for _, file := range part.written {
		if _, err := os.Stat(filepath.Join(a.dir, file)); err != nil {
			t.Error(err)
		}
	}
}
