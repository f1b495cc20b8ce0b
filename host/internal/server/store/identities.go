package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/text"
)

// Identity is someone as a provider knows them.
type Identity struct {
	Issuer, Subject string
	Name            string   // may be empty
	Emails          []string // only those that the provider has verified, the main one first
}

// Admission says which strangers get an account by signing in.
type Admission struct {
	Allows    func(email string) bool
	Most      int // entrants
	HouseBots []string
}

// StartSessionOf returns the key of a session for an identity. On its first visit that
// gets the account of the roster's row with one of its addresses, or else a new one if it is allowed.
func (s *Store) StartSessionOf(who Identity, admission Admission) (key string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		name, err := one(tx, nil, column[string], `SELECT entrant FROM identities WHERE issuer = ? AND subject = ?`, who.Issuer, who.Subject)
		if err == nil && name == "" {
			if name, err = s.accountFor(tx, who, admission); err == nil {
				_, err = tx.Exec(`INSERT INTO identities (issuer, subject, entrant) VALUES (?, ?, ?)`, who.Issuer, who.Subject, name)
			}
		}
		if err != nil {
			return err
		} else if e, err := entrant(tx, name); err != nil || e.Revoked {
			return cmp.Or(err, error(denial.New(denial.Forbidden, "the organiser has revoked your account")))
		}
		key, err = s.startSession(tx, name)
		return err
	})
	return key, err
}

func (s *Store) accountFor(tx *sql.Tx, who Identity, admission Admission) (string, error) {
	if len(who.Emails) == 0 {
		return "", denial.New(denial.Forbidden, "your provider has not verified your email address; verify it there, or ask the organiser for a sign-in link")
	}
	for _, email := range who.Emails {
		// SQLite folds only ASCII, so no other letter passes for one. Nobody vouches for an address on an account from open sign-up.
		found, err := entrantsWhere(tx, `lower(email) = lower(?) AND NOT organiser AND NOT is_team ORDER BY rowid`, email)
		found = slices.DeleteFunc(found, func(e Entrant) bool { return e.SignedUp && !e.HasIdentity })
		if err != nil {
			return "", err
		} else if len(found) == 0 {
			continue
		}
		isTaken, err := one(tx, nil, column[bool], `SELECT 1 FROM identities WHERE issuer = ? AND entrant = ?`, who.Issuer, found[0].Name)
		if isTaken || len(found) > 1 { // an address may pass to someone else
			return "", denial.New(denial.Forbidden, "another account has the address %s here; ask the organiser", quoted(email))
		}
		return found[0].Name, err
	}
	i := slices.IndexFunc(who.Emails, admission.Allows)
	if i < 0 {
		return "", denial.New(denial.Forbidden, "this contest is not open to %s; sign in with the address that the organiser has for you", quoted(who.Emails[0]))
	}
	return s.joinAs(tx, who.Name, who.Emails[i], admission)
}

// joinAs numbers a name that is taken, since nobody is there to choose another.
func (s *Store) joinAs(tx *sql.Tx, called, email string, admission Admission) (string, error) {
	called, err := cleanDisplayName(text.Shorten(called, MaxDisplayName-8))
	if err != nil {
		called = "Entrant" // and not the address, which is private
	}
	n := Newcomer{DisplayName: called}
	for number := 2; ; number++ {
		if err := s.join(tx, &n, admission.Most, admission.HouseBots); err == nil {
			_, err = tx.Exec(`UPDATE entrants SET email = ? WHERE name = ?`, email, n.Name)
			return n.Name, err
		} else if !denial.Is(err, denial.NameTaken) {
			return "", err
		}
		n = Newcomer{DisplayName: fmt.Sprint(called, " ", number)}
	}
}

// ForgetIdentities ends an account's ties to providers, with all else that signs it in. Its address can then be claimed again.
func (s *Store) ForgetIdentities(name string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM identities WHERE entrant = ?1; UPDATE entrants SET signed_up = 0 WHERE name = ?1 AND changes() > 0`, name)
		return cmp.Or(err, lockOut(tx, name))
	})
}
