package web

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/service"
)

// entrantBody is the organiser's page of one account. After a failure, the entrant has what was typed.
type entrantBody struct {
	service.Entrant
	Path, Failure string
	Members       []service.Entrant
}

func entrantPath(name string) string { return "/organiser/entrants/" + url.PathEscape(name) }

func (s *site) entrantOf(x *exchange) (entrantBody, error) {
	account, missing := s.Account(x.r.PathValue("name"))
	team, err := s.Team(account.Name)
	return entrantBody{Entrant: account.Entrant, Path: entrantPath(account.Name), Members: team.Members}, cmp.Or(missing, err)
}

func (s *site) entrantPage(x *exchange) error {
	body, err := s.entrantOf(x)
	if err != nil {
		return err
	}
	return s.sendPage(x, "entrant", body.Label(), body)
}

func (s *site) correctForm(x *exchange) error {
	body, err := s.entrantOf(x)
	if err != nil {
		return err
	}
	x.again = func(denied *denial.Error) form {
		body.Failure = denied.Message
		return form{"entrant", body.Label(), body}
	}
	changed := func(field string, shown *string) *string {
		typed := strings.TrimSpace(x.r.PostForm.Get(field))
		if !x.r.PostForm.Has(field) || typed == *shown {
			return nil
		}
		*shown = typed
		return shown
	}
	name, whole := body.Name, body.FirstName+" "+body.LastName
	c := service.Correction{
		Name: changed("name", &body.Name), DisplayName: changed("display_name", &body.DisplayName), Team: changed("team", &body.Team),
		FirstName: changed("first_name", &body.FirstName), LastName: changed("last_name", &body.LastName),
		Email: changed("email", &body.Email), RosterID: changed("id", &body.RosterID),
	}
	if c.DisplayName == nil && body.DisplayName == whole { // so it follows its parts
		c.DisplayName = new(body.FirstName + " " + body.LastName)
	}
	if c.DisplayName != nil && strings.TrimSpace(*c.DisplayName) == "" {
		c.DisplayName = &body.Name
	}
	if c.FirstName != nil || c.LastName != nil {
		c.FirstName, c.LastName = &body.FirstName, &body.LastName
	}
	e, err := s.Correct(name, c)
	return x.leadTo("/organiser#entrant-"+e.Name, err)
}

// endAccountForm takes the things that end an account, or a way into it.
func (s *site) endAccountForm(x *exchange) error {
	e, err := s.entrantOf(x)
	if err != nil {
		return err
	} else if e.Name == x.viewer.Name {
		return denial.New(denial.Invalid, "that would lock you out; use 'ludus entrant' on the server")
	}
	chosen, isKnown := map[string]struct {
		button, effect string
		act            func(name string) error
	}{
		"cancel": {"Cancel the links", "The links and the token of %s stop working, and their browsers are signed out. Their bots play on, and you can make a new link.", s.CancelLinks},
		"forget": {"Forget the provider's account", "%s is signed out everywhere, and their links and token stop working. Whoever next signs in with their address gets the account.", s.ForgetIdentities},
		"revoke": {"Revoke", "%s can no longer sign in. While entries are open, their own bots are withdrawn.", s.Revoke},
		"delete": {"Delete the account", "%s is deleted for good, with every version and draft.", s.Delete},
	}[x.r.PostForm.Get("do")]
	if !isKnown {
		return denial.New(denial.Invalid, "the form does not say what to do")
	}
	return s.onceSure(x, chosen.button, []string{fmt.Sprintf(chosen.effect, e.Label())}, func() error { return x.leadTo("/organiser#entrants", chosen.act(e.Name)) })
}
