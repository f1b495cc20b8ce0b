package web

import (
	"cmp"
	"net/http"
	"strings"

	"ludus/host/internal/server/denial"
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

type accountBody struct {
	Forms     []uploadForm
	Team      service.Team // zero if they are in none
	InvitedTo []service.Team
	TeamSize  int
	// Typed is what a form of the team's held, if it failed.
	Typed, Failure string
}

func (s *site) accountPage(x *exchange) error {
	if x.viewer.Name == "" {
		return s.sendForm(x, http.StatusOK, s.signInForms(x, signInBody{}))
	} else if x.viewer.Organiser {
		return x.redirect("/organiser")
	}
	body, err := s.accountOf(x.viewer)
	if err != nil {
		return err
	}
	return s.sendPage(x, "account", "Your bots", body)
}

func (s *site) accountOf(viewer service.Entrant) (accountBody, error) {
	account, noAccount := s.AccountOf(viewer)
	team, noTeam := s.Team(viewer.Team)
	invitedTo, err := s.InvitedTo(viewer.Name)
	body := accountBody{Team: team, InvitedTo: invitedTo, TeamSize: s.TeamSize}
	for _, g := range s.Terms.Games {
		body.Forms = append(body.Forms, uploadForm{Entry: account.Entry(g.Name())})
	}
	return body, cmp.Or(noAccount, noTeam, err)
}

// teamForm takes all that entrants do about their own teams.
func (s *site) teamForm(x *exchange) error {
	me, named := x.viewer, strings.TrimSpace(x.r.PostForm.Get("name"))
	if s.TeamSize < 2 || me.Organiser {
		return denial.New(denial.Forbidden, "in this contest the organiser makes the teams")
	}
	body, err := s.accountOf(me)
	if err != nil {
		return err
	}
	x.again = func(denied *denial.Error) form {
		body.Typed, body.Failure = named, denied.Message
		return form{"account", "Your bots", body}
	}
	const back = "/account#team"
	switch x.r.PostForm.Get("do") {
	case "found":
		if me.Team != "" && cmp.Or(body.Team.DisplayName, me.Team) == named { // it was sent twice
			return x.redirect(back)
		}
		return x.leadTo(back, s.FoundTeam(me.Name, named))
	case "invite":
		return x.leadTo(back, s.InviteToTeam(me.Name, named, s.TeamSize))
	case "withdraw":
		return x.leadTo(back, s.EndInvitation(me.Team, named))
	case "decline":
		return x.leadTo(back, s.EndInvitation(named, me.Name))
	case "join":
		return x.leadTo(back, s.JoinTeam(me.Name, named))
	case "leave":
		effects := []string{"The team keeps its bots, and you can no longer see their code or logs. Only an invitation or the organiser brings you back.", "You keep your drafts, and any bot of your own plays again."}
		return s.onceSure(x, "Leave the team", effects, func() error { return x.leadTo(back, s.LeaveTeam(me.Name)) })
	}
	return denial.New(denial.Invalid, "the form does not say what to do")
}
