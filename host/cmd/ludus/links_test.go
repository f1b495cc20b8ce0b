package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"ludus/host/internal/testkit"
)

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	code := regexp.MustCompile("(?ms)^```.*?^```$")
	pages := []string{testkit.Path(t, "README.md")}
	for _, pattern := range []string{"docs/*.md", "docs/*/*.md"} {
		found, _ := filepath.Glob(testkit.Path(t, pattern))
		pages = append(pages, found...)
	}
	unlinked := slices.Clone(pages[1:])
	for _, page := range pages {
		source, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range link.FindAllStringSubmatch(code.ReplaceAllString(string(source), ""), -1) {
			target := page
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(page), l[1])
			}
			_, err := os.Stat(target)
			contents, _ := os.ReadFile(target) // none for a folder
			hasAnchor := slices.ContainsFunc(heading.FindAllStringSubmatch(string(contents), -1), func(h []string) bool {
				return l[2] == testkit.Anchor(h[1])
			})
			if err != nil || l[2] != "" && !hasAnchor {
				t.Errorf("%s has a dead link %s", filepath.Base(page), l[0][1:])
			}
			if page == pages[0] {
				unlinked = slices.DeleteFunc(unlinked, func(p string) bool { return p == target })
			}
		}
	}
	if len(unlinked) > 0 {
		t.Errorf("the README does not link to %v", unlinked)
	}
}
