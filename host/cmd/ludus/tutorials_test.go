package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm/pack"
)

// follow does as a tutorial says, and returns what each command printed. A block of code
// that names a file is saved there or, if the file exists, must be a quotation from it.
func follow(t *testing.T, a author, page string) map[string]string {
	t.Helper()
	source := testkit.Must(os.ReadFile(page))
	said := map[string]string{}
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$").FindAllStringSubmatch(string(source), -1) {
		kind, file, text := block[1], block[2], block[3]
		if kind == "sh" {
			for line := range strings.Lines(text) {
				words := strings.Fields(line)
				said[words[1]] += string(a.run(words[0], words[1:]...))
			}
		} else if existing, err := os.ReadFile(filepath.Join(a.dir, file)); err != nil {
			if strings.HasSuffix(file, ".py") {
				onlyInCI(t)
				scripttest.Runtime(t, pack.Python)
			}
			a.write(file, []byte(text))
		} else if !strings.Contains(string(existing), text) {
			t.Errorf("%s does not hold this, which %s quotes:\n%s", file, page, text)
		}
	}
	return said
}
