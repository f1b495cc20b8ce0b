package web

import (
	"os"
	"strings"
	"testing"

	"ludus/host/internal/server/api"
	"ludus/host/internal/testkit"
)

func TestDocsHaveEveryAPIRouteAndErrorCode(t *testing.T) {
	page, err := os.ReadFile(testkit.Path(t, "docs/api.md"))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, r := range routes {
		if strings.Contains(r.pattern, api.Prefix) {
			names = append(names, strings.Replace(r.pattern, api.Prefix, "", 1))
		}
	}
	for kind := range statuses {
		names = append(names, string(kind))
	}
	for _, name := range names {
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/api.md lacks %s", name)
		}
	}
}
