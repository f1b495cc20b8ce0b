package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/service"
)

type rulesBody struct {
	Address string
	Games   []gameRules
}

type gameRules struct {
	game.Info
	Guide   template.HTML
	Matches int // the least that each bot plays in the final
	Bots    []contest.Bot
	Public  []game.CaseFile
	// Tournament says who meets whom in the final, if there is more to say than that they are shuffled.
	Tournament string
}

// Flag is what follows --game in a command on an entrant's machine.
func (g gameRules) Flag() string {
	if g.SHA256 != "" {
		return g.Name + ".zip"
	}
	return g.Name
}

func (s *site) rulesPage(x *exchange) error {
	games, err := s.rules()
	if err != nil {
		return err
	}
	return s.sendPage(x, "rules", "Rules", rulesBody{s.address(x), games})
}

func (s *site) drawRules() (games []gameRules, _ error) {
	for _, d := range s.Terms.Games {
		rules, err := json.Marshal(d.Rules)
		if err != nil {
			return nil, err
		}
		g := gameRules{Info: d.Info(), Matches: cmp.Or(d.MatchesPerBot, d.Info().MatchesPerBot), Bots: d.Bots, Tournament: render.Tournament(d), Public: d.Cases}
		if d.IsSolo() {
			final := d.With(contest.Bot{})
			if d.Sealed != nil {
				final.Cases = make([]game.CaseFile, d.Sealed.Count)
			}
			g.Matches = final.SeatsEach()
		}
		if g.Guide, err = report.Guide(g.Info, results.Division{Rules: rules, Limits: d.Limits, Runtimes: d.Runtimes.Hashes()}); err != nil {
			return nil, err
		}
		games = append(games, g)
	}
	return games, nil
}

// address is the server's, for commands that a page shows.
func (s *site) address(x *exchange) string {
	if s.PublicURL != nil {
		return s.PublicURL.String()
	}
	return "http://" + x.r.Host
}

// findMatch answers the form that asks for a match by its number.
func (s *site) findMatch(x *exchange) error {
	ranked, err := s.rankingOfMatch(x)
	if err != nil {
		return err
	}
	match, err := number("match", x.r.URL.Query().Get("number"))
	if err != nil {
		return err
	}
	return x.redirect(matchPath(ranked, match))
}

type matchBody struct {
	Ranked         *service.Ranking
	Number         int
	Label          string // who played, and who won
	Names          displayNames
	Previous, Next string // addresses, or empty
	Player         template.HTML
	Seated         []string // each bot once
	From           string   // the bot whose page led here, if it is seated
}

func (s *site) matchPage(x *exchange) (err error) {
	var body matchBody
	if body.Names, err = s.DisplayNames(); err != nil {
		return err
	}
	err = s.replay(x, x.viewer, func(ranked *service.Ranking, played *replay.Replay) (err error) {
		var scores []float64
		for _, seat := range played.Seats {
			body.Seated, scores = append(body.Seated, seat.Bot), append(scores, seat.Score)
		}
		if played.Failure != nil && played.Ruling == nil {
			scores = nil
		}
		body.Ranked, body.Number, body.Label = ranked, played.Match, render.MatchLabel(body.Seated, scores, body.Names.Of)
		body.Player, err = report.Player(x.game.Info(), played, linksOf(ranked, body.Names))
		return err
	})
	if err != nil {
		return err
	}
	slices.Sort(body.Seated)
	if body.Seated = slices.Compact(body.Seated); slices.Contains(body.Seated, x.r.URL.Query().Get("bot")) {
		body.From = x.r.URL.Query().Get("bot")
	}
	if body.Number > 0 {
		body.Previous = matchPath(body.Ranked, body.Number-1)
	}
	if body.Number+1 < body.Ranked.Result.AllMatches() {
		body.Next = matchPath(body.Ranked, body.Number+1)
	}
	return s.sendPage(x, "match", fmt.Sprintf("Match %d", body.Number), body)
}

func (s *site) rankingOfMatch(x *exchange) (*service.Ranking, error) {
	id, err := x.ranking()
	if err != nil {
		return nil, err
	}
	return s.RankingOfMatches(x.game.Name(), id)
}

// replay plays the match that the path names, as a viewer may see it. encode must not wait for the client.
func (s *site) replay(x *exchange, viewer service.Entrant, encode func(*service.Ranking, *replay.Replay) error) error {
	ranked, err := s.rankingOfMatch(x)
	if err != nil {
		return err
	}
	match, err := number("match", x.r.PathValue("number"))
	if err != nil {
		return err
	}
	x.allowAnyTime()
	return s.Replay(x.r.Context(), viewer, x.client, ranked, match, func(played *replay.Replay) error { return encode(ranked, played) })
}
