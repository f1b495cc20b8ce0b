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

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/text"
)

// MaxSize is the most bytes that a report takes, whatever its bots do.
const MaxSize = 5 << 20

// longestHeading bounds, in bytes, the contest's name and its seed.
const longestHeading = 200

// Featured returns the numbers of the matches that a report should carry: three
// from far apart in the schedule, the first with a fault, and the first that the referee failed in.
func Featured(g results.Game) []int {
	if g.Matches == 0 {
		return nil
	}
	numbers := []int{0, g.Matches / 2, g.Matches - 1}
	var faulty []int
	for _, s := range g.Standings {
		for _, f := range faultsOf(s) {
			if f.First != nil {
				faulty = append(faulty, *f.First)
			}
		}
	}
	if len(faulty) > 0 {
		numbers = append(numbers, slices.Min(faulty))
	}
	if len(g.FirstFailed) > 0 {
		numbers = append(numbers, g.FirstFailed[0])
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// TooLong reports whether a game's matches have more moves than a report could
// have room for. Recording them would only fill the memory, so Write expects
// none, and names the featured ones as left out.
func TooLong(g results.Game) bool {
	const mostMoves = 500_000 // in an average match
	var moves int64
	for _, s := range g.Standings {
		moves += s.Moves
	}
	return moves > mostMoves*int64(g.Matches)
}

type reportPage struct {
	Head     standaloneHead
	Seed     string
	Prices   int
	Sections []*section
}

// section is one game of a report.
type section struct {
	results.Game
	Title   string
	Guide   template.HTML
	Rows    standings
	Player  player
	LeftOut []int // the matches that there was no room for
	Trimmed bool  // there was no room for the guide and the game's own viewer
}

// Write writes the report of a contest of these games, with as many of the replays as fit in
// MaxSize. It names those that it leaves out.
func Write(w io.Writer, games game.Catalog, r *results.Results, replays []*replay.Replay) error {
	page, err := newReportPage(games, r, replays)
	if err != nil {
		return err
	}
	page.fitGuides()
	room, err := page.fitStandings()
	if err != nil {
		return err
	}
	if err := page.fitMatches(replays, room); err != nil {
		return err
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
		s := &section{Game: g, Title: text.Printable(info.Title), Guide: guide, Player: newPlayer(specifierPrefix, info)}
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
			s.Guide, s.Player, s.Trimmed = "", player{Viewer: s.Player.Viewer}, true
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
		s.Rows = newStandings(s.Game, Links{}, rows, detailed)
	}
	var page bytes.Buffer
	err := templates.ExecuteTemplate(&page, "report", p)
	room := MaxSize - page.Len()
	for _, s := range p.Sections {
		room -= markup + s.Player.size()
	}
	return room, err
}

// fitMatches takes a match from each game in turn, so that no game's matches
// crowd out another's first.
func (p *reportPage) fitMatches(replays []*replay.Replay, room int) error {
	queues := map[string][]*replay.Replay{}
	for _, match := range replays {
		queues[match.Game] = append(queues[match.Game], match)
	}
	for turn := range replays {
		for _, s := range p.Sections {
			queue := queues[s.Game.Game]
			if turn >= len(queue) {
				continue
			}
			match, fits, err := packWithin(queue[turn], room)
			if err != nil {
				return err
			}
			if fits {
				room -= match.size()
				s.Player.Matches = append(s.Player.Matches, match)
				s.LeftOut = slices.DeleteFunc(s.LeftOut, func(number int) bool { return number == match.Number })
			}
		}
	}
	return nil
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
