package report

import (
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render"
	"ludus/host/internal/text"
)

// playoffView is a play-off, ready for its template. Its matches are counted from 1 in the order of showing,
// and each part has the count After which it is known, so that web/present.js can keep it back until then.
type playoffView struct {
	Format   string
	Knockout bool
	Duels    bool // its series are between two bots
	Champion entrant
	Rounds   []roundView
	Places   []placeRow
	After    int
	// Presented adds what only web/present.js reads, and NoSeries leaves just the places.
	Presented, NoSeries bool
}

type entrant struct {
	Name, Link string
	Seed       int
}

type placeRow struct {
	entrant
	Place, Played, Wins int
	Mean                string
}

type roundView struct {
	Name   string
	Series []seriesView
}

type seriesView struct {
	Sides   []sideView
	Matches []matchView
	Note    string
	After   int
}

type sideView struct {
	entrant
	Wins, After int
	Won         bool
}

type matchView struct {
	Number, After      int
	Title, Label, Mark string
	Link, Packed       string
	Scorers            string // JSON, for web/present.js
}

// Bracket draws a game's play-off, if it has one.
func Bracket(g results.Division, links Links) (template.HTML, error) {
	if g.Playoff == nil {
		return "", nil
	}
	return piece("playoff", newPlayoffView(g.Playoff, links))
}

func newPlayoffView(p *results.Playoff, links Links) playoffView {
	v := playoffView{Format: render.PlayoffFormat(p), Knockout: p.Format == results.Knockout}
	decimals := render.MeanDecimals(p.Places, func(place results.Place) float64 { return place.Mean })
	v.Places = make([]placeRow, len(p.Places))
	places := map[string]*placeRow{}
	for i, place := range p.Places {
		v.Places[i] = placeRow{entrant: entrant{links.name(place.Bot), links.bot(place.Bot), place.Seed}, Place: place.Place, Mean: figure(place.Mean, decimals)}
		places[place.Bot] = &v.Places[i]
	}
	placeOf := func(bot string) *placeRow {
		if places[bot] == nil { // only in results that were tampered with
			places[bot] = &placeRow{entrant: entrant{Name: links.name(bot)}}
		}
		return places[bot]
	}
	v.Champion = placeOf(p.Champion).entrant

	type arrival struct{ series, after int }
	arrivals := map[string]arrival{} // of the winners so far
	for _, round := range p.Rounds {
		shown := roundView{Name: text.Printable(round.Name)}
		for number, series := range round.Series {
			// Each bot stands on the side of the series that it came from.
			bots := slices.SortedStableFunc(slices.Values(series.Bots), func(a, b string) int { return arrivals[a].series - arrivals[b].series })
			s := seriesView{}
			for _, bot := range bots {
				side := sideView{entrant: placeOf(bot).entrant, After: arrivals[bot].after, Won: bot == series.Winner}
				if i := slices.Index(series.Bots, bot); i < len(series.Wins) {
					side.Wins = series.Wins[i]
				}
				s.Sides, s.After = append(s.Sides, side), max(s.After, side.After)
			}
			for i, match := range series.Matches {
				v.After++
				s.Matches, s.After = append(s.Matches, newMatchView(match, i, bots, links, placeOf)), v.After
				s.Matches[i].After, s.Matches[i].Title = v.After, matchTitle(round, i)
			}
			if how := render.Decider(series); how != "" {
				s.Note = "Level, and won " + how
			}
			if series.Winner != "" {
				arrivals[series.Winner] = arrival{number, s.After}
			}
			shown.Series, v.Duels = append(shown.Series, s), v.Duels || len(bots) == 2
		}
		v.Rounds = append(v.Rounds, shown)
	}
	return v
}

func matchTitle(round results.Round, index int) string {
	return fmt.Sprintf("%s, match %d", text.Printable(round.Name), index+1)
}

