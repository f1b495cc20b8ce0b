package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/intake"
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

func receiptPath(s store.Submission) string { return fmt.Sprint("/submissions/", s.ID) }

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

type receiptBody struct {
	version
	Explanation string
	Author      store.Entrant // on the page
}

func (s *site) receiptPage(x *exchange) error {
	receipt, err := s.ownReceipt(x)
	if err != nil {
		return err
	}
	author, err := s.Store.Account(receipt.Entrant)
	if err != nil {
		return err
	}
	receipt.Author = author.Entrant
	return s.sendPage(x, "receipt", "Receipt", receipt)
}

// ownReceipt returns the receipt that the path names, if the viewer may read it.
func (s *site) ownReceipt(x *exchange) (receiptBody, error) {
	submission, err := s.submission(x)
	if err != nil {
		return receiptBody{}, err
	} else if !x.mayRead(submission.Entrant) {
		return receiptBody{}, store.NoSubmission()
	}
	return s.explained(submission)
}

func (s *site) explained(submission store.Submission) (receipt receiptBody, err error) {
	if receipt.version, err = s.versionOf(submission); err == nil {
		receipt.Explanation, err = s.Store.Explanation(submission.ID)
	}
	return receipt, err
}
