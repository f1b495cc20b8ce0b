package web

import (
	"bytes"
	"errors"
	"io"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/intake"
	"ludus/host/internal/server/store"
)

type notEnteredBody struct {
	*denial.Error
	Form uploadForm
}

func (s *site) submitForm(x *exchange) error {
	g, err := s.game(x)
	if err != nil {
		return err
	}
	x.again = func(denied *denial.Error) form {
		title := "Your bot was not entered"
		if denied.Kind == denial.Refused {
			title = "Your bot was refused"
		}
		return form{"not-entered", title, notEnteredBody{denied, uploadForm{entry: &entry{Game: g.Name()}}}}
	}
	if err := s.Intake.CheckSize(x.r.ContentLength - maxFormBytes); err != nil {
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
	added, err := s.submit(x, intake.Upload{FileName: fileName, Body: file, HoldCrashing: true, Repeatable: true})
	if denial.Is(err, denial.Crashing) {
		return x.redirect("/games/" + x.r.PathValue("game") + "/held")
	} else if err != nil {
		return err
	}
	return x.redirect(receiptPath(added))
}

// submit enters the viewer's upload in the game that the path names.
func (s *site) submit(x *exchange, u intake.Upload) (_ store.Submission, err error) {
	if u.Game, err = s.game(x); err != nil {
		return store.Submission{}, err
	}
	u.Entrant = x.viewer.Name
	x.allowAnyTime()
	return s.Intake.Submit(x.r.Context(), u)
}

// heldBody is a crashing upload, and the version that it would replace.
type heldBody struct {
	*store.Setback
	Playing store.Submission
}

var errNothingHeld = errors.New("no upload is held")

func (s *site) heldUpload(x *exchange) (heldBody, error) {
	g, err := s.game(x)
	if err != nil {
		return heldBody{}, err
	}
	account, err := s.Store.Account(x.viewer.Name)
	if err != nil {
		return heldBody{}, err
	}
	held := heldBody{Setback: account.SetbackIn(g.Name())}
	if held.Playing, _ = account.Latest(g.Name()); held.Setback == nil || held.Held == "" {
		return held, errNothingHeld
	}
	return held, nil
}

func (s *site) heldPage(x *exchange) error {
	held, err := s.heldUpload(x)
	if errors.Is(err, errNothingHeld) {
		return x.redirect("/account")
	} else if err != nil {
		return err
	}
	return s.sendPage(x, "held", "Your new bot crashes", held)
}

// heldForm enters or drops the held file that the form names. A form that is sent again finds it gone, and does nothing.
func (s *site) heldForm(x *exchange) error {
	held, err := s.heldUpload(x)
	switch named := x.r.PostForm.Get("sha256"); {
	case err != nil && !errors.Is(err, errNothingHeld):
		return err
	case named != "" && named == held.Playing.SHA256:
		return x.redirect(receiptPath(held.Playing))
	case err != nil || named != held.Held:
		return x.redirect("/account")
	case x.r.PostForm.Get("choice") != "enter":
		if err := s.Store.ClearSetback(held.Entrant, held.Game); err != nil {
			return err
		}
		return x.redirect("/account#" + held.Game)
	}
	file, err := s.Store.HeldFile(*held.Setback)
	if err != nil {
		return err
	}
	added, err := s.submit(x, intake.Upload{FileName: held.FileName, Body: bytes.NewReader(file), Repeatable: true})
	if err != nil {
		return err
	}
	return x.redirect(receiptPath(added))
}
