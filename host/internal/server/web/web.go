// Package web answers a served contest's requests: pages for browsers, and JSON for programs.
// Start with routes.go, which names each handler.
package web

import (
	"html/template"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/game"
	"ludus/host/internal/play"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/final"
	"ludus/host/internal/server/gate"
	"ludus/host/internal/server/intake"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/season"
	"ludus/host/internal/server/store"
	"ludus/host/internal/server/tries"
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
	Authors       AuthorSettings
}

// Config is what the routes work with in every round.
type Config struct {
	Settings
	Games  game.Catalog
	Loader *play.Loader
	Intake *intake.Intake
	Tries  *tries.Desk
	// SeasonID tells this contest's cookies from those of another on the same host.
	SeasonID string
	Log      *slog.Logger
}

// Round is what the routes work with in one round.
type Round struct {
	Store   *store.Store // which answers for this round
	Opening store.Opening
	Terms   *contest.Contest
	Ranker  *ranking.Ranker
	Final   *final.Final
}

// Rounds are a season's rounds.
type Rounds interface {
	// Current returns the same value until a round opens, or is reopened.
	Current() *Round
	// Numbered returns any round, or a denial.
	Numbered(number int) (*Round, error)
}

// shared is what all rounds share, such as the allowances that a new round must not refill.
type shared struct {
	Config
	rounds  Rounds
	routes  []route // a field, since some lead to the sites that are made from them
	book    *season.Book
	origins *http.CrossOriginProtection

	signUps     *gate.Allowance // by client
	signIns     *gate.Allowance // by entrant
	draftSaves  *gate.Allowance // by entrant
	signUpTurns gate.Turns      // by the token that a sign-up would get
	replays     *gate.Shares    // by client
	downloads   *gate.Shares    // by client

	mu    sync.Mutex
	sites map[string]*site // by base
}

// site answers for one round.
type site struct {
	*shared
	*Round
	// base begins the paths of the round's pages. It is empty for those that follow the current round.
	base       string
	commitment string
	mux        http.Handler
	templates  *template.Template
	assets     http.Handler
	rules      func() ([]gameRules, error) // which never change
	front      frontCache
	company    companyCache
}

const (
	maxHeaderBytes = 16 << 10
	// signInsPerHour keeps an entrant from crowding out other writers: each sign-in waits for the disk.
	signInsPerHour = 100
	// downloadsAtOnce bounds the modules that are in memory for slow readers.
	downloadsAtOnce = 8
	// One address gets only some of them. As many may wait as a class behind one address might start.
	downloadsOfOne, downloadsWaiting = 3, 64
)

// NewServer returns a server that is ready for a listener.
func NewServer(config Config, rounds Rounds) *http.Server {
	h := &shared{
		Config:     config,
		rounds:     rounds,
		routes:     routes,
		book:       &season.Book{Store: rounds.Current().Store.InRound(0), Games: config.Games},
		origins:    http.NewCrossOriginProtection(),
		signUps:    gate.NewAllowance(config.Limits.SignUpsPerHour),
		draftSaves: gate.NewAllowance(draftSavesPerHour),
		signIns:    gate.NewAllowance(signInsPerHour),
		downloads:  gate.New("downloads", downloadsAtOnce).Shared(downloadsOfOne, downloadsWaiting),
		replays:    gate.New("replays", config.Limits.Replays).Shared(1, gate.WaitingPerSlot),
		sites:      map[string]*site{},
	}
	if h.PublicURL != nil {
		_ = h.origins.AddTrustedOrigin(h.PublicURL.String()) // it is a scheme and a host
	}
	return &http.Server{
		Handler: withPolicies(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			h.siteOf(rounds.Current(), "").mux.ServeHTTP(w, r)
		})),
		ReadTimeout:    h.ClientTimeout,
		WriteTimeout:   h.ClientTimeout,
		IdleTimeout:    h.ClientTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(h.Log.Handler(), slog.LevelWarn),
	}
}

// siteOf returns the site that answers for a round under a base, and makes it if need be.
func (h *shared) siteOf(round *Round, base string) *site {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.sites[base]; s != nil && s.Round == round {
		return s
	}
	s := &site{shared: h, Round: round, base: base, commitment: round.Opening.Commitment(), assets: report.Assets(round.Terms.Catalog())}
	s.templates, s.rules = s.newTemplates(), sync.OnceValues(s.drawRules)
	mux := http.NewServeMux()
	for _, r := range h.routes {
		if strings.HasPrefix(r.pattern, "GET ") && strings.Contains(r.pattern, "/games/{game}/") && !strings.Contains(r.pattern, "{round}") {
			r.handle = inRankingsRound(r.handle)
		}
		mux.Handle(r.pattern, s.handler(r))
	}
	s.mux, h.sites[base] = mux, s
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
