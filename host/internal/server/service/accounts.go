package service

import (
	"cmp"
	"slices"
	"strings"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
	"ludus/host/internal/server/store"
)

// AddEntrant creates an entrant at the organiser's word, and returns the newcomer filled in. The token cannot be read again.
func (s *Service) AddEntrant(n Newcomer) (Newcomer, error) {
	return s.store.Add(n, s.Games.HouseNames()...)
}

// Import gives each of a roster's people an account, unless they have one, and a sign-in link: all or none.
func (s *Service) Import(people []roster.Person, options ImportOptions) ([]roster.Invitation, error) {
	return s.store.Import(people, options, s.Games.HouseNames()...)
}

// Correct changes an account, and returns it as it then is.
func (s *Service) Correct(name string, c Correction) (Entrant, error) {
	return s.store.Correct(name, c, s.Games.HouseNames()...)
}

// FoundTeam makes a team with one member, whose latest bots become its first versions.
func (s *Service) FoundTeam(founder, called string) error {
	return s.store.FoundTeam(founder, called, s.Games.HouseNames()...)
}

// Invite gives an entrant one more sign-in link.
func (s *Service) Invite(name string) (roster.Invitation, error) {
	a, err := s.store.Account(name)
	invitation := roster.Invitation{Person: roster.Person{Name: a.Name, DisplayName: a.DisplayName, Email: a.Email, ID: a.RosterID}, Status: roster.Known}
	if err == nil {
		invitation.Key, err = s.store.NewLink(name)
	}
	return invitation, err
}

// SignUp creates a stranger's account. Unless the secret is empty the token follows from
// it and the display name, so that a request that is sent twice gets the same account twice.
func (s *Service) SignUp(client, name, displayName, secret string) (Newcomer, error) {
	n := Newcomer{Name: name, DisplayName: displayName}
	if !s.settings.OpenSignUp {
		return n, denial.New(denial.Forbidden, "this contest has no open sign-up; ask the organiser for a token")
	}
	s.signingUp.Lock()
	defer s.signingUp.Unlock()
	if secret != "" {
		n.Token = store.TokenFrom(secret, strings.ToLower(displayName))
		if e, err := s.Authenticate(n.Token); !denial.Is(err, denial.Unauthorised) {
			return Newcomer{Name: e.Name, DisplayName: e.DisplayName, Token: n.Token}, err
		}
	}
	if err := s.signUps.Use(client); err != nil {
		return n, err
	}
	n, err := s.store.Join(n, s.settings.Limits.Entrants, s.Games.HouseNames()...)
	if err != nil {
		s.signUps.Refund(client)
	}
	return n, err
}

// Holder returns whom a token, or a link's key, signs in.
func (s *Service) Holder(token string) (Entrant, error) {
	name, err := s.store.Holder(token)
	if err != nil {
		return Entrant{}, err
	}
	account, err := s.store.Account(name)
	return account.Entrant, err
}

// SignIn trades a token, or a link's key, for the key of a session.
func (s *Service) SignIn(token string) (string, error) {
	name, err := s.store.Holder(token)
	if err != nil {
		return "", err
	} else if err := s.signIns.Use(name); err != nil {
		return "", err
	}
	return s.store.StartSession(token)
}

// Anyone, among the domains of SignInAs, stands for all.
const Anyone = "anyone"

// SignInAs returns the key of a session for someone whom a provider vouches for. If they have
// no account, and are on no roster, they get one only with an address in one of some domains.
func (s *Service) SignInAs(who Identity, domains []string) (string, error) {
	if err := s.signIns.Use(who.Issuer + " " + who.Subject); err != nil {
		return "", err
	}
	return s.store.StartSessionOf(who, store.Admission{Most: s.settings.Limits.Entrants, HouseBots: s.Games.HouseNames(), Allows: func(email string) bool {
		return s.settings.OpenSignUp || slices.ContainsFunc(domains, func(domain string) bool {
			return domain == Anyone || strings.EqualFold(email[strings.LastIndex(email, "@")+1:], domain)
		})
	}})
}

// AccountOf is Account for someone who has signed in. In a team, the bots are the team's.
func (s *Service) AccountOf(viewer Entrant) (Account, error) {
	account, err := s.Account(viewer.Bot())
	account.Entrant = viewer
	return account, err
}

// Account returns an entrant's status, with all their versions.
func (s *Service) Account(name string) (Account, error) {
	account, err := s.store.Account(name)
	return account, cmp.Or(err, s.addFaults(account.Submissions))
}

// Accounts returns everyone's status, each with their latest version in each game.
func (s *Service) Accounts() ([]Account, error) {
	accounts, err := s.store.Accounts()
	var versions [][]Submission
	for _, account := range accounts {
		versions = append(versions, account.Submissions)
	}
	return accounts, cmp.Or(err, s.addFaults(versions...))
}

// addFaults brings submissions' trials up to date with the latest standings.
func (s *Service) addFaults(lists ...[]Submission) (err error) {
	rankings := map[string]*Ranking{}
	if r := s.current.Load(); r == nil { // in a command
		rankings, err = s.store.Rankings()
	} else {
		for _, g := range r.Status().Games {
			rankings[g.Game] = g.Ranking
		}
	}
	for _, submissions := range lists {
		for i, submission := range submissions {
			submissions[i] = submission.In(rankings[submission.Game])
		}
	}
	return err
}

// History returns an entrant's part in a game as of this round, and how each version has stood, by its number.
func (r *Round) History(name, game string) (Entry, map[int64]Figure, error) {
	account, err := r.store.Account(name)
	if err := cmp.Or(err, r.service.addFaults(account.Submissions)); err != nil {
		return Entry{}, nil, err
	}
	figures, err := r.store.Figures(name, game)
	return account.Entry(game), figures, err
}

// Receipt is a submission, and what its check said.
type Receipt struct {
	Submission
	Explanation string
}

// Receipt returns a submission to its author or the organiser.
func (s *Service) Receipt(viewer Entrant, id int64) (Receipt, error) {
	submission, err := s.store.Submission(id)
	if err != nil || !viewer.MayRead(submission.Entrant) {
		return Receipt{}, cmp.Or(err, store.NoSubmission())
	}
	explanation, err := s.store.Explanation(id)
	own := []Submission{submission}
	err = cmp.Or(err, s.addFaults(own))
	return Receipt{own[0], explanation}, err
}

// Downloadable returns a submission to its author or the organiser, and one of a final to anyone once its code is public.
func (s *Service) Downloadable(viewer Entrant, id int64) (Submission, error) {
	submission, err := s.store.Submission(id)
	if err != nil || viewer.MayRead(submission.Entrant) {
		return submission, err
	} else if public, err := s.store.IsPublic(id); err != nil || !public {
		return Submission{}, cmp.Or(err, store.NoSubmission())
	}
	return submission, nil
}
