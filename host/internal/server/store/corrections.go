package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/server/denial"
)

// Correction changes an account. What is nil stays as it is.
type Correction struct {
	// Name is that of the account and its bots. It cannot change once a bot has been in a final under it.
	Name *string
	// A new DisplayName alone empties FirstName and LastName, which would no longer agree with it.
	DisplayName, FirstName, LastName *string
	Email, RosterID                  *string
	// Team names a team, which is made if there is none. Empty takes the entrant out of theirs.
	Team *string
}

// Correct makes all of a correction or none, and returns the entrant as they then are.
func (s *Store) Correct(name string, c Correction, houseBots ...string) (e Entrant, err error) {
	err = s.write(func(tx *sql.Tx) error {
		if e, err = entrant(tx, name); err != nil {
			return err
		}
		taken, err := namesInUse(tx, houseBots)
		if err == nil {
			e, err = s.correct(tx, e, c, taken)
		}
		return err
	})
	return e, err
}

func (s *Store) correct(tx *sql.Tx, e Entrant, c Correction, taken takenNames) (_ Entrant, err error) {
	or := func(changed *string, was string) string { return strings.TrimSpace(*cmp.Or(changed, &was)) }
	if c.DisplayName != nil {
		was := e.DisplayName
		if e.DisplayName, err = cleanDisplayName(*c.DisplayName); err != nil {
			return e, err
		} else if e.DisplayName != cmp.Or(was, e.Name) {
			e.FirstName, e.LastName = "", ""
		}
	}
	if email := or(c.Email, ""); email != "" && !strings.Contains(email, "@") {
		return e, denial.New(denial.Invalid, "%s is not an email address", quoted(email))
	}
	if name := or(c.Name, e.Name); name != e.Name {
		if err := s.rename(tx, e.Name, name, taken); err != nil {
			return e, err
		}
		e.Name = name
	}
	if _, err := tx.Exec(`UPDATE entrants SET display_name = ?, first_name = ?, last_name = ?, email = ?, roster_id = ? WHERE name = ?`,
		unlessSame(e.DisplayName, e.Name), or(c.FirstName, e.FirstName), or(c.LastName, e.LastName), or(c.Email, e.Email), or(c.RosterID, e.RosterID), e.Name); err != nil {
		return e, err
	}
	if team := or(c.Team, e.Team); team != e.Team {
		if team != "" {
			team, err = s.teamCalled(tx, team, taken)
		}
		if err := cmp.Or(err, s.setTeam(tx, e, team)); err != nil {
			return e, err
		}
	}
	return entrant(tx, e.Name)
}

// The columns that name an entrant as someone who signs in, and as the owner of bots. Those of finals are not here: they never change.
var (
	personColumns = []string{
		"sessions.entrant", "links.entrant", "identities.entrant", "drafts.entrant", "draft_history.entrant",
		"team_invitations.entrant", "memberships.entrant", "submissions.uploader", "entrants.founder",
	}
	ownerColumns = []string{
		"submissions.entrant", "disqualifications.entrant", "setbacks.entrant", "refusals.entrant",
		"entrants.team", "team_invitations.team", "memberships.team", "former_names.entrant",
	}
)

func (s *Store) rename(tx *sql.Tx, old, name string, taken takenNames) error {
	if err := s.checkUnsettled(tx, old, "its name cannot change"); err != nil {
		return err
	}
	own, err := list(tx, column[string], `SELECT name FROM former_names WHERE entrant = ?`, old)
	if err != nil {
		return err
	}
	if !slices.Contains(append(own, old), taken[likeness(name)]) || !namePattern.MatchString(name) {
		if err := taken.check(name); err != nil {
			return err
		}
	}
	taken[likeness(name)] = name
	return cmp.Or(retire(tx, old, name), moveAccount(tx, old, name, slices.Concat(personColumns, ownerColumns)))
}

