package store

import (
	"cmp"
	"database/sql"
	"slices"

	"golang.org/x/text/unicode/norm"

	"ludus/host/internal/server/denial"
)

// teamsFounded is how many teams one person may found. Each has limits of its own on uploads.
const teamsFounded = 5

// Team is a team with its people, by name.
type Team struct {
	Entrant
	Members, Invited []Entrant
}

// Team returns a team, or zero for any other name.
func (s *Store) Team(name string) (Team, error) { return team(s.db, name) }

func team(q querier, name string) (t Team, err error) {
	found, err := entrantsWhere(q, `name = ? AND is_team`, name)
	if len(found) == 0 {
		return t, err
	}
	t.Entrant = found[0]
	if t.Members, err = entrantsWhere(q, `team = ? ORDER BY lower(name)`, name); err == nil {
		t.Invited, err = entrantsWhere(q, `name IN (SELECT i.entrant FROM team_invitations i WHERE i.team = ?) ORDER BY lower(name)`, name)
	}
	return t, err
}

// InvitedTo lists the teams that have invited someone.
func (s *Store) InvitedTo(name string) (teams []Team, err error) {
	names, err := list(s.db, column[string], `SELECT team FROM team_invitations WHERE entrant = ? ORDER BY rowid`, name)
	for _, name := range names {
		t, failed := s.Team(name)
		teams, err = append(teams, t), cmp.Or(err, failed)
	}
	return teams, err
}

// teamCalled returns the name of the team that has a name or a display name, and makes one if there is none.
func (s *Store) teamCalled(tx *sql.Tx, called string, taken takenNames) (string, error) {
	called, err := cleanDisplayName(called)
	if err != nil {
		return "", err
	}
	name, err := one(tx, nil, column[string], `SELECT name FROM entrants WHERE is_team AND lower(?) IN (lower(name), lower(display_name)) ORDER BY rowid`, called)
	if err != nil || name != "" {
		return name, err
	}
	n := Newcomer{DisplayName: called}
	if err := s.addEntrant(tx, &n, taken); err != nil {
		return "", err
	}
	_, err = tx.Exec(`UPDATE entrants SET is_team = 1 WHERE name = ?`, n.Name)
	return n.Name, err
}

// setTeam puts someone in a team, or in none. One that is left with no member and no past goes.
func (s *Store) setTeam(tx *sql.Tx, e Entrant, team string) error {
	if e.IsTeam || e.Organiser {
		return denial.New(denial.Invalid, "%s enters no bots in person, and so cannot be in a team", e.Name)
	} else if err := s.checkNoFinalWaits(tx, e.Name, e.Team, team); err != nil {
		return err
	}
	if _, err := tx.Exec(`UPDATE entrants SET team = nullif(?2, '') WHERE name = ?1; DELETE FROM team_invitations WHERE entrant = ?1;
		DELETE FROM team_invitations WHERE team = ?3 AND NOT EXISTS (SELECT 1 FROM entrants WHERE team = ?3)`, e.Name, team, e.Team); err != nil || e.Team == "" {
		return err
	}
	inUse, err := one(tx, nil, column[bool], `SELECT EXISTS (SELECT 1 FROM entrants WHERE team = ?1
		UNION ALL SELECT 1 FROM submissions WHERE entrant = ?1 UNION ALL SELECT 1 FROM entries WHERE entrant = ?1)`, e.Team)
	if err != nil || inUse {
		return err
	}
	return deleteEntrant(tx, e.Team)
}

// asMover makes a change for someone who chooses their own team. Nobody gets out of a disqualification that way.
func (s *Store) asMover(name string, change func(tx *sql.Tx, e Entrant) error) error {
	return s.write(func(tx *sql.Tx) error {
		e, err := person(tx, name)
		if err != nil {
			return err
		}
		barred, err := one(tx, nil, column[string], `SELECT entrant FROM disqualifications WHERE entrant IN (?, ?)`, e.Name, e.Team)
		if err != nil || barred != "" {
			return cmp.Or(err, error(denial.New(denial.Forbidden, "%s is disqualified, so only the organiser can change your team", barred)))
		}
		return change(tx, e)
	})
}

func checkAlone(e Entrant) error {
	if e.Team != "" {
		return denial.New(denial.Invalid, "%s is in the team %s already, and must leave it first", e.Name, e.Team)
	}
	return nil
}

