package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/server/denial"
	"ludus/host/internal/server/roster"
)

var errDryRun = errors.New("a dry run changes nothing")

// ImportOptions say how to import a roster.
type ImportOptions struct {
	// DryRun says what would happen, and gives no links.
	DryRun bool
	// HandOver names the accounts from open sign-up that may go to the roster's people. Whoever has one is signed out for good.
	HandOver []string
}

// Import gives each of a roster's people an account, unless they have one, and a sign-in link.
// It does so for all or for none.
func (s *Store) Import(people []roster.Person, options ImportOptions, houseBots ...string) (invitations []roster.Invitation, err error) {
	err = s.write(func(tx *sql.Tx) error {
		run := importer{Store: s, ImportOptions: options, tx: tx, lines: map[string]int{}}
		if run.taken, err = namesInUse(tx, houseBots); err != nil {
			return err
		}
		if run.known, err = list(tx, (*Entrant).fields, `SELECT `+entrantColumns+` FROM entrants WHERE NOT organiser ORDER BY rowid`); err != nil {
			return err
		}
		invitations = make([]roster.Invitation, len(people))
		// Those whose bots' names are chosen go first, so that no name that is made up takes one.
		for _, chosen := range []bool{true, false} {
			for i, p := range people {
				if (p.Name != "") != chosen {
					continue
				}
				invitations[i], err = run.invite(p)
				if denied, ok := errors.AsType[*denial.Error](err); ok {
					denied.Message = fmt.Sprintf("line %d: %s", p.Line, denied.Message)
				}
				if err != nil {
					return err
				}
			}
		}
		if options.DryRun {
			return errDryRun
		}
		return nil
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return nil, err
	}
	return invitations, nil
}

// importer is one import, under way.
type importer struct {
	*Store
	ImportOptions
	tx    *sql.Tx
	taken takenNames
	known []Entrant      // from before it
	lines map[string]int // of the accounts that it has found, by name
}

func (r importer) invite(p roster.Person) (_ roster.Invitation, err error) {
	if p.DisplayName, err = cleanDisplayName(p.DisplayName); err != nil {
		return roster.Invitation{}, err
	}
	e, err := r.find(p)
	if err == nil && e.SignedUp {
		err = r.handOver(e, p)
	}
	if err != nil {
		return roster.Invitation{}, err
	}
	invitation := roster.Invitation{Person: p, Status: roster.Known}
	if e.Name == "" {
		n := Newcomer{Name: p.Name, DisplayName: p.DisplayName}
		if err := r.addEntrant(r.tx, &n, r.taken); err != nil {
			return roster.Invitation{}, err
		}
		e.Name, invitation.Status = n.Name, roster.Added
	}
	invitation.Name, r.lines[e.Name] = e.Name, p.Line
	_, err = r.tx.Exec(`UPDATE entrants SET signed_up = 0, display_name = ?, email = ?, roster_id = ? WHERE name = ?`,
		cmp.Or(unlessSame(p.DisplayName, e.Name), e.DisplayName), cmp.Or(p.Email, e.Email), cmp.Or(p.ID, e.RosterID), e.Name)
	if e.Revoked {
		invitation.Status = roster.Revoked
	} else if err == nil && !r.DryRun {
		invitation.Key, err = r.newLink(r.tx, e.Name)
	}
	return invitation, err
}

// handOver takes an account from whoever signed up for it. Nobody vouches for them, and they would read the person's address and drafts.
func (r importer) handOver(e Entrant, p roster.Person) error {
	if !slices.Contains(r.HandOver, e.Name) {
		return denial.New(denial.NameTaken, "%s would get the account %s, which someone made by open sign-up and may not be theirs; give them another bot name, "+
			"or sign that someone out with 'ludus entrant import --hand-over %[2]s'", quoted(p.DisplayName), e.Name)
	} else if e.Revoked {
		return nil
	}
	_, hash := newKey(tokenPrefix)
	return setToken(r.tx, e.Name, &hash, "")
}

// find returns a person's account, if they have one. The surest thing that the roster says of them decides.
func (r importer) find(p roster.Person) (Entrant, error) {
	same := func(a, b string) bool { return a != "" && strings.EqualFold(a, b) }
	differ := func(a, b string) bool { return a != "" && b != "" && !same(a, b) }
	for _, isTheirs := range []func(Entrant) bool{
		func(e Entrant) bool { return p.Name == e.Name && !differ(p.ID, e.RosterID) },
		func(e Entrant) bool { return same(p.ID, e.RosterID) },
		func(e Entrant) bool { return same(p.Email, e.Email) },
		func(e Entrant) bool {
			// Anyone can sign up under a classmate's name, and must not be handed her account that way.
			return p.Name == "" && !e.SignedUp && same(p.DisplayName, cmp.Or(e.DisplayName, e.Name)) && !differ(p.ID, e.RosterID) && !differ(p.Email, e.Email)
		},
	} {
		i := slices.IndexFunc(r.known, isTheirs)
		if i < 0 {
			continue
		}
		e := r.known[i]
		if j := slices.IndexFunc(r.known[i+1:], isTheirs); j >= 0 {
			return Entrant{}, denial.New(denial.Invalid, `%s could be %s or %s; say which in a column "bot name"`, quoted(p.DisplayName), e.Name, r.known[i+1+j].Name)
		} else if line := r.lines[e.Name]; line != 0 {
			return Entrant{}, denial.New(denial.Invalid, `both this and line %d could be %s; give each a name of their own in a column "bot name"`, line, e.Name)
		} else if same(p.ID, e.RosterID) && differ(p.Name, e.Name) {
			return Entrant{}, denial.New(denial.Invalid, "%s already has the bot name %s, which cannot change", quoted(p.DisplayName), e.Name)
		} else if same(p.ID, e.RosterID) && !same(p.Email, e.Email) && !same(p.DisplayName, cmp.Or(e.DisplayName, e.Name)) {
			// An ID may be only a row's number, which passes to someone else when the sheet is sorted.
			return Entrant{}, denial.New(denial.Invalid, "%s has the ID %s, which belongs to %s; correct the ID, or first run 'ludus entrant rename'", quoted(p.DisplayName), quoted(p.ID), e.Label())
		}
		return e, nil
	}
	return Entrant{}, nil
}
