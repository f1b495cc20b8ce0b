package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ludus/host/internal/render/manual"
	"ludus/host/internal/testkit"
)

func TestEveryLinkLeadsToAPageAndAHeading(t *testing.T) {
	pages := map[string]string{}
	for _, chapter := range testkit.Must(manual.Chapters()) {
		for _, page := range chapter.Pages {
			pages[manual.Root+page.Name] = string(page.Body)
			if page.Title == "" || strings.Contains(string(page.Body), "<img") || strings.Contains(string(page.Body), "<!-- raw HTML") {
				t.Errorf("%s has no title, or something that the site cannot show", page.Name)
			}
		}
	}
	// The site's own pages link here too.
	for _, file := range testkit.Must(filepath.Glob(testkit.Path(t, "host/internal/server/web/templates/*.html"))) {
		pages[filepath.Base(file)] = strings.Join(regexp.MustCompile(`href="/manual/[^"{]+"`).FindAllString(string(testkit.Must(os.ReadFile(file))), -1), " ")
	}
	links := 0
	for name, body := range pages {
		for _, link := range regexp.MustCompile(`href="([^"#]*)#?([^"]*)"`).FindAllStringSubmatch(body, -1) {
			target, heading := pages[link[1]], link[2]
			if link[1] == "" {
				target = body
			}
			if links++; !strings.HasPrefix(link[1], "https://") && (target == "" || heading != "" && !strings.Contains(target, `id="`+heading+`"`)) {
				t.Errorf("%s has the dead link %s", name, link[0])
			}
		}
	}
	if links < len(pages) {
		t.Errorf("only %d links were found", links)
	}
}