// FoundTeam makes a team with one member, whose latest bots become its first versions.
func (s *Store) FoundTeam(founder, called string, houseBots ...string) error {
	return s.asMover(founder, func(tx *sql.Tx, e Entrant) error {
		count, err := one(tx, nil, column[int], `SELECT count(*) FROM entrants WHERE founder = ?`, founder)
		if count >= teamsFounded {
			err = denial.New(denial.OverLimit, "you have founded %d teams, which is the limit; ask the organiser", count)
		}
		n := Newcomer{DisplayName: called}
		if err := cmp.Or(err, checkAlone(e)); err != nil {
			return err
		} else if err := s.addStranger(tx, &n, houseBots); err != nil {
			return err
		}
		if _, err := tx.Exec(`UPDATE entrants SET is_team = 1, founder = ?1 WHERE name = ?2;
			INSERT INTO submissions (id, entrant, uploader, game, version, sha256, size, received_at, explanation, round)
			SELECT row_number() OVER (ORDER BY id) + `+lastSubmission+`, ?2, ?1, game, 1, sha256, size, received_at, explanation, round
			FROM submissions s WHERE entrant = ?1 AND `+isLatest+` AND NOT `+isRemoved, founder, n.Name); err != nil {
			return err
		}
		return s.setTeam(tx, e, n.Name)
	})
}

// InviteToTeam asks someone, by name or display name, into a member's team of at most so many.
func (s *Store) InviteToTeam(member, invited string, most int) error {
	return s.asMover(member, func(tx *sql.Tx, e Entrant) error {
		t, err := team(tx, e.Team)
		if err != nil {
			return err
		}
		found, err := entrantsWhere(tx, `NOT organiser AND NOT is_team AND token_hash IS NOT NULL AND ?1 != '' AND
			(lower(name) = lower(?1) OR lower(display_name) = lower(?1)) ORDER BY name != ?1, name`, norm.NFC.String(invited))
		switch {
		case err != nil:
			return err
		case t.Name == "":
			return denial.New(denial.Invalid, "you are in no team")
		case len(found) == 0:
			return denial.New(denial.NotFound, "nobody is named %s; they need an account first, and their Account page has their name", quoted(invited))
		case len(found) > 1 && found[0].Name != invited:
			return denial.New(denial.Invalid, "%s could be %s or %s; give one of those names", quoted(invited), found[0].Name, found[1].Name)
		case slices.Contains(t.Invited, found[0]):
			return nil
		case len(t.Members)+len(t.Invited) >= most:
			return denial.New(denial.OverLimit, "a team has at most %d people, counting those who are invited", most)
		}
		_, err = tx.Exec(`INSERT INTO team_invitations (team, entrant) VALUES (?, ?)`, t.Name, found[0].Name)
		return cmp.Or(checkAlone(found[0]), err)
	})
}

// EndInvitation declines or withdraws one.
func (s *Store) EndInvitation(team, invited string) error {
	return s.exec(`DELETE FROM team_invitations WHERE team = ? AND entrant = ?`, team, invited)
}

// JoinTeam accepts an invitation. Doing so again changes nothing.
func (s *Store) JoinTeam(name, team string) error {
	return s.asMover(name, func(tx *sql.Tx, e Entrant) error {
		if e.Team == team {
			return nil
		}
		if _, err := one(tx, denial.New(denial.NotFound, "you have no invitation from %s", quoted(team)), column[string],
			`SELECT team FROM team_invitations WHERE team = ? AND entrant = ?`, team, name); err != nil {
			return err
		}
		return s.setTeam(tx, e, team)
	})
}

// LeaveTeam leaves the team its bots. Any of the leaver's own play again.
func (s *Store) LeaveTeam(name string) error {
	return s.asMover(name, func(tx *sql.Tx, e Entrant) error {
		if e.Team == "" {
			return nil
		}
		return s.setTeam(tx, e, "")
	})
}

// Colleagues lists the entrants whose strategies one may have without copying: a team's uploaders and members, or the teams that someone has been in.
func (s *Store) Colleagues(name string) ([]string, error) {
	return list(s.db, column[string], `SELECT ?1 UNION SELECT name FROM entrants WHERE team = ?1
		UNION SELECT uploader FROM submissions WHERE entrant = ?1 UNION SELECT entrant FROM submissions WHERE uploader = ?1
		UNION SELECT team FROM memberships WHERE entrant = ?1`, name)
}
