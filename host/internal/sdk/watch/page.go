package watch

import (
	"embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/text"
)

//go:embed web
var web embed.FS

var pageTemplate = template.Must(template.ParseFS(web, "web/page.html"))

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; frame-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

// Page is a web server on loopback, with one page that reloads itself when it changes. Any goroutine may use it.
type Page struct {
	server *http.Server
	port   string

	mu      sync.Mutex
	view    view
	changed chan struct{} // closed, and replaced, at each change of view
}

// view is what the page's template sees.
type view struct {
	Head template.HTML
	// Version names all else but Busy. It is a time, so that an open page also follows a new run on its port.
	Version string
	Busy    bool

	Title, Seed, Played string
	Seats               int
	Player              template.HTML // of the last match that was played
	Problem, Output     string        // of a later try
}

// Serve starts to serve a page, which can show the built-in games and any organiser's. Port 0 is any that is free.
func Serve(port int, builtIn game.Catalog) (*Page, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or leave it out", err)
	}
	p := &Page{changed: make(chan struct{}), view: view{Head: report.Head, Version: "0", Busy: true}}
	_, p.port, _ = net.SplitHostPort(listener.Addr().String()) // it has just been made
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", p.servePage)
	routes.HandleFunc("GET /changes", p.serveChanges)
	routes.Handle("GET /web/", http.FileServerFS(web))
	routes.Handle("GET "+report.AssetPath, report.Assets(builtIn))
	p.server = &http.Server{Handler: localOnly(routes), ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }() // it ends at Close
	return p, nil
}

// localOnly refuses any other name for this machine: a web site could point its own here, and read the bot's log.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, _, _ := strings.Cut(r.Host, ":"); name != "127.0.0.1" && name != "localhost" {
			http.Error(w, "This page answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// URL returns the page's address.
func (p *Page) URL() string { return "http://127.0.0.1:" + p.port + "/" }

// Close stops the server.
func (p *Page) Close() { p.server.Close() }

// Begin says that another match is on its way.
func (p *Page) Begin() { p.update(func(v *view) { v.Busy = true }) }

// Show puts a match on the page.
func (p *Page) Show(info game.Info, match *replay.Replay) error {
	player, err := report.Player(info, match, report.Links{})
	if err != nil {
		return err
	}
	p.finish(func(v *view) {
		v.Title, v.Seed, v.Seats, v.Player = text.Printable(info.Title), text.Printable(match.Seed), len(match.Seats), player
		v.Played, v.Problem, v.Output = time.Now().Format(time.TimeOnly), "", ""
	})
	return nil
}

// Fail shows why there is no new match, with what a compiler said, above the last match that there was.
func (p *Page) Fail(problem, output string) {
	const longest = 64 << 10
	readable := func(message string) string {
		lines := strings.Split(strings.NewReplacer("\t", "    ", "\r\n", "\n").Replace(text.Shorten(strings.TrimSpace(message), longest)), "\n")
		for i, line := range lines {
			lines[i] = text.Printable(line)
		}
		return strings.Join(lines, "\n")
	}
	p.finish(func(v *view) { v.Problem, v.Output = readable(problem), readable(output) })
}

func (p *Page) finish(change func(*view)) {
	p.update(func(v *view) {
		change(v)
		v.Busy, v.Version = false, strconv.FormatInt(time.Now().UnixNano(), 10)
	})
}

func (p *Page) update(change func(*view)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.view)
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *Page) current() (view, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.view, p.changed
}

func (p *Page) servePage(w http.ResponseWriter, _ *http.Request) {
	shown, _ := p.current()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = pageTemplate.Execute(w, shown) // fails only if the browser has gone
}

// serveChanges sends an event now, and another at each change.
func (p *Page) serveChanges(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		shown, changed := p.current()
		fmt.Fprintf(w, "data: {\"version\":%q,\"busy\":%t}\n\n", shown.Version, shown.Busy)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
