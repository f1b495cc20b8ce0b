package web

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

// staleProgress is how old the progress bars and the display names in the cached front page may be.
const staleProgress = time.Second

// frontCache holds the front page, which is large, much read, and the same for everyone.
type frontCache struct {
	mu      sync.Mutex
	page    *frontCopy
	checked time.Time
	figures map[int64]drawnStandings // of the page's standings, by ranking
	names   map[string]string        // the display names in them
}

type frontCopy struct {
	shows, progress string
	plain, gzipped  []byte
}

type frontBody struct {
	edition
	Sections  []frontSection
	AnyRanked bool
	// Left is about how long the final will still take, if that is known.
	Left string
}

// edition lets a page's script tell whether the page is still true.
type edition struct {
	// Edition changes when the page must be loaded again, and Rankings when its standings must be.
	Edition, Rankings string
}

func editionOf(about api.Contest) edition {
	e := edition{Edition: about.State + "-" + about.RoundEdition}
	for _, g := range about.Games {
		e.Rankings += fmt.Sprint(g.Ranking, " ")
	}
	return e
}

type drawnStandings struct{ Bracket, Standings template.HTML }

type frontSection struct {
	api.ServedGame
	drawnStandings
	Ranked  *service.Ranking
	IsFinal bool // of the run, not of the ranking
	Left    string
}

// Measuring returns the bots whose first measure is not done.
func (f frontSection) Measuring() []string {
	if f.Ranked == nil || f.Ranked.Live == nil {
		return nil
	}
	return f.Ranked.Live.Measuring
}

// Unlisted returns those of them that have no figure yet.
func (f frontSection) Unlisted() []string {
	return slices.DeleteFunc(slices.Clone(f.Measuring()), func(name string) bool { return f.Ranked.Row(name) != nil })
}

// timeLeft words a forecast, which has no use for seconds.
func timeLeft(left time.Duration) string {
	if left < time.Minute {
		return "less than a minute left"
	}
	return "about " + text.Duration(max(left.Round(time.Minute), 2*time.Minute)) + " left"
}

// frontOf returns the front page without its standings drawn.
func (s *site) frontOf(status service.Status) (page, *frontBody, error) {
	about, err := s.About(status)
	if err != nil {
		return page{}, nil, err
	}
	body := &frontBody{edition: editionOf(about)}
	var left *time.Duration
	for i, g := range about.Games {
		current := status.Games[i]
		section := frontSection{ServedGame: g, Ranked: current.Ranking, IsFinal: about.State != api.Open}
		if current.Left != nil {
			section.Left, left = timeLeft(*current.Left), new(*cmp.Or(left, new(time.Duration))+*current.Left)
		}
		body.Sections, body.AnyRanked = append(body.Sections, section), body.AnyRanked || g.Ranking != 0
	}
	isUnknown := func(g service.GameStatus) bool { return g.Left == nil && g.Ranking != nil }
	if left != nil && !slices.ContainsFunc(status.Games, isUnknown) {
		body.Left = timeLeft(*left)
	}
	return page{Template: "front", Contest: about, Body: body}, body, nil
}

// progressPiece is what the front page's script asks for.
func (s *site) progressPiece(x *exchange) error {
	p, _, err := s.frontOf(s.Status())
	if err != nil {
		return err
	}
	p.Template = "progress"
	return s.sendHTML(x, http.StatusOK, p)
}

func (s *site) frontPage(x *exchange) error {
	p, body, err := s.frontOf(s.Status())
	if err != nil {
		return err
	}
	made, err := s.cachedFront(p, body)
	if err != nil {
		return err
	}
	x.sendSmaller(htmlType, made.plain, made.gzipped)
	return nil
}

func (s *site) cachedFront(p page, body *frontBody) (*frontCopy, error) {
	wanted := &frontCopy{shows: body.Edition + " " + body.Rankings}
	for _, section := range body.Sections {
		wanted.shows += " " + section.Activity
		wanted.progress += fmt.Sprint(" ", section.Played, section.Left)
	}
	c := &s.front
	c.mu.Lock()
	defer c.mu.Unlock()
	isKept := c.page != nil && c.page.shows == wanted.shows
	if isKept && time.Since(c.checked) < staleProgress {
		return c.page, nil
	}
	names, err := s.DisplayNames()
	if err != nil {
		return nil, err
	}
	if c.checked = time.Now(); !maps.Equal(names, c.names) {
		c.names, c.figures = names, nil
	} else if isKept && c.page.progress == wanted.progress {
		return c.page, nil
	}

	if err := s.drawStandings(body); err != nil {
		return nil, err
	}
	if wanted.plain, err = s.render(p); err != nil {
		return nil, err
	}
	wanted.gzipped, c.page = compressed(wanted.plain), wanted
	return wanted, nil
}

func (s *site) drawStandings(body *frontBody) error {
	c, figures := &s.front, map[int64]drawnStandings{}
	for i, section := range body.Sections {
		ranked := section.Ranked
		if ranked == nil {
			continue
		}
		if figures[ranked.ID] = c.figures[ranked.ID]; figures[ranked.ID].Standings == "" {
			links := linksOf(ranked, c.names)
			links.Tags = func(name string) []string { return tagsOf(s.Terms.Games[i], ranked, name) }
			bracket, err := report.Bracket(ranked.Result, links)
			if err != nil {
				return err
			}
			table, err := report.Standings(ranked.Result, links)
			if err != nil {
				return err
			}
			figures[ranked.ID] = drawnStandings{bracket, table}
		}
		body.Sections[i].drawnStandings = figures[ranked.ID]
	}
	c.figures = figures
	return nil
}

func isListed(g *contest.Division, name string) bool {
	return slices.ContainsFunc(g.Bots, func(bot contest.Bot) bool { return bot.Name == name })
}

// tagsOf returns what the standings say beside a bot's name.
func tagsOf(g *contest.Division, ranked *service.Ranking, name string) (tags []string) {
	if isListed(g, name) {
		tags = append(tags, "house")
	}
	if ranked.Live != nil && slices.Contains(ranked.Live.Slow, name) {
		tags = append(tags, "slow")
	}
	if ranked.Live != nil && slices.Contains(ranked.Live.Measuring, name) {
		tags = append(tags, "measuring")
	}
	return tags
}
