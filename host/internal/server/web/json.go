package web

import (
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"ludus/host/internal/play/replay"
	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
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
	name, file, err := s.uploadedFile(x)
	if err != nil {
		return err
	}
	receipt, err := s.submit(x, name, file)
	if err != nil {
		return err
	}
	x.w.Header().Set("Location", fmt.Sprintf("%s/submissions/%d", api.Prefix, receipt.ID))
	return x.sendJSON(http.StatusCreated, receipt)
}

// uploadedFile returns a request's body, or the first file in it if it is a form.
func (s *site) uploadedFile(x *exchange) (name string, file io.Reader, err error) {
	var wrapping int64
	isForm := strings.HasPrefix(x.r.Header.Get("Content-Type"), "multipart/form-data")
	if isForm {
		wrapping = maxFormBytes
	}
	if err := s.Intake.CheckSize(x.r.ContentLength - wrapping); err != nil {
		return "", nil, err
	}
	x.limitBody(s.Limits.UploadBytes + wrapping + 1) // the intake words the denial
	if !isForm {
		return x.r.URL.Query().Get("file"), x.r.Body, nil
	}
	parts, err := x.r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil && part.FileName() != "" {
			return part.FileName(), clientReader{part}, nil
		}
	}
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body cut short
		return "", nil, denial.New(denial.Invalid, "the form has no file; with curl, write -F bot=@fox.py")
	}
	return "", nil, bodyError(err)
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
