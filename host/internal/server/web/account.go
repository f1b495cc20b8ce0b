package web

import (
	"net/http"

	"ludus/host/internal/server/store"
)

// entry is an entrant's part in one game.
type entry struct {
	Game         string
	Disqualified string // the reason, if so
	Submissions  []store.Submission
	Setback      *store.Setback
}

func entryOf(a store.Account, game string) *entry {
	e := &entry{Game: game, Disqualified: a.Disqualified[game], Setback: a.SetbackIn(game)}
	for _, s := range a.Submissions {
		if s.Game == game {
			e.Submissions = append(e.Submissions, s)
		}
	}
	return e
}

// version is a submission, and how it does.
type version struct {
	store.Submission
	store.Trial
}

func (s *site) versionOf(submission store.Submission) (version, error) {
	var ranked *store.Ranking
	for _, g := range s.Ranker.Status().Games {
		if g.Game == submission.Game {
			ranked = g.Ranking
		}
	}
	trial, err := s.Store.TrialOf(submission, ranked)
	return version{submission, trial}, err
}

// uploadForm is what the form for one game needs of a page.
type uploadForm struct {
	*entry
	Versions []version // the newest first
	Page     *page
}

// On gives a template the form with its page.
func (f uploadForm) On(p page) uploadForm {
	f.Page = &p
	return f
}

func (s *site) uploadFormOf(account store.Account, game string) (uploadForm, error) {
	f := uploadForm{entry: entryOf(account, game)}
	for _, submission := range f.Submissions {
		v, err := s.versionOf(submission)
		if err != nil {
			return f, err
		}
		f.Versions = append(f.Versions, v)
	}
	return f, nil
}

func (s *site) accountPage(x *exchange) error {
	if x.viewer.Name == "" {
		return s.sendForm(x, http.StatusOK, s.signInForms(x, signInBody{}))
	} else if x.viewer.Organiser {
		return x.redirect("/organiser")
	}
	account, err := s.Store.Account(x.viewer.Name)
	if err != nil {
		return err
	}
	var forms []uploadForm
	for _, g := range s.Terms.Games {
		f, err := s.uploadFormOf(account, g.Name())
		if err != nil {
			return err
		}
		forms = append(forms, f)
	}
	return s.sendPage(x, "account", "Your bots", forms)
}
