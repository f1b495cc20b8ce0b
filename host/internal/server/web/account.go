package web

import (
	"net/http"

	"ludus/host/internal/server/service"
)

// uploadForm is what the form for one game needs of a page.
type uploadForm struct {
	service.Entry
	Page *page
}

// On gives a template the form with its page.
func (f uploadForm) On(p page) uploadForm {
	f.Page = &p
	return f
}

func (s *site) accountPage(x *exchange) error {
	if x.viewer.Name == "" {
		return s.sendForm(x, http.StatusOK, s.signInForms(x, signInBody{}))
	} else if x.viewer.Organiser {
		return x.redirect("/organiser")
	}
	account, err := s.Account(x.viewer.Name)
	if err != nil {
		return err
	}
	var forms []uploadForm
	for _, g := range s.Terms.Games {
		forms = append(forms, uploadForm{Entry: account.Entry(g.Name())})
	}
	return s.sendPage(x, "account", "Your bots", forms)
}
