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
	"time"

	"ludus/host/internal/archive/commitment"
	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/server/intake"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/store"
)

// Settings are the organiser's choices.
type Settings struct {
	Limits     api.Limits
	OpenSignUp bool
	// PublicURL is where browsers find the server, if that is through a proxy.
	PublicURL *url.URL
	// Proxies are believed when they say whom they forward for.
	Proxies []netip.Prefix
	// ClientTimeout is what a client has for a request or an answer, beyond what its size earns.
	ClientTimeout time.Duration
}

// Config is what the routes work with.
type Config struct {
	Settings
	Games   game.Catalog
	Store   *store.Store
	Opening store.Opening
	Terms   *contest.Contest
	Intake  *intake.Intake
	Ranker  *ranking.Ranker
	Log     *slog.Logger
}

type site struct {
	Config
	commitment string
	origins    *http.CrossOriginProtection
	templates  *template.Template
	assets     http.Handler
	rules      func() ([]gameRules, error) // which never change
	front      frontCache

	signUps     *gate.Allowance // by client
	signIns     *gate.Allowance // by entrant
	replayTurns gate.Turns      // by client
	replays     *gate.Gate
	downloads   *gate.Gate
}

const (
	maxHeaderBytes = 16 << 10
	// signInsPerHour keeps an entrant from crowding out other writers: each sign-in waits for the disk.
	signInsPerHour = 100
	// downloadsAtOnce bounds the modules that are in memory for slow readers.
	downloadsAtOnce = 8
)

// NewServer returns a server that is ready for a listener.
func NewServer(config Config) *http.Server {
	s := &site{
		Config:     config,
		commitment: commitment.Of(config.Opening.Secret, config.Opening.Terms),
		origins:    http.NewCrossOriginProtection(),
		templates:  newTemplates(config.Terms),
		assets:     report.Assets(config.Terms.Catalog()),
		signUps:    gate.NewAllowance(config.Limits.SignUpsPerHour),
		signIns:    gate.NewAllowance(signInsPerHour),
		downloads:  gate.New("downloads", downloadsAtOnce),
		replays:    gate.New("replays", config.Limits.Replays),
	}
	s.rules = sync.OnceValues(s.drawRules)
	if s.PublicURL != nil {
		_ = s.origins.AddTrustedOrigin(s.PublicURL.String()) // it is a scheme and a host
	}
	mux := http.NewServeMux()
	for _, r := range routes {
		mux.Handle(r.pattern, s.handler(r))
	}
	return &http.Server{
		Handler:        s.withPolicies(mux),
		ReadTimeout:    s.ClientTimeout,
		WriteTimeout:   s.ClientTimeout,
		IdleTimeout:    s.ClientTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *site) withPolicies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store") // no proxy may keep one reader's logs for the next
		next.ServeHTTP(w, r)
	})
}
