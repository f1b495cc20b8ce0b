package web

import (
	"cmp"
	"io"
	"net/url"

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

// question is the page that asks before something that cannot be undone. Its button sends the same form again.
type question struct {
	Effects      []string
	Path, Button string
	Fields       url.Values
}

// onceSure calls act if the form has been confirmed, and otherwise says what it would do, and asks.
func (s *site) onceSure(x *exchange, button string, effects []string, act func() error) error {
	if x.r.PostForm.Get("sure") != "" {
		return act()
	}
	return s.sendPage(x, "question", "Are you sure?", question{effects, x.r.URL.Path, button, x.r.PostForm})
}

// readParts reads the rest of a form with a file. It returns the name of the file too.
func (x *exchange) readParts(longest int64) (fields url.Values, fileName string, _ error) {
	fields = url.Values{}
	for x.parts != nil {
		part, err := x.parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body cut short
			return fields, fileName, nil
		} else if err != nil {
			return nil, "", bodyError(err)
		}
		value, err := io.ReadAll(io.LimitReader(part, longest))
		if err != nil {
			return nil, "", bodyError(err)
		}
		fields.Add(part.FormName(), string(value))
		fileName = cmp.Or(fileName, shortened(part.FileName()))
	}
	return nil, "", denial.New(denial.Invalid, "the form must be sent as multipart/form-data")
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
