package web

import (
	"io"

	"ludus/host/internal/server/denial"
)

// form is a page with a form on it.
type form struct {
	template, title string
	body            any
}

func (s *site) sendForm(x *exchange, status int, f form) error {
	about, err := s.About(s.Status())
	if err != nil {
		return err
	}
	return s.sendHTML(x, status, page{Template: f.template, Title: f.title, Contest: about, Body: f.body})
}

// failurePage answers a browser's denied request: with its form again, with the sign-in page, or else with the reason alone.
func (s *site) failurePage(x *exchange, denied *denial.Error) error {
	var f form
	switch {
	case x.again != nil:
		f = x.again(denied)
	case denied.Kind == denial.Unauthorised:
		f = s.signInFirst(x)
	default:
		return s.denialPage(x, denied)
	}
	if !x.onlyReads() {
		if x.parts == nil {
			x.limitBody(s.Limits.UploadBytes + maxFormBytes)
		}
		_, _ = io.Copy(io.Discard, x.r.Body) // a browser shows no answer until its upload has been taken
	}
	if s.sendForm(x, statuses[denied.Kind], f) != nil {
		return s.denialPage(x, denied) // which needs no store
	}
	return nil
}
