package web

import (
	"encoding/json"
	"fmt"
	"net/http"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/store"
)

func (s *site) getContest(x *exchange) error {
	about, err := s.about(s.Ranker.Status())
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, about)
}

func (s *site) getTerms(x *exchange) error {
	x.send(http.StatusOK, jsonType, s.Opening.Terms)
	return nil
}

func (s *site) getStandings(x *exchange) error {
	ranked, err := s.ranking(x)
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, api.Standings{Ranking: ranked.ID, Final: ranked.Final, FinishedAt: ranked.FinishedAt, Game: ranked.Result})
}

func (s *site) getMatch(x *exchange) error {
	var body []byte
	err := s.replay(x, func(_ *store.Ranking, played *replay.Replay) (err error) {
		body, err = json.Marshal(played)
		return err
	})
	if err == nil {
		x.send(http.StatusOK, jsonType, append(body, '\n'))
	}
	return err
}

func (s *site) postEntrant(x *exchange) error {
	var asked api.SignUp
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	token, err := s.signUp(x, asked.Name)
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusCreated, api.SignUp{Name: asked.Name, Token: token})
}

func (s *site) getMe(x *exchange) error {
	account, err := s.Store.Account(x.viewer.Name)
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, entrantOf(account))
}

func (s *site) postSubmission(x *exchange) error {
	if err := s.Intake.CheckSize(x.r.ContentLength); err != nil {
		return err
	}
	x.limitBody(s.Limits.UploadBytes + 1) // the intake words the denial
	receipt, err := s.submit(x, x.r.Body)
	if err != nil {
		return err
	}
	x.w.Header().Set("Location", fmt.Sprintf("%s/submissions/%d", api.Prefix, receipt.ID))
	return x.sendJSON(http.StatusCreated, receipt)
}

func (s *site) getSubmission(x *exchange) error {
	receipt, err := s.ownReceipt(x)
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusOK, receipt)
}

func (s *site) getEntrants(x *exchange) error {
	roster, err := s.Store.Roster()
	if err != nil {
		return err
	}
	var all api.Entrants
	for _, account := range roster {
		all.Entrants = append(all.Entrants, entrantOf(account))
	}
	return x.sendJSON(http.StatusOK, all)
}

func (s *site) getCopies(x *exchange) error {
	flagged, pending, err := s.Store.Copies()
	if err != nil {
		return err
	}
	all := api.Copies{Pending: pending, Copies: []api.Copy{}}
	for _, c := range flagged {
		all.Copies = append(all.Copies, api.Copy{Submission: receiptOf(c.Submission), Original: c.Original, Identical: c.Identical, Agreement: c.Agreement})
	}
	return x.sendJSON(http.StatusOK, all)
}

func (s *site) putDisqualification(x *exchange) error {
	var asked api.Disqualification
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	return x.noContent(s.Store.Disqualify(x.r.PathValue("name"), x.r.PathValue("game"), asked.Reason))
}

func (s *site) deleteDisqualification(x *exchange) error {
	return x.noContent(s.Store.Reinstate(x.r.PathValue("name"), x.r.PathValue("game")))
}

func (s *site) postClose(x *exchange) error { return x.noContent(s.Store.CloseEntries()) }

// noContent answers a change that has nothing to tell but whether it failed.
func (x *exchange) noContent(err error) error {
	if err == nil {
		x.allowToSend(0)
		x.w.WriteHeader(http.StatusNoContent)
	}
	return err
}
