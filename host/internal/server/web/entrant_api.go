package web

import (
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/store"
)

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

func (s *site) signUp(x *exchange, name string) (token string, err error) {
	if !s.OpenSignUp {
		return "", denial.New(denial.Forbidden, "this contest has no open sign-up; ask the organiser for a token")
	}
	if wait := s.signUps.Use(x.client); wait > 0 {
		return "", denial.New(denial.OverLimit, "your address has had its %d sign-ups for the hour", s.Limits.SignUpsPerHour).After(wait)
	}
	if token, err = s.Store.SignUp(name, s.Limits.Entrants, s.Games.HouseNames()...); err != nil {
		s.signUps.Refund(x.client)
	}
	return token, err
}

func (s *site) signIn(x *exchange, token string) error {
	entrant, err := s.Store.Authenticate(token)
	if err != nil {
		return err
	}
	if wait := s.signIns.Use(entrant.Name); wait > 0 {
		return denial.New(denial.OverLimit, "you have signed in %d times within an hour", signInsPerHour).After(wait)
	}
	key, err := s.Store.StartSession(token)
	if err == nil {
		s.setSession(x, key)
	}
	return err
}

// submit enters a file in the game that the path names.
func (s *site) submit(x *exchange, name string, file io.Reader) (api.Receipt, error) {
	d, err := s.game(x)
	if err != nil {
		return api.Receipt{}, err
	}
	x.allowAnyTime()
	added, explanation, err := s.Intake.Submit(x.r.Context(), x.viewer.Name, d, name, file)
	receipt := receiptOf(added)
	receipt.Explanation = explanation
	return receipt, err
}

// ownReceipt returns the receipt that the path names, if the viewer may read it.
func (s *site) ownReceipt(x *exchange) (api.Receipt, error) {
	submission, err := s.submission(x)
	if err != nil {
		return api.Receipt{}, err
	}
	if !x.mayRead(submission.Entrant) {
		return api.Receipt{}, store.NoSubmission()
	}
	receipt := receiptOf(submission)
	receipt.Explanation, err = s.Store.Explanation(submission.ID)
	return receipt, err
}

func receiptOf(s store.Submission) api.Receipt {
	return api.Receipt{
		ID: s.ID, Entrant: s.Entrant, Game: s.Game, Version: s.Version, SHA256: s.SHA256, Size: s.Size, ReceivedAt: s.ReceivedAt, Active: s.Active,
	}
}

func entrantOf(a store.Account) api.Entrant {
	e := api.Entrant{Name: a.Name, Organiser: a.Organiser, Revoked: a.Revoked, CreatedAt: a.CreatedAt, Disqualified: a.Disqualified, Submissions: []api.Receipt{}}
	for _, s := range a.Submissions {
		e.Submissions = append(e.Submissions, receiptOf(s))
	}
	return e
}

// entry is an entrant's part in one game.
type entry struct {
	Game         string
	Disqualified string // the reason, if so
	Submissions  []store.Submission
}

func entryOf(a store.Account, game string) *entry {
	others := func(s store.Submission) bool { return s.Game != game }
	return &entry{game, a.Disqualified[game], slices.DeleteFunc(slices.Clone(a.Submissions), others)}
}
