package web

import (
	"bytes"
	"cmp"
	"html/template"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/intake"
	"ludus/host/internal/server/ranking"
	"ludus/host/internal/server/store"
	"ludus/host/internal/text"
)

type botBody struct {
	edition
	Game, Name, DisplayName string
	Listed                  bool // in the contest file
	Measuring, Slow         bool

	// These are set if the latest ranking has the bot.
	Ranked   *store.Ranking
	Standing results.Standing
	Detail   template.HTML
	Matches  matchList
	Download string // the bot's file in the published final

	// These are for the bot's owner and the organiser only.
	Entry   *entry
	History history
}

// IsEarlier reports whether the bot's row is kept from before the field changed, or from its last version.
func (b *botBody) IsEarlier() bool {
	return b.Measuring && b.Ranked != nil && b.Matches.Total == 0
}

func (s *site) botPage(x *exchange) error {
	g, err := s.game(x)
	if err != nil {
		return err
	}
	status := s.Ranker.Status()
	about, err := s.about(status)
	if err != nil {
		return err
	}
	names, err := s.Store.DisplayNames()
	if err != nil {
		return err
	}
	name := x.r.PathValue("name")
	body := &botBody{edition: editionOf(about), Game: g.Name(), Name: name, DisplayName: names[name], Listed: isListed(g, name)}
	if err := s.addStanding(x, body, status.Game(g.Name())); err != nil {
		return err
	}
	if x.mayRead(name) && !body.Listed {
		account, err := s.Store.Account(name)
		if err != nil {
			return err
		}
		form, err := s.uploadFormOf(account, g.Name())
		if err != nil {
			return err
		}
		figures, err := s.Store.Figures(name, g.Name())
		if err != nil {
			return err
		}
		body.Entry, body.History = form.entry, historyOf(form.Versions, figures, body.Standing.SHA256)
	}
	if body.Ranked == nil && body.Entry == nil && !body.Listed && !body.Measuring {
		return denial.New(denial.NotFound, "the standings of %s have no bot named %q", g.Name(), shortened(name))
	}
	return s.sendPage(x, "bot", text.Printable(cmp.Or(body.DisplayName, name)), body)
}

func (s *site) addStanding(x *exchange, body *botBody, status ranking.GameStatus) (err error) {
	ranked := status.Ranking
	if ranked != nil && ranked.Live != nil {
		body.Measuring, body.Slow = slices.Contains(ranked.Live.Measuring, body.Name), slices.Contains(ranked.Live.Slow, body.Name)
	}
	row := rowOf(ranked, body.Name)
	if row == nil {
		return nil
	}
	if body.Ranked, body.Standing = ranked, *row; ranked.Final {
		body.Download = s.publishedBot(row.SHA256)
	}
	if body.Detail, err = report.Detail(ranked.Result, *row, linksOf(ranked)); err != nil {
		return err
	}
	matches, err := s.Ranker.MatchesOf(status, body.Name)
	if err == nil {
		body.Matches, err = listMatches(ranked, body.Name, matches, x.r.URL.Query())
	}
	return err
}

// restoreForm enters an earlier version again, as an upload of the same bytes would. Sent twice, it does so once.
func (s *site) restoreForm(x *exchange) error {
	earlier, err := s.submission(x)
	if err != nil {
		return err
	} else if earlier.Entrant != x.viewer.Name || earlier.Game != x.r.PathValue("game") {
		return store.NoSubmission()
	}
	file, err := s.Store.File(earlier.SHA256)
	if err != nil {
		return err
	}
	if _, err := s.submit(x, intake.Upload{Body: bytes.NewReader(file), Repeatable: true}); err != nil {
		return err
	}
	return x.redirect(botPath(earlier.Game, earlier.Entrant))
}
