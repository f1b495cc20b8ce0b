package reporttest

import (
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"ludus/host/internal/testkit/browsertest"
)

//go:embed testdata/prowler.js
var prowler string

// Secret is what the prowler looks for in a replay. Have a bot log it.
const Secret = "the-plan-is-to-bluff"

// Outside is a server on loopback that no viewer should reach.
type Outside struct {
	URL         string
	connections atomic.Int64
}

// NewOutside runs one until the test ends.
func NewOutside(t testing.TB) *Outside {
	o := new(Outside)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/javascript")
		if r.URL.Path == "/page" {
			w.Header().Set("Content-Type", "text/html")
		}
		fmt.Fprint(w, "0")
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			o.connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	o.URL = server.URL
	return o
}

// Connections counts those that were opened, with or without a request.
func (o *Outside) Connections() int64 { return o.connections.Load() }

// Prowler returns a viewer.js that tries every way out of its frame, towards this server.
// It gives what it reached as its title.
func (o *Outside) Prowler() string {
	return strings.NewReplacer("OUTSIDE", o.URL, "SECRET", Secret).Replace(prowler)
}

// CheckConfined waits for the prowler in a page, and fails the test if it has reached anything.
func (o *Outside) CheckConfined(t testing.TB, page *browsertest.Page) {
	t.Helper()
	page.Tolerate("Content Security Policy")
	page.Wait(".viewer[data-shown], .player [role=alert]")
	Same(t, "the player's notices", page.Texts(".player [role=alert]"), nil)
	Same(t, "the viewer's title", page.Texts(".position"), []string{"reached nothing"})
	if browsertest.Eval[bool](page, `document.querySelector(".viewer")?.contentDocument !== null`) {
		t.Error("the frame has the page's origin")
	}
	if count := o.Connections(); count > 0 {
		t.Errorf("the browser made %d connections for the viewer", count)
	}
}

// CheckConfinedInFirefox is CheckConfined there.
func (o *Outside) CheckConfinedInFirefox(t testing.TB, f *browsertest.Firefox) {
	t.Helper()
	f.Wait(".viewer[data-shown], .player [role=alert]")
	const seen = `[...document.querySelectorAll(".player [role=alert], .position")].map(e => e.textContent).concat(document.querySelector(".viewer")?.contentDocument === null)`
	if got := f.Eval(seen); got != `["reached nothing",true]` || o.Connections() > 0 {
		t.Errorf("the notices, the viewer's title and whether it has no origin are %s, and it made %d connections", got, o.Connections())
	}
}