// newMatchView also counts the match in its bots' places. The sides are the series' bots, from the top down.
func newMatchView(match results.Match, index int, sides []string, links Links, placeOf func(bot string) *placeRow) matchView {
	m := matchView{Number: match.Number, Label: render.MatchLabel(match.Bots, match.Scores, links.DisplayName), Mark: fmt.Sprint(index + 1)}
	if links.Match != nil {
		m.Link = links.Match(match.Number)
	}
	if links.Packed != nil {
		m.Packed = links.Packed(match.Number)
	}
	type scorer struct {
		Seed  int     `json:"seed"`
		Seat  int     `json:"seat"`
		Score float64 `json:"score"`
		Won   bool    `json:"won"`
	}
	var scorers []scorer
	ranked, winner := render.Scorers(match.Bots, match.Scores), -1
	for i, s := range ranked {
		place, won := placeOf(s.Bot), i == 0 && len(ranked) > 1 && s.Score > ranked[1].Score
		if place.Played++; won {
			place.Wins, winner = place.Wins+1, slices.Index(sides, s.Bot)
		}
		scorers = append(scorers, scorer{place.Seed, slices.Index(match.Bots, s.Bot), s.Score, won})
	}
	if len(sides) == 2 {
		m.Mark = []string{"draw", "upper", "lower"}[winner+1]
	}
	encoded, _ := json.Marshal(scorers) // scores are finite
	m.Scorers = string(encoded)
	return m
}

// presentation is the presenting mode, ready for its template.
type presentation struct {
	Contest, Title string
	ID, Leave      string // without an ID, it always covers its page
	Playoff        playoffView
	Player         *player // nil in a report, where it borrows that of its game's section
}

func newPresentation(info game.Info, p *results.Playoff, contest string, links Links) presentation {
	links.Bot, links.Match = nil, nil // they would lead to results
	shown := presentation{Contest: heading(contest), Title: text.Printable(info.Title), Playoff: newPlayoffView(p, links)}
	shown.Playoff.Presented = true
	return shown
}

// Presentation draws the presenting mode, which covers the window and reveals a game's play-off match by match.
// It fetches the matches from links.Packed. leave is the address of all the results, or empty.
func Presentation(info game.Info, g results.Division, contest string, links Links, leave string) (template.HTML, error) {
	if g.Playoff == nil {
		return "", nil
	}
	shown := newPresentation(info, g.Playoff, contest, links)
	shown.Leave, shown.Player = leave, new(newPlayer(AssetPath, info))
	element, err := piece("presentation", shown)
	return element + moduleTag(presentModule), err
}

// WritePresentation writes a page that has only the presenting mode, and every match of the play-off without its logs.
func WritePresentation(w io.Writer, played game.Game, g results.Division, contest string, record func(number int) (*replay.Replay, error)) error {
	shown := newPresentation(played.Info(), g.Playoff, contest, Links{})
	shown.Player = new(newPlayer(specifierPrefix, played.Info()))
	for _, match := range playoffMatches(g) {
		recorded, err := record(match.Number)
		if err != nil {
			return err
		}
		recorded.Conceal(func(int) bool { return false })
		packed, _, err := pack(recorded, Links{})
		if err != nil {
			return err
		}
		shown.Player.Matches = append(shown.Player.Matches, packed)
	}
	return templates.ExecuteTemplate(w, "presentation-page", struct {
		Head standaloneHead
		presentation
	}{newStandaloneHead(shown.Title+" play-off", game.Catalog{played}, presentModule), shown})
}

// playoffMatches lists the numbers and titles of a game's play-off matches, in order.
func playoffMatches(g results.Division) (matches []matchView) {
	if g.Playoff == nil {
		return nil
	}
	for _, round := range g.Playoff.Rounds {
		for _, series := range round.Series {
			for i, match := range series.Matches {
				matches = append(matches, matchView{Number: match.Number, Title: matchTitle(round, i)})
			}
		}
	}
	return matches
}

// fitBrackets gives the play-offs' brackets and presenting modes up to an eighth of the room. One that needs more has just its places.
func (p *reportPage) fitBrackets() (err error) {
	for _, s := range p.Sections {
		if s.Playoff == nil {
			continue
		}
		view, shown := newPlayoffView(s.Playoff, s.links), newPresentation(s.info, s.Playoff, p.Head.Title, s.links)
		shown.ID, shown.Leave = s.Game+"/present", "#"+s.Game
		if s.Bracket, err = piece("playoff", view); err != nil {
			return err
		}
		if s.Presentation, err = piece("presentation", shown); err != nil {
			return err
		}
		if len(s.Bracket)+len(s.Presentation) > MaxSize/8/len(p.Sections) {
			view.NoSeries, s.Presentation = true, ""
			if s.Bracket, err = piece("playoff", view); err != nil {
				return err
			}
		}
	}
	return nil
}
