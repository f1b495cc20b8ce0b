package web

import (
	"fmt"
	"io"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

type notEnteredBody struct {
	*denial.Error
	Form uploadForm
}

func (s *site) submitForm(x *exchange) error {
	x.again = func(denied *denial.Error) form {
		title := "Your bot was not entered"
		if denied.Kind == denial.Refused {
			title = "Your bot was refused"
		}
		return form{"not-entered", title, notEnteredBody{denied, uploadForm{Entry: service.Entry{Game: x.game.Name()}}}}
	}
	if err := s.CheckSize(x.r.ContentLength - maxFormBytes); err != nil {
		return err
	}
	module, err := x.nextPart("module")
	if err != nil {
		return err
	}
	return s.submitFromPage(x, module.FileName(), module)
}

// submitFromPage enters a file in the game that the path names, and leads to its receipt, or to the warning that it crashes.
func (s *site) submitFromPage(x *exchange, fileName string, file io.Reader) error {
	added, err := s.submit(x, service.Upload{FileName: fileName, Body: file, Repeatable: true})
	if denial.Is(err, denial.Crashing) {
		return x.redirect("/games/" + x.r.PathValue("game") + "/held")
	}
	return x.leadTo(receiptPath(added), err)
}

// submit enters the viewer's upload in the game that the path names.
func (s *site) submit(x *exchange, u service.Upload) (service.Submission, error) {
	u.Entrant, u.Uploader, u.Game = x.viewer.Bot(), x.viewer.Name, x.game
	x.allowAnyTime()
	return s.Submit(x.r.Context(), u)
}

func (s *site) heldPage(x *exchange) error {
	account, err := s.AccountOf(x.viewer)
	if entry := account.Entry(x.game.Name()); entry.NotEntered != nil && entry.NotEntered.Held != "" {
		return s.sendPage(x, "held", "Your new bot does not work", entry)
	}
	return x.leadTo("/account", err)
}

func (s *site) heldForm(x *exchange) error {
	x.allowAnyTime()
	enter := x.r.PostForm.Get("choice") == "enter"
	switch playing, err := s.Decide(x.r.Context(), x.viewer, x.game, x.r.PostForm.Get("sha256"), enter); {
	case playing.ID != 0:
		return x.leadTo(receiptPath(playing), err)
	case enter:
		return x.leadTo("/account", err)
	default:
		return x.leadTo("/account#"+x.game.Name(), err)
	}
}

func receiptPath(s service.Submission) string { return fmt.Sprint("/submissions/", s.ID) }

type receiptBody struct {
	service.Receipt
	Author     service.Entrant
	IsEditable bool
}

func (s *site) receiptPage(x *exchange) error {
	receipt, err := s.ownReceipt(x)
	if err != nil {
		return err
	}
	author, err := s.Account(receipt.Entrant)
	if err != nil {
		return err
	}
	_, notEditable := s.scriptOf(receipt.Submission)
	return s.sendPage(x, "receipt", "Receipt", receiptBody{receipt, author.Entrant, notEditable == nil})
}

// ownReceipt returns the receipt that the path names, if the viewer may read it.
func (s *site) ownReceipt(x *exchange) (service.Receipt, error) {
	id, err := x.submission()
	if err != nil {
		return service.Receipt{}, err
	}
	return s.Receipt(x.viewer, id)
}
