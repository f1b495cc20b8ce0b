package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// spy records failures instead of failing.
type spy struct {
	testing.TB
	failures []string
}

func (s *spy) Error(args ...any) { s.failures = append(s.failures, fmt.Sprint(args...)) }

func TestMisbehavingPagesFailTheirTest(t *testing.T) {
	browser := Start(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer elsewhere.Close()

	for _, c := range []struct{ name, document, tolerated, want string }{
		{name: "clean", document: `<script>console.log("fine")</script>`},
		{name: "console", document: `<script>console.error("oops")</script>`, want: `console error: "oops"`},
		{name: "tolerated", document: `<script>console.error("oops")</script>`, tolerated: "oops"},
		{name: "exception", document: `<script>throw new Error("oops")</script>`, want: "Error: oops"},
		{name: "request", document: `<img src="` + elsewhere.URL + `/x">`, want: "unexpected request for " + elsewhere.URL},
		{name: "policy", document: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><script>1</script>`, want: "Content Security Policy"},
	} {
		watched := &spy{}
		t.Run(c.name, func(t *testing.T) {
			watched.TB = t
			page := browser.OpenHTML(watched, []byte(c.document))
			if c.tolerated != "" {
				page.Tolerate(c.tolerated)
			}
		})
		got := strings.Join(watched.failures, "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: the failures are %q, want %q", c.name, got, c.want)
		}
	}
}
