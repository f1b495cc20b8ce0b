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
	"slices"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render"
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
	Replays []Pending
	// Record plays a match again. It is asked for a play-off's, and for those of bots' first faults, while there is room.
	Record func(game string, number int) (*replay.Replay, error)
	// DisplayName gives what a bot is called, or "" for its own name.
	DisplayName func(name string) string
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

	Bracket, Presentation, Cross template.HTML
	Unwatched                    int // the play-off's matches that there was no room for

	info   game.Info
	links  Links
	places map[string]int // of the bots in the standings, from 1
	titles map[int]string // of the play-off's matches, by number
}

// Format says who met whom.
func (s *section) Format() string { return render.Pairing(s.Division) }

// Places words the size of a match.
func (s *section) Places() string { return render.Places(s.Division) }

// Champion returns what the winner of the play-off is called.
func (s *section) Champion() string { return s.links.name(s.Playoff.Champion) }

// Write writes the report of a contest, with as much of the contents as fits in MaxSize. It names what it leaves out.
func Write(w io.Writer, c Contents) error {
	page, err := newReportPage(c)
	if err != nil {
		return err
	}
	page.fitGuides()
	if err := page.fitPlayoffs(c.Record); err != nil {
		return err
	}
	if err := page.fitPairs(c.Company); err != nil {
		return err
	}
	room, err := page.fitStandings()
	if err != nil {
		return err
	}
	if room, err = page.fitMatches(c.Replays, room); err != nil {
		return err
	}
	if err := page.fitRecorded(c.Record, func(g results.Division) []int { return append(faultyMatches(g), caseMatches(g)...) }, room); err != nil {
		return err
	}
	for _, s := range page.Sections {
		s.unlinkMissing()
	}
	return templates.ExecuteTemplate(w, "report", page)
}

func newReportPage(c Contents) (*reportPage, error) {
	games, r := c.Games, c.Results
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
		s.info, s.links = info, Links{Match: s.linkTo, Pair: s.linkToPair, DisplayName: c.DisplayName}
		s.places, s.titles = map[string]int{}, map[int]string{}
		for i, row := range g.Standings {
			s.places[row.Bot] = i + 1
		}
		for _, match := range playoffMatches(g) {
			s.titles[match.Number] = match.Title
		}
		for _, match := range c.Replays {
			if match.Game == g.Game {
				s.LeftOut = append(s.LeftOut, match.Number)
			}
		}
		if s.LeftOut == nil && TooLong(g) {
			s.LeftOut = Featured(g)
		}
		page.Sections = append(page.Sections, s)
	}
	page.Head = newStandaloneHead(cmp.Or(heading(r.Name), "Contest results"), games, reportModule)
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

// fitPlayoffs draws the brackets, and gives their matches nearly all the room that plain standings leave.
func (p *reportPage) fitPlayoffs(record func(game string, number int) (*replay.Replay, error)) error {
	if !slices.ContainsFunc(p.Sections, func(s *section) bool { return s.Playoff != nil }) {
		return nil
	} else if err := p.fitBrackets(); err != nil {
		return err
	}
	room, err := p.roomBeside(contest.MaxBots, false)
	if err != nil {
		return err
	}
	return p.fitRecorded(record, playoffQueue, room-MaxSize/8)
}

// fitPairs gives head to head, and then who helps whom, each up to half of the room that is left, and a quarter of all.
func (p *reportPage) fitPairs(found []*company.Findings) error {
	room, err := p.roomBeside(contest.MaxBots, false)
	if err != nil {
		return err
	}
	share := func() int { return min(max(room/2, MaxSize/32), MaxSize/4) }
	if err := p.fitHeadToHead(share()); err != nil {
		return err
	}
	for _, s := range p.Sections {
		room -= len(s.Cross)
	}
	return p.fitCompany(found, share())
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

// roomBeside sets the standings to a size, and measures the page so far.
func (p *reportPage) roomBeside(rows int, detailed bool) (int, error) {
	// markup allows for what surrounds a game's matches.
	const markup = 1 << 10
	for _, s := range p.Sections {
		s.Rows = newStandings(s.Division, s.links, rows, detailed)
	}
	var page bytes.Buffer
	err := templates.ExecuteTemplate(&page, "report", p)
	return MaxSize - page.Len() - markup*len(p.Sections), err
}

// WriteMatch writes a page that plays one match, with all of its logs.
func WriteMatch(w io.Writer, g game.Game, r *replay.Replay) error {
	match, _, err := pack(r, Links{})
	if err != nil {
		return err
	}
	p := newPlayer(specifierPrefix, g.Info())
	p.Matches = []packedMatch{match}
	return templates.ExecuteTemplate(w, "match", struct {
		Head   standaloneHead
		Seed   string
		Player player
	}{
		Head:   newStandaloneHead(fmt.Sprintf("%s, match %d", text.Printable(g.Info().Title), r.Match), game.Catalog{g}, playerModule),
		Seed:   heading(r.Seed),
		Player: p,
	})
}
