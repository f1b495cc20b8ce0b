package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/files"
	"ludus/host/internal/game"
	"ludus/host/internal/play/replay"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

// matchesListed is how many of its matches a bot's page links to.
const matchesListed = 9

type rulesBody struct {
	Address string
	Games   []gameRules
}

type gameRules struct {
	game.Info
	Guide   template.HTML
	Matches int // the least that each bot plays in the final
	Bots    []contest.Bot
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
		g := gameRules{Info: d.Info(), Matches: cmp.Or(d.MatchesPerBot, d.Info().MatchesPerBot), Bots: d.Bots}
		if g.Guide, err = report.Guide(g.Info, results.Game{Rules: rules, Limits: d.Limits, Runtimes: d.Runtimes.Hashes()}); err != nil {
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

type botBody struct {
	Game, Name string
	Listed     bool // in the contest file

	// These are set if the latest ranking has the bot.
	Ranked   *store.Ranking
	Standing results.Standing
	Detail   template.HTML
	Matches  []int
	Download string // the bot's file in the published final

	Entry *entry // for the bot's owner and the organiser only
}

func (s *site) botPage(x *exchange) error {
	d, err := s.game(x)
	if err != nil {
		return err
	}
	body := &botBody{Game: d.Name(), Name: x.r.PathValue("name")}
	body.Listed = slices.ContainsFunc(d.Bots, func(bot contest.Bot) bool { return bot.Name == body.Name })
	if err := s.addStanding(body); err != nil {
		return err
	}
	if x.mayRead(body.Name) && !body.Listed {
		account, err := s.Store.Account(body.Name)
		if err != nil {
			return err
		}
		body.Entry = entryOf(account, d.Name())
	}
	if body.Ranked == nil && body.Entry == nil && !body.Listed {
		return denial.New(denial.NotFound, "the standings of %s have no bot named %q", d.Name(), shortened(body.Name))
	}
	return s.sendPage(x, "bot", text.Printable(body.Name), body)
}

func (s *site) addStanding(body *botBody) (err error) {
	ranked := s.Ranker.Status().Game(body.Game).Ranking
	if ranked == nil {
		return nil
	}
	row := slices.IndexFunc(ranked.Result.Standings, func(s results.Standing) bool { return s.Bot == body.Name })
	if row < 0 {
		return nil
	}
	body.Ranked, body.Standing = ranked, ranked.Result.Standings[row]
	for _, kind := range []string{".wasm", ".zip"} {
		if name := "bots/" + body.Standing.SHA256 + kind; ranked.Final && files.Exists(filepath.Join(s.Ranker.FinalDir(), name)) {
			body.Download = name
		}
	}
	if body.Detail, err = report.Detail(ranked.Result, body.Standing, linksOf(ranked)); err != nil {
		return err
	}
	body.Matches, err = s.Ranker.MatchesOf(ranked, body.Name, matchesListed)
	return err
}

// findMatch answers the form that asks for a match by its number.
func (s *site) findMatch(x *exchange) error {
	ranked, err := s.ranking(x)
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
	Ranked         *store.Ranking
	Number         int
	Previous, Next string // addresses, or empty
	Player         template.HTML
}

func (s *site) matchPage(x *exchange) error {
	d, err := s.game(x)
	if err != nil {
		return err
	}
	var body matchBody
	err = s.replay(x, func(ranked *store.Ranking, played *replay.Replay) (err error) {
		body.Ranked, body.Number = ranked, played.Match
		body.Player, err = report.Player(d.Info(), played)
		return err
	})
	if err != nil {
		return err
	}
	if body.Number > 0 {
		body.Previous = matchPath(body.Ranked, body.Number-1)
	}
	if body.Number+1 < body.Ranked.Result.Matches {
		body.Next = matchPath(body.Ranked, body.Number+1)
	}
	return s.sendPage(x, "match", fmt.Sprintf("Match %d", body.Number), body)
}