// moveAccount gives an entrant's row a new name, and some columns with it.
func moveAccount(tx *sql.Tx, old, name string, columns []string) error {
	statements := `PRAGMA defer_foreign_keys = ON; UPDATE entrants SET name = ?2, likeness = ?3 WHERE name = ?1;`
	for _, qualified := range columns {
		table, column, _ := strings.Cut(qualified, ".")
		statements += fmt.Sprintf(`UPDATE %s SET %s = ?2 WHERE %[2]s = ?1;`, table, column)
	}
	_, err := tx.Exec(statements, old, name, likeness(name))
	return err
}

// retire keeps a name from anyone but its successor, if anything was uploaded under it.
func retire(tx *sql.Tx, name, successor string) error {
	_, err := tx.Exec(`INSERT OR REPLACE INTO former_names SELECT ?1, ?2, `+lastSubmission+` WHERE EXISTS (SELECT 1 FROM submissions WHERE ?1 IN (entrant, uploader))`, name, successor)
	return err
}

// checkUnsettled refuses a change to an entrant whom a final has recorded, or is about to.
func (s *Store) checkUnsettled(tx *sql.Tx, name, so string) error {
	round, err := one(tx, nil, column[int], `SELECT round FROM entries WHERE entrant = ? ORDER BY round`, name)
	if round != 0 {
		return denial.New(denial.Closed, "%s has been in the final of round %d, so %s", name, round, so)
	}
	return cmp.Or(err, s.checkNoFinalWaits(tx, name))
}

// checkNoFinalWaits refuses to change who has which bots between a round's close and its published final.
func (s *Store) checkNoFinalWaits(tx *sql.Tx, owners ...string) error {
	p, err := s.phase(tx)
	if errors.Is(err, ErrNotOpened) || err == nil && (!p.Closed() || p.Published()) {
		return nil
	}
	for _, name := range owners {
		if has, failed := one(tx, nil, column[bool], `SELECT EXISTS (SELECT 1 FROM submissions WHERE entrant = ?)`, name); has || failed != nil {
			return cmp.Or(failed, error(denial.New(denial.Closed, "entries have closed, so this has to wait until the final of round %d is published", p.Round)))
		}
	}
	return err
}

// Delete removes an account that has been in no final, with its versions and drafts. A team's members stay, and play alone.
func (s *Store) Delete(name string) error {
	return s.write(func(tx *sql.Tx) error {
		const so = "the account cannot be deleted; it can be revoked"
		e, err := entrant(tx, name)
		if err := cmp.Or(err, s.checkUnsettled(tx, name, so)); err != nil {
			return err
		}
		round, err := one(tx, nil, column[int], `SELECT m.round FROM memberships m JOIN entries e ON (e.round, e.entrant) = (m.round, m.team) WHERE m.entrant = ?`, name)
		if err != nil || round != 0 {
			return cmp.Or(err, error(denial.New(denial.Closed, "%s has been in the final of round %d with a team, so %s", name, round, so)))
		}
		members, err := entrantsWhere(tx, `team = ?`, name)
		if e.Team != "" {
			members = append(members, e)
		}
		for _, member := range members {
			err = cmp.Or(err, s.setTeam(tx, member, ""))
		}
		return cmp.Or(err, retire(tx, name, ""), deleteEntrant(tx, name))
	})
}

func deleteEntrant(tx *sql.Tx, name string) error {
	const theirs = `(SELECT id FROM submissions WHERE entrant = ?1)`
	// Those who copied them are compared again, since another of those may now be the first.
	_, err := tx.Exec(`UPDATE submissions SET compared = 0 WHERE id IN (SELECT submission FROM origins WHERE first IN `+theirs+`);
		DELETE FROM origins WHERE submission IN `+theirs+` OR first IN `+theirs+`;
		DELETE FROM live_figures WHERE submission IN `+theirs+`;
		DELETE FROM submissions WHERE entrant = ?1;
		DELETE FROM disqualifications WHERE entrant = ?1;
		DELETE FROM setbacks WHERE entrant = ?1;
		DELETE FROM sessions WHERE entrant = ?1;
		DELETE FROM links WHERE entrant = ?1;
		UPDATE former_names SET entrant = '' WHERE entrant = ?1;
		DELETE FROM entrants WHERE name = ?1`, name)
	return err
}
