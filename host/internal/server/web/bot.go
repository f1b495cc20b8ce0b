package web

import (
	"cmp"
	"html/template"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/render/report"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
	"ludus/host/internal/text"
)

type botBody struct {
	edition
	Game, Name, DisplayName string
	Names                   displayNames
	Listed                  bool // in the contest file
	Measuring, Slow         bool
	Team                    service.Team // zero unless it is one

	// These are set if the latest ranking has the bot.
	Ranked            *service.Ranking
	Standing          results.Standing
	Detail, Opponents template.HTML
	Matches           matchList
	Download          string // the bot's file in the published final

	// These are for the bot's owner and the organiser only.
	Entry   *service.Entry
	History history
}

// IsEarlier reports whether the bot's row is kept from before the field changed, or from its last version.
func (b *botBody) IsEarlier() bool {
	return b.Measuring && b.Ranked != nil && b.Matches.Total == 0 && b.Matches.Opponent == ""
}

func (s *site) botPage(x *exchange) error {
	g := x.game
	status := s.Status()
	about, err := s.About(status)
	if err != nil {
		return err
	}
	names, err := s.DisplayNames()
	if err != nil {
		return err
	}
	name := x.r.PathValue("name")
	body := &botBody{edition: editionOf(about), Game: g.Name(), Name: name, DisplayName: names[name], Names: names, Listed: isListed(g, name)}
	if err := s.addStanding(x, body, status.Game(g.Name())); err != nil {
		return err
	}
	if body.Team, err = s.Team(name); err != nil {
		return err
	}
	if x.viewer.MayRead(name) && !body.Listed {
		entry, figures, err := s.History(name, g.Name())
		if err != nil {
			return err
		}
		body.Entry, body.History = &entry, historyOf(entry.Versions, figures, body.Standing.SHA256)
	}
	if body.Ranked == nil && body.Entry == nil && !body.Listed && !body.Measuring {
		return noSuchBot(x, name)
	}
	return s.sendPage(x, "bot", text.Printable(cmp.Or(body.DisplayName, name)), body)
}

func noSuchBot(x *exchange, name string) error {
	return denial.New(denial.NotFound, "the standings of %s have no bot named %q", x.game.Name(), shortened(name))
}

func (s *site) addStanding(x *exchange, body *botBody, status service.GameStatus) (err error) {
	ranked := status.Ranking
	if ranked != nil && ranked.Live != nil {
		body.Measuring, body.Slow = slices.Contains(ranked.Live.Measuring, body.Name), slices.Contains(ranked.Live.Slow, body.Name)
	}
	row := ranked.Row(body.Name)
	if row == nil {
		return nil
	}
	if body.Ranked, body.Standing = ranked, *row; ranked.Final {
		body.Download = s.publishedBot(row.SHA256)
	}
	links := linksOf(ranked, body.Names)
	if body.Detail, err = report.Detail(ranked.Result, *row, links); err != nil {
		return err
	}
	result, err := s.WithHeadToHead(status)
	if err != nil {
		return err
	}
	if body.Opponents, err = report.Opponents(result, body.Name, links); err != nil {
		return err
	}
	body.Matches, err = s.listMatches(x, status, body.Name)
	return err
}

func (s *site) restoreForm(x *exchange) error {
	id, err := x.submission()
	if x.allowAnyTime(); err == nil {
		err = s.Restore(x.r.Context(), x.viewer, x.game, id)
	}
	return x.leadTo(botPath(x.game.Name(), x.viewer.Bot()), err)
}
