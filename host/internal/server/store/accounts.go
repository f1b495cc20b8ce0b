package store

import (
	"cmp"
	"slices"
)

// Account is an entrant with their part in the contest.
type Account struct {
	Entrant
	Submissions  []Submission      // the newest first
	Disqualified map[string]string // a reason by game
	NotEntered   []NotEntered
}

// Entry is an entrant's part in one game.
type Entry struct {
	Game         string
	Disqualified string       // the reason, if so
	Versions     []Submission // the newest first
	Latest       Submission   // zero if there is none
	NotEntered   *NotEntered
}

// Entry returns the entrant's part in a game.
func (a Account) Entry(game string) Entry {
	e := Entry{Game: game, Disqualified: a.Disqualified[game]}
	if e.Versions = slices.DeleteFunc(slices.Clone(a.Submissions), func(s Submission) bool { return s.Game != game }); len(e.Versions) > 0 {
		e.Latest = e.Versions[0]
	}
	if i := slices.IndexFunc(a.NotEntered, func(n NotEntered) bool { return n.Game == game }); i >= 0 {
		e.NotEntered = &a.NotEntered[i]
	}
	return e
}

// Account returns one entrant, with all their submissions.
func (s *Store) Account(name string) (Account, error) {
	if _, err := entrant(s.db, name); err != nil {
		return Account{}, err
	}
	found, err := s.accounts(name, `WHERE entrant = ? ORDER BY id DESC`)
	return append(found, Account{})[0], err
}

// Accounts lists everyone by name, each with their latest submission to each game.
func (s *Store) Accounts() ([]Account, error) {
	return s.accounts("", `WHERE ? = '' AND `+isLatest+` ORDER BY game`)
}

// accounts reads one, or all if name is empty. which chooses their submissions, and takes the name.
func (s *Store) accounts(name, which string) ([]Account, error) {
	submissions, err := list(s.db, (*Submission).fields, selectSubmissions+which, name)
	if err != nil {
		return nil, err
	}
	barred, err := s.Disqualifications(name)
	if err != nil {
		return nil, err
	}
	failed, err := s.notEntered(name)
	if err != nil {
		return nil, err
	}
	accounts, err := list(s.db, (*Account).fields, `SELECT `+entrantColumns+` FROM entrants WHERE ?1 IN ('', name) ORDER BY lower(name)`, name)
	if err != nil {
		return nil, err
	}
	byName := map[string]*Account{}
	for i, a := range accounts {
		accounts[i].Disqualified, byName[a.Name] = map[string]string{}, &accounts[i]
	}
	gone := &Account{Disqualified: map[string]string{}} // stands for one that was renamed or deleted between the reads
	for _, s := range submissions {
		a := cmp.Or(byName[s.Entrant], gone)
		a.Submissions = append(a.Submissions, s)
	}
	for _, d := range barred {
		cmp.Or(byName[d.Entrant], gone).Disqualified[d.Game] = d.Reason
	}
	for _, n := range failed {
		a := cmp.Or(byName[n.Entrant], gone)
		a.NotEntered = append(a.NotEntered, n)
	}
	return accounts, nil
}
