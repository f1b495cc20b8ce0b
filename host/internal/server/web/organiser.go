package web

import (
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

type organiserBody struct {
	Copies   []store.Copy
	Pending  int
	Entrants []store.Account
	Failures []failures
}

// failures are the first matches of a game's latest ranking that its referee failed in.
type failures struct {
	Ranked  *store.Ranking
	Matches []failedMatch
}

type failedMatch struct {
	Number int
	Bots   []string // by seat
}

func (s *site) failures() (all []failures) {
	for _, status := range s.Ranker.Status().Games {
		ranked := status.Ranking
		if ranked == nil || ranked.Result.Failed == 0 {
			continue
		}
		found := failures{Ranked: ranked}
		for _, number := range ranked.Result.FirstFailed {
			found.Matches = append(found.Matches, failedMatch{number, s.Ranker.SeatedIn(ranked, number)})
		}
		all = append(all, found)
	}
	return all
}

func (s *site) organiserPage(x *exchange) (err error) {
	body := organiserBody{Failures: s.failures()}
	if body.Copies, body.Pending, err = s.Store.Copies(); err != nil {
		return err
	}
	if body.Entrants, err = s.Store.Roster(); err != nil {
		return err
	}
	return s.sendPage(x, "organiser", "Organiser", body)
}

func (s *site) disqualifyForm(x *exchange) error {
	game, name := x.r.PathValue("game"), x.r.PathValue("name")
	if err := s.Store.Disqualify(name, game, x.r.PostForm.Get("reason")); err != nil {
		return err
	}
	return x.redirect(botPath(game, name))
}

func (s *site) reinstateForm(x *exchange) error {
	game, name := x.r.PathValue("game"), x.r.PathValue("name")
	if err := s.Store.Reinstate(name, game); err != nil {
		return err
	}
	return x.redirect(botPath(game, name))
}

func (s *site) closeForm(x *exchange) error {
	if x.r.PostForm.Get("sure") == "" {
		return denial.New(denial.Invalid, "closing cannot be undone; tick the box to confirm it")
	}
	if err := s.Store.CloseEntries(); err != nil {
		return err
	}
	return x.redirect("/")
}
