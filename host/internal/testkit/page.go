package testkit

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Page returns a Markdown file, by its path from the top of the checkout. After a "#",
// as in a link, the path names a section: a heading and all that lies under it.
func Page(t testing.TB, link string) string {
	t.Helper()
	name, anchor, _ := strings.Cut(link, "#")
	page := string(Must(os.ReadFile(Path(t, name))))
	if anchor == "" {
		return page
	}
	var section strings.Builder
	level, inCode := 0, false
	for line := range strings.Lines(page) {
		inCode = inCode != strings.HasPrefix(line, "```")
		if marks, title, _ := strings.Cut(line, " "); !inCode && strings.HasPrefix(marks, "#") {
			if len(marks) <= level {
				break
			} else if Anchor(title) == anchor {
				level = len(marks)
			}
		}
		if level > 0 {
			section.WriteString(line)
		}
	}
	if level == 0 {
		t.Fatalf("%s has no heading #%s", name, anchor)
	}
	return section.String()
}

var notInAnchors = regexp.MustCompile(`\]\([^)]*\)|[^\w -]`)

// Anchor returns the name by which a link reaches a heading.
func Anchor(heading string) string {
	return strings.ReplaceAll(strings.ToLower(notInAnchors.ReplaceAllString(heading, "")), " ", "-")
}
