package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	"ludus/host/internal/render/report"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/store"
)

// staleProgress is how old the progress bar in the cached front page may be.
const staleProgress = time.Second

// frontCache holds the front page, which is large, much read, and the same for everyone.
type frontCache struct {
	mu      sync.Mutex
	page    *frontCopy
	figures map[int64]template.HTML // of the page's standings, by ranking
}

type frontCopy struct {
	shows, progress string
	made            time.Time
	plain, gzipped  []byte
}

type frontBody struct {
	// Edition changes when the page must be loaded again to be true.
	Edition   string
	Sections  []frontSection
	AnyRanked bool
}

type frontSection struct {
	api.Game
	Ranked    *store.Ranking
	Standings template.HTML
	IsFinal   bool // of the run, not of the ranking
}

// frontOf returns the front page without its standings drawn.
func (s *site) frontOf(status ranking.Status) (page, *frontBody, error) {
	about, err := s.about(status)
	if err != nil {
		return page{}, nil, err
	}
	body := &frontBody{Edition: about.State}
	for i, g := range about.Games {
		body.Edition += fmt.Sprintf("-%d", g.Ranking)
		body.AnyRanked = body.AnyRanked || g.Ranking != 0
		body.Sections = append(body.Sections, frontSection{Game: g, Ranked: status.Games[i].Ranking, IsFinal: about.State != api.Open})
	}
	return page{Template: "front", Contest: about, Body: body}, body, nil
}

// progressPiece is what the front page's script asks for.
func (s *site) progressPiece(x *exchange) error {
	p, _, err := s.frontOf(s.Ranker.Status())
	if err != nil {
		return err
	}
	p.Template = "progress"
	return s.sendHTML(x, http.StatusOK, p)
}

func (s *site) frontPage(x *exchange) error {
	p, body, err := s.frontOf(s.Ranker.Status())
	if err != nil {
		return err
	}
	made, err := s.front.get(body, func() ([]byte, error) { return s.render(p) })
	if err != nil {
		return err
	}
	html := made.plain
	x.w.Header().Set("Vary", "Accept-Encoding")
	if accepted := x.r.Header.Get("Accept-Encoding"); strings.Contains(accepted, "gzip") && !strings.Contains(accepted, "q=0") {
		x.w.Header().Set("Content-Encoding", "gzip")
		html = made.gzipped
	}
	x.send(http.StatusOK, htmlType, html)
	return nil
}

func (c *frontCache) get(body *frontBody, render func() ([]byte, error)) (*frontCopy, error) {
	wanted := &frontCopy{shows: body.Edition}
	for _, section := range body.Sections {
		wanted.shows += " " + section.Activity
		wanted.progress += fmt.Sprint(" ", section.Played)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept := c.page; kept != nil && kept.shows == wanted.shows && (kept.progress == wanted.progress || time.Since(kept.made) < staleProgress) {
		return kept, nil
	}

	err := c.drawStandings(body)
	if err != nil {
		return nil, err
	}
	if wanted.plain, err = render(); err != nil {
		return nil, err
	}
	var gzipped bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&gzipped, gzip.BestSpeed) // the level is valid
	_, _ = zipper.Write(wanted.plain)                          // a buffer takes everything
	_ = zipper.Close()
	wanted.gzipped, wanted.made = gzipped.Bytes(), time.Now()
	c.page = wanted
	return wanted, nil
}

func (c *frontCache) drawStandings(body *frontBody) (err error) {
	figures := map[int64]template.HTML{}
	for i, section := range body.Sections {
		ranked := section.Ranked
		if ranked == nil {
			continue
		}
		if figures[ranked.ID] = c.figures[ranked.ID]; figures[ranked.ID] == "" {
			if figures[ranked.ID], err = report.Standings(ranked.Result, linksOf(ranked)); err != nil {
				return err
			}
		}
		body.Sections[i].Standings = figures[ranked.ID]
	}
	c.figures = figures
	return nil
}
