package web

import (
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"

	"ludus/host/internal/server/api"
	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

func (s *site) postEntrant(x *exchange) error {
	var asked api.SignUp
	if err := x.readJSON(&asked); err != nil {
		return err
	}
	n, err := s.SignUp(x.client, asked.Name, asked.DisplayName, "")
	if err != nil {
		return err
	}
	return x.sendJSON(http.StatusCreated, api.SignUp{Name: n.Name, DisplayName: n.DisplayName, Token: n.Token})
}

func (s *site) getMe(x *exchange) error {
	account, err := s.AccountOf(x.viewer)
	return x.reply(entrantOf(account), err)
}

func (s *site) postSubmission(x *exchange) error {
	ifCrashing := x.r.URL.Query().Get("crashing")
	if ifCrashing != "" && ifCrashing != api.HoldCrashing && ifCrashing != api.EnterCrashing {
		return denial.New(denial.Invalid, "crashing must be %q or %q, not %q", api.HoldCrashing, api.EnterCrashing, shortened(ifCrashing))
	}
	name, file, err := s.uploadedFile(x)
	if err != nil {
		return err
	}
	added, err := s.submit(x, service.Upload{FileName: name, Body: file, EnterCrashing: ifCrashing == api.EnterCrashing})
	if denial.Is(err, denial.Crashing) && ifCrashing == "" {
		held, _ := errors.AsType[*denial.Error](err)
		held.Message += "; to enter it anyway, send it with ?crashing=enter"
	}
	if err != nil {
		return err
	}
	receipt, err := s.Receipt(x.viewer, added.ID)
	if err != nil {
		return err
	}
	x.w.Header().Set("Location", api.Prefix+receiptPath(added))
	return x.sendJSON(http.StatusCreated, explained(receipt))
}

// uploadedFile returns a request's body, or the first file in it if it is a form.
func (s *site) uploadedFile(x *exchange) (name string, file io.Reader, err error) {
	var wrapping int64
	isForm := strings.HasPrefix(x.r.Header.Get("Content-Type"), "multipart/form-data")
	if isForm {
		wrapping = maxFormBytes
	}
	if err := s.CheckSize(x.r.ContentLength - wrapping); err != nil {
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
	return x.reply(explained(receipt), err)
}

func (s *site) getEntrants(x *exchange) error {
	accounts, err := s.Accounts()
	all := api.Entrants{Entrants: []api.Entrant{}}
	for _, account := range accounts {
		all.Entrants = append(all.Entrants, entrantOf(account))
	}
	return x.reply(all, err)
}

func (s *site) getCopies(x *exchange) error {
	found, err := s.Copies()
	if err != nil {
		return err
	}
	all := api.Copies{Pending: found.Pending, Copies: []api.Copy{}, Groups: []api.CopyGroup{}, Starters: []api.Receipt{}}
	for _, g := range found.Groups {
		group := api.CopyGroup{Game: g.Game, Original: g.Original}
		if g.First != nil {
			group.First = new(receiptOf(*g.First))
		}
		for _, c := range g.Later {
			group.Copies = append(group.Copies, api.Copy{
				Submission: receiptOf(c.Last), Since: c.ReceivedAt, Original: g.Original, Identical: c.Identical, Agreement: c.Agreement,
			})
		}
		all.Groups, all.Copies = append(all.Groups, group), append(all.Copies, group.Copies...)
	}
	slices.SortFunc(all.Copies, func(a, b api.Copy) int { return cmp.Compare(b.Submission.ID, a.Submission.ID) })
	for _, starter := range found.Starters {
		all.Starters = append(all.Starters, receiptOf(starter.Submission))
	}
	return x.sendJSON(http.StatusOK, all)
}

func receiptOf(s service.Submission) api.Receipt {
	return api.Receipt{
		ID: s.ID, Entrant: s.Entrant, Uploader: s.Uploader.Name, Game: s.Game, Version: s.Version, SHA256: s.SHA256, Size: s.Size, ReceivedAt: s.ReceivedAt,
		Round: s.Round, Active: s.Active, State: s.State, Crashing: s.Crashing, Warning: s.Warning(),
	}
}

func explained(r service.Receipt) api.Receipt {
	receipt := receiptOf(r.Submission)
	receipt.Explanation = r.Explanation
	return receipt
}

func entrantOf(a service.Account) api.Entrant {
	e := api.Entrant{
		Name: a.Name, DisplayName: a.DisplayName, Email: a.Email, RosterID: a.RosterID, Organiser: a.Organiser, Revoked: a.Revoked,
		FirstName: a.FirstName, LastName: a.LastName, Team: a.Team, IsTeam: a.IsTeam,
		CreatedAt: a.CreatedAt, SignedInAt: api.Time(a.SignedInAt), Disqualified: a.Disqualified, Submissions: []api.Receipt{}, NotEntered: []api.NotEntered{},
	}
	for _, submission := range a.Submissions {
		e.Submissions = append(e.Submissions, receiptOf(submission))
	}
	for _, b := range a.NotEntered {
		e.NotEntered = append(e.NotEntered, api.NotEntered{Game: b.Game, File: b.FileName, Reason: b.Reason, Crashing: b.Held != "", Times: b.Times, ReceivedAt: b.ReceivedAt})
	}
	return e
}
