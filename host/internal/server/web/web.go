// Package web answers a served contest's requests: pages for browsers, and JSON for programs.
// Start with routes.go, which names each handler.
package web

import (
	"html/template"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/server/provider"
	"ludus/host/internal/server/service"
)

// Settings are the organiser's choices.
type Settings struct {
	Limits     api.Limits
	OpenSignUp bool
	// Providers sign people in. Domains has those whose addresses then get an account without being on a roster.
	Providers []*provider.Provider
	Domains   []string
	// TeamSize bounds the teams that entrants form. Below 2 they form none, and leave none.
	TeamSize int
	// PublicURL is where browsers find the server, if that is through a proxy.
	PublicURL *url.URL
	// Proxies are believed when they say whom they forward for.
	Proxies []netip.Prefix
	// ClientTimeout is what a client has for a request or an answer, beyond what its size earns.
	ClientTimeout time.Duration
	Authors       AuthorSettings
}

// shared is what all rounds share.
type shared struct {
	*service.Service
	Settings
	Log                 *slog.Logger
	origins             *http.CrossOriginProtection
	downloads           *gate.Gate      // by client
	callbacks, attempts *gate.Allowance // by client, and by state
	editor              atomic.Pointer[editorFiles]

	mu    sync.Mutex
	sites map[string]*site // by base
}

// site answers for one round.
type site struct {
	*shared
	*service.Round
	// base begins the paths of the round's pages. It is empty for those that follow the current round.
	base      string
	templates *template.Template
	assets    http.Handler
	rules     func() ([]gameRules, error) // which never change
	front     frontCache
	company   companyCache
}

const (
	maxHeaderBytes = 16 << 10
	// downloadsAtOnce bounds the modules that are in memory for slow readers.
	downloadsAtOnce = 8
	// One address gets only some of them. As many may wait as a class behind one address might start.
	downloadsOfOne, downloadsWaiting = 3, 64
)

// NewServer returns a server that is ready for a listener.
func NewServer(s *service.Service, settings Settings, log *slog.Logger) *http.Server {
	h := &shared{Service: s, Settings: settings, Log: log, origins: http.NewCrossOriginProtection(), sites: map[string]*site{}}
	h.downloads = &gate.Gate{
		Work: "downloads", All: gate.Limit{AtOnce: downloadsAtOnce, Waiting: downloadsAtOnce * gate.WaitingPerSlot}, Each: gate.Limit{AtOnce: downloadsOfOne, Waiting: downloadsWaiting},
	}
	h.callbacks = &gate.Allowance{PerHour: 5000, Denial: "your address has signed in %d times within an hour"}
	h.attempts = &gate.Allowance{PerHour: 1, Denial: "an attempt counts %d time"}
	if h.editorFiles() == nil && len(s.Current().Terms.Games[0].Runtimes) > 0 {
		log.Warn("the editor is a plain text area, since CodeMirror is not installed; run: ludus runtime install editor")
	}
	mux := http.NewServeMux()
	for _, r := range routes {
		mux.Handle(r.pattern, h.handler(r))
	}
	if h.PublicURL != nil {
		_ = h.origins.AddTrustedOrigin(h.PublicURL.String()) // it is a scheme and a host
	}
	return &http.Server{
		Handler:        withPolicies(mux),
		ReadTimeout:    h.ClientTimeout,
		WriteTimeout:   h.ClientTimeout,
		IdleTimeout:    h.ClientTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(h.Log.Handler(), slog.LevelWarn),
	}
}

// siteOf returns the site that answers for a round under a base, and makes it if need be.
func (h *shared) siteOf(round *service.Round, base string) *site {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.sites[base]; s != nil && s.Round == round {
		return s
	}
	s := &site{shared: h, Round: round, base: base, assets: report.Assets(round.Terms.Catalog())}
	s.templates, s.rules = s.newTemplates(), sync.OnceValues(s.drawRules)
	h.sites[base] = s
	return s
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func withPolicies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store") // no proxy may keep one reader's logs for the next
		next.ServeHTTP(w, r)
	})
}
