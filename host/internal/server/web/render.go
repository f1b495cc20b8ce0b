package web

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/render/findings"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/provider"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

func (s *site) newTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"head":       func() template.HTML { return report.Head },
		"count":      text.Count[int],
		"bytes":      text.Count[int64],
		"percent":    func(share float64) string { return text.Number(100*share, 1) + "%" },
		"size":       func(bytes int64) string { return text.Count(bytes>>20) + " MiB" },
		"printable":  text.Printable,
		"title":      s.gameTitle,
		"providers":  func() []*provider.Provider { return s.Providers },
		"firstFault": findings.FirstFault,
		"contact":    func() Contact { return s.Authors.Contact },
		"extension":  path.Ext,
		"segment":    url.PathEscape,
		"here":       func(path string) string { return s.base + path },
		"botPath":    func(game, name string) string { return s.base + botPath(game, name) },
		"matchPath":  matchPath,
		"iso":        func(t time.Time) string { return t.Format(time.RFC3339) },
		"date":       func(t time.Time) string { return t.Format("2 Jan 2006, 15:04 MST") },
	}).ParseFS(embedded, "templates/*.html"))
}

func botPath(game, name string) string { return "/games/" + game + "/bots/" + url.PathEscape(name) }

func roundPath(number int) string { return fmt.Sprint("/rounds/", number) }

// baseOf begins the links into a ranking. A final's name its round, so that they outlast it.
func baseOf(ranked *service.Ranking) string {
	if !ranked.Final {
		return ""
	}
	return roundPath(ranked.Round)
}

// gameTitle falls back on the name, for an organiser's own game of another round.
func (s *site) gameTitle(name string) string {
	if g, err := s.Games.With(s.Terms.Catalog()).Find(name); err == nil {
		name = g.Info().Title
	}
	return text.Printable(name)
}

// matchPath names its ranking, so that the link goes on showing the same match.
func matchPath(ranked *service.Ranking, number int) string {
	return baseOf(ranked) + fmt.Sprintf("/games/%s/matches/%d?ranking=%d", ranked.Result.Game, number, ranked.ID)
}

// displayNames are the entrants', by their own names.
type displayNames map[string]string

// Of returns what a bot is called, printable.
func (names displayNames) Of(bot string) string { return text.Printable(cmp.Or(names[bot], bot)) }

// Label is Of, with the bot's own name too.
func (names displayNames) Label(bot string) string {
	return text.Printable(service.Entrant{Name: bot, DisplayName: names[bot]}.Label())
}

func linksOf(ranked *service.Ranking, names displayNames) report.Links {
	bot := func(name string) string { return baseOf(ranked) + botPath(ranked.Result.Game, name) }
	return report.Links{
		Bot:   bot,
		Match: func(number int) string { return matchPath(ranked, number) },
		Pair: func(name, opponent string) string {
			return bot(name) + "?opponent=" + url.QueryEscape(opponent) + "#matches"
		},
		Packed: func(number int) string {
			return strings.Replace(matchPath(ranked, number), "?", "/packed?", 1)
		},
		DisplayName: func(name string) string { return names[name] },
	}
}

// page is what every template is given.
type page struct {
	Template string
	Title    string // empty for the front page
	Contest  api.Contest
	Viewer   service.Entrant
	FormKey  string
	Body     any
}

// Name is what the pages call the contest.
func (p page) Name() string { return text.Printable(cmp.Or(p.Contest.Name, "Ludus contest")) }

// IsOpen reports whether the contest takes entries.
func (p page) IsOpen() bool { return p.Contest.State == api.Open }

// CanDecide reports whether the organiser can still take a bot out of the round, or put it back.
func (p page) CanDecide() bool { return p.Contest.State != api.Finished }

// HasReport reports whether the published final played any game.
func (p page) HasReport() bool {
	return slices.ContainsFunc(p.Contest.Games, func(g api.ServedGame) bool { return g.Ranking != 0 })
}

// LastRound returns the number of the round before the page's, or 0.
func (p page) LastRound() int { return p.Contest.Round - 1 }

func (s *site) render(p page) ([]byte, error) {
	var out bytes.Buffer
	err := s.templates.ExecuteTemplate(&out, p.Template, p)
	return out.Bytes(), err
}

func (s *site) sendPage(x *exchange, name, title string, body any) error {
	return s.sendForm(x, http.StatusOK, form{name, title, body})
}

func (s *site) sendHTML(x *exchange, status int, p page) error {
	p.Viewer, p.FormKey = x.viewer, x.formKey()
	html, err := s.render(p)
	if err == nil {
		x.send(status, htmlType, html)
	}
	return err
}

var denialTitles = map[denial.Kind]string{
	denial.Unauthorised: "Not signed in", denial.Forbidden: "Not allowed", denial.NotFound: "Not found",
	denial.Closed: "It is too late for that", denial.NameTaken: "Choose another name", denial.TooLarge: "Too large",
	denial.Refused: "Your bot was refused", denial.OverLimit: "Over a limit",
}

// denialPage asks nothing of the store, which may be what failed.
func (s *site) denialPage(x *exchange, denied *denial.Error) error {
	if x.parts != nil {
		_, _ = io.Copy(io.Discard, x.r.Body) // a browser shows no answer until its upload has been taken
	}
	return s.sendHTML(x, statuses[denied.Kind], page{
		Template: "denial", Title: cmp.Or(denialTitles[denied.Kind], "That did not work"),
		Contest: api.Contest{
			RoundFacts: api.RoundFacts{InSeason: s.Opening.Round > 1},
			Name:       s.Opening.Name, Commitment: s.Opening.Commitment(), Runtimes: s.Terms.Games[0].Runtimes.Hashes(),
		},
		Body: denied,
	})
}
