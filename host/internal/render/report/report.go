// Package report draws results and replays as HTML: whole pages that open from
// disk with no network, and pieces for pages that a server puts together.
// Start with Write; pieces.go has the pieces, and web/player.js is the browser's side.
package report

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"io"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

// MaxSize is the most bytes that a report takes, whatever its bots do.
const MaxSize = 5 << 20

// longestHeading bounds, in bytes, the contest's name and its seed.
const longestHeading = 200

// Contents is what a report tells of. Only Games and Results are needed.
type Contents struct {
	Games   game.Catalog
	Results *results.Results
	Company []*company.Findings
	// Replays are the Featured matches.
	Replays []*replay.Replay
	// Record plays a match again. It is asked for those of bots' first faults, while there is room.
	Record func(game string, number int) (*replay.Replay, error)
}

type reportPage struct {
	Head     standaloneHead
	Seed     string
	Prices   int
	Sections []*section
}

// section is one game of a report.
type section struct {
	results.Division
	Title    string
	Guide    template.HTML
	Rows     standings
	Company  template.HTML
	Player   player
	LeftOut  []int // the featured matches that there was no room for
	Unlinked bool  // there was none for the matches of some first faults
	Trimmed  bool  // there was no room for the guide and the game's own viewer
}

// Write writes the report of a contest, with as much of the contents as fits in MaxSize. It names what it leaves out.
func Write(w io.Writer, c Contents) error {
	page, err := newReportPage(c.Games, c.Results, c.Replays)
	if err != nil {
		return err
	}
	page.fitGuides()
	if err := page.fitCompany(c.Company); err != nil {
		return err
	}
	room, err := page.fitStandings()
	if err != nil {
		return err
	}
	if room, err = page.fitMatches(c.Replays, room); err != nil {
		return err
	}
	if err := page.fitFaults(c.Record, room); err != nil {
		return err
	}
	for _, s := range page.Sections {
		s.unlinkMissing()
	}
	return templates.ExecuteTemplate(w, "report", page)
}

func newReportPage(games game.Catalog, r *results.Results, replays []*replay.Replay) (*reportPage, error) {
	page := &reportPage{Seed: heading(r.Seed), Prices: r.Prices}
	for _, g := range r.Games {
		played := games.Version(g.Game, g.Version)
		if played == nil {
			return nil, fmt.Errorf("unknown game %s, version %d", text.Quote(g.Game), g.Version)
		}
		info := played.Info()
		guide, err := Guide(info, g)
		if err != nil {
			return nil, err
		}
		s := &section{Division: g, Title: text.Printable(info.Title), Guide: guide, Player: newPlayer(specifierPrefix, info)}
		for _, match := range replays {
			if match.Game == g.Game {
				s.LeftOut = append(s.LeftOut, match.Match)
			}
		}
		if s.LeftOut == nil && TooLong(g) {
			s.LeftOut = Featured(g)
		}
		page.Sections = append(page.Sections, s)
	}
	page.Head = newStandaloneHead(cmp.Or(heading(r.Name), "Contest results"), games)
	return page, nil
}

func heading(s string) string { return text.Shorten(text.Printable(s), longestHeading) }

// fitGuides gives what the games bring, their guides and own viewers, up to half of the room.
func (p *reportPage) fitGuides() {
	room := MaxSize / 2
	for _, s := range p.Sections {
		if size := len(s.Guide) + s.Player.size(); size <= room {
			room -= size
		} else {
			s.Guide, s.Player, s.Trimmed = "", player{Game: s.Player.Game, Viewer: s.Player.Viewer}, true
		}
	}
}

// fitStandings fills the standings, and returns the bytes that are left. A huge
// field loses its detail, so that matches have room, and then its last rows.
func (p *reportPage) fitStandings() (room int, err error) {
	rows := 0
	for _, s := range p.Sections {
		rows = max(rows, len(s.Standings), len(s.Refused))
	}
	if room, err = p.roomBeside(rows, true); err != nil || room >= MaxSize/4 {
		return room, err
	}
	for ; ; rows = rows * 3 / 4 {
		if room, err = p.roomBeside(rows, false); err != nil || room >= 0 || rows == 0 {
			return room, err
		}
	}
}

// roomBeside sets the standings to a size, and measures the page without its matches.
func (p *reportPage) roomBeside(rows int, detailed bool) (int, error) {
	// markup allows for what surrounds a game's matches.
	const markup = 1 << 10
	for _, s := range p.Sections {
		s.Rows = newStandings(s.Division, Links{Match: s.linkTo}, rows, detailed)
	}
	var page bytes.Buffer
	err := templates.ExecuteTemplate(&page, "report", p)
	room := MaxSize - page.Len()
	for _, s := range p.Sections {
		room -= markup + s.Player.size()
	}
	return room, err
}

// WriteMatch writes a page that plays one match, with all of its logs.
func WriteMatch(w io.Writer, g game.Game, r *replay.Replay) error {
	match, _, err := pack(r)
	if err != nil {
		return err
	}
	p := newPlayer(specifierPrefix, g.Info())
	p.Matches = []packedMatch{match}
	return templates.ExecuteTemplate(w, "match", struct {
		Head   standaloneHead
		Seed   string
		Seats  int
		Player player
	}{
		Head:   newStandaloneHead(fmt.Sprintf("%s, match %d", text.Printable(g.Info().Title), r.Match), game.Catalog{g}),
		Seed:   heading(r.Seed),
		Seats:  len(r.Seats),
		Player: p,
	})
}
