package web

import (
	"fmt"
	"strings"

	"ludus/host/internal/server/api"
)

func (s *site) accountPage(x *exchange) error {
	if x.viewer.Name == "" {
		return s.sendPage(x, "sign-in", "Sign in", nil)
	} else if x.viewer.Organiser {
		return x.redirect("/organiser")
	}
	account, err := s.Store.Account(x.viewer.Name)
	if err != nil {
		return err
	}
	var entries []*entry
	for _, d := range s.Terms.Games {
		entries = append(entries, entryOf(account, d.Name()))
	}
	return s.sendPage(x, "account", "Your bots", entries)
}

func (s *site) signUpForm(x *exchange) error {
	name := strings.TrimSpace(x.r.PostForm.Get("name"))
	token, err := s.signUp(x, name)
	if err != nil {
		return err
	}
	_ = s.signIn(x, token) // the token can be shown only now, and with it they can sign in themselves
	return s.sendPage(x, "token", "Your token", api.SignUp{Name: name, Token: token})
}

func (s *site) signInForm(x *exchange) error {
	if err := s.signIn(x, strings.TrimSpace(x.r.PostForm.Get("token"))); err != nil {
		return err
	}
	return x.redirect("/account")
}

func (s *site) signOutForm(x *exchange) error {
	if err := s.Store.EndSession(x.session); err != nil {
		return err
	}
	s.setSession(x, "")
	return x.redirect("/")
}

func (s *site) submitForm(x *exchange) error {
	if err := s.Intake.CheckSize(x.r.ContentLength - maxFormBytes); err != nil {
		return err
	}
	module, err := x.nextPart("module")
	if err != nil {
		return err
	}
	receipt, err := s.submit(x, module.FileName(), module)
	if err != nil {
		return err
	}
	return x.redirect(fmt.Sprintf("/submissions/%d", receipt.ID))
}

func (s *site) receiptPage(x *exchange) error {
	receipt, err := s.ownReceipt(x)
	if err != nil {
		return err
	}
	return s.sendPage(x, "receipt", "Receipt", receipt)
}
