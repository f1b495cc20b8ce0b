package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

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
	// Corrects says, for each line whose name is nearly that of an account that no row is for, whether it is the same person.
	// A dry run takes it that they are.
	Corrects map[int]bool
}

// Import gives each of a roster's people an account, unless they have one, and a sign-in link.
// It does so for all or for none.
func (s *Store) Import(people []roster.Person, options ImportOptions, houseBots ...string) (invitations []roster.Invitation, err error) {
	err = s.write(func(tx *sql.Tx) error {
		run := importer{Store: s, ImportOptions: options, tx: tx, lines: map[string]int{}}
		if run.taken, err = namesInUse(tx, houseBots); err != nil {
			return err
		}
		if run.known, err = entrantsWhere(tx, `NOT organiser ORDER BY rowid`); err != nil {
			return err
		}
		if invitations, err = run.all(people); err == nil && options.DryRun {
			return errDryRun
		}
		return err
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

// importRow is a person, with their account if they have one.
type importRow struct {
	roster.Invitation
	account    Entrant
	sharesName bool // their bot name is a team's, and is in Team
}

func (r *importer) all(people []roster.Person) (invitations []roster.Invitation, err error) {
	rows, sharing := make([]importRow, len(people)), map[string]int{}
	for _, p := range people {
		sharing[strings.ToLower(p.Name)]++
	}
	for _, e := range r.known {
		if e.IsTeam {
			sharing[strings.ToLower(e.Name)]++
		}
	}
	r.known = slices.DeleteFunc(r.known, func(e Entrant) bool { return e.IsTeam })
	for i, p := range people {
		if rows[i].Person = p; p.Name != "" && sharing[strings.ToLower(p.Name)] > 1 {
			rows[i].Name, rows[i].Team, rows[i].sharesName = "", p.Name, true
		}
	}
	// Each step is taken for all rows before the next. Chosen names go first, so that no name that is made up takes one.
	for _, step := range []func(*importRow) error{
		r.match, r.matchAlike, r.claimTeam, func(row *importRow) error { return r.inviteIf(row, row.Name != "") },
		func(row *importRow) error { return r.inviteIf(row, row.Status == "") },
	} {
		for i := range rows {
			if err = step(&rows[i]); err != nil {
				if denied, ok := errors.AsType[*denial.Error](err); ok {
					denied.Message = fmt.Sprintf("line %d: %s", rows[i].Line, denied.Message)
				}
				return nil, err
			}
		}
	}
	for _, row := range rows {
		invitations = append(invitations, row.Invitation)
	}
	return invitations, nil
}

func same(a, b string) bool   { return a != "" && strings.EqualFold(a, b) }
func differ(a, b string) bool { return a != "" && b != "" && !same(a, b) }

// mayBe reports whether nothing but their names could tell a row from an account.
// Anyone can sign up under a classmate's name, and must not be handed her account that way.
func (row *importRow) mayBe(e Entrant) bool {
	return !e.SignedUp && !differ(row.ID, e.RosterID) && !differ(row.Email, e.Email)
}

// match finds a row's account, if it has one. The surest thing that the roster says of them decides.
func (r *importer) match(row *importRow) (err error) {
	if row.DisplayName, err = cleanDisplayName(row.DisplayName); err != nil {
		return err
	}
	for _, isTheirs := range []func(Entrant) bool{
		func(e Entrant) bool { return row.Name == e.Name && !differ(row.ID, e.RosterID) },
		func(e Entrant) bool { return same(row.ID, e.RosterID) },
		func(e Entrant) bool { return same(row.Email, e.Email) },
		func(e Entrant) bool {
			return (row.Name == "" || e.Team != "") && same(row.DisplayName, cmp.Or(e.DisplayName, e.Name)) && row.mayBe(e)
		},
	} {
		i := slices.IndexFunc(r.known, isTheirs)
		if i < 0 {
			continue
		}
		e := r.known[i]
		if j := slices.IndexFunc(r.known[i+1:], isTheirs); j >= 0 {
			return denial.New(denial.Invalid, `%s could be %s or %s; say which in a column "bot name"`, quoted(row.DisplayName), e.Name, r.known[i+1+j].Name)
		} else if line := r.lines[e.Name]; line != 0 {
			return denial.New(denial.Invalid, `both this and line %d could be %s; give each a name of their own in a column "bot name"`, line, e.Name)
		} else if same(row.ID, e.RosterID) && !same(row.Email, e.Email) && row.Name != e.Name && !r.couldCorrect(row.DisplayName, e) {
			// An ID may be only a row's number, which passes to someone else when the sheet is sorted.
			return denial.New(denial.Invalid, "%s has the ID %s, which belongs to %s; correct the ID, or first rename that account", quoted(row.DisplayName), quoted(row.ID), e.Label())
		}
		row.account, r.lines[e.Name] = e, row.Line
		return nil
	}
	return nil
}

// couldCorrect reports whether a display name is an account's, or is like it and nobody else's.
func (r *importer) couldCorrect(display string, e Entrant) bool {
	bears := func(e Entrant) bool { return same(display, cmp.Or(e.DisplayName, e.Name)) }
	return bears(e) || isAlike(display, e) && !slices.ContainsFunc(r.known, bears)
}

// isAlike reports whether a display name could be a correction of an account's: a slip or two away, or with a word more.
func isAlike(display string, e Entrant) bool {
	now, was := strings.ToLower(display), strings.ToLower(cmp.Or(e.DisplayName, e.Name))
	slips := min(2, utf8.RuneCountInString(was)/4)
	return strings.HasPrefix(now+" ", was+" ") || strings.HasSuffix(now, " "+was) ||
		max(len(now)-len(was), len(was)-len(now)) <= utf8.UTFMax*slips && levenshtein.ComputeDistance(now, was) <= slips
}

func (r *importer) matchAlike(row *importRow) error {
	if row.account.Name != "" {
		return nil
	}
	i := slices.IndexFunc(r.known, func(e Entrant) bool { return row.mayBe(e) && r.lines[e.Name] == 0 && isAlike(row.DisplayName, e) })
	if i < 0 {
		return nil
	}
	e := r.known[i]
	switch isSame, isSaid := r.Corrects[row.Line]; {
	case !isSaid && !r.DryRun:
		return denial.New(denial.Invalid, "%s may be a correction of %s, or someone else; say which with --alike rename or --alike add", quoted(row.DisplayName), e.Label())
	case isSame || !isSaid:
		row.account, r.lines[e.Name] = e, row.Line
	}
	row.Alike = e.Label()
	return nil
}

// claimTeam makes a team of a bot name that one person had alone. The bots and their past go to the team, and the person gets a new name.
func (r *importer) claimTeam(row *importRow) error {
	e := &row.account
	if !row.sharesName || !same(row.Team, e.Name) {
		return nil
	}
	old, name := e.Name, r.taken.free(row.DisplayName)
	row.Was = e.Label()
	if err := cmp.Or(r.checkNoFinalWaits(r.tx, old), moveAccount(r.tx, old, name, personColumns)); err != nil {
		return err
	}
	_, hash := newKey(tokenPrefix)
	_, err := r.tx.Exec(`INSERT INTO entrants (name, likeness, organiser, token_hash, created_at, is_team) SELECT ?1, ?3, 0, ?4, created_at, 1 FROM entrants WHERE name = ?2;
		INSERT OR IGNORE INTO memberships SELECT DISTINCT round, ?2, ?1 FROM entries WHERE entrant = ?1`, old, name, likeness(old), hash)
	if slices.Contains(r.HandOver, old) {
		r.HandOver = append(slices.Clone(r.HandOver), name)
	} else if e.SignedUp {
		err = cmp.Or(err, r.handOver(*e, row))
	}
	e.Name, r.taken[likeness(name)] = name, name
	return err
}

func (r *importer) inviteIf(row *importRow, isNow bool) (err error) {
	if !isNow {
		return nil
	}
	was := row.account
	if row.Status = roster.Known; was.Name == "" {
		n := Newcomer{Name: row.Name, DisplayName: row.DisplayName}
		err = r.addEntrant(r.tx, &n, r.taken)
		was, row.Status = Entrant{Name: n.Name, DisplayName: n.DisplayName}, roster.Added
	} else if was.SignedUp {
		err = r.handOver(was, row)
	}
	if err != nil {
		return err
	}
	c, err := r.correction(row, was)
	if err != nil {
		return err
	}
	e, err := r.correct(r.tx, was, c, r.taken)
	if err != nil {
		return err
	} else if row.sharesName && !same(e.Team, row.Team) {
		return cmp.Or(r.taken.check(row.Team), nameTaken(row.Team, row.Team))
	}
	if row.Name, row.Team = e.Name, e.Team; e.Label() != cmp.Or(row.Was, was.Label()) {
		row.Status, row.Was = roster.Renamed, cmp.Or(row.Was, was.Label())
	}
	if row.IsUnchanged = row.Status == roster.Known && e == was; e.Revoked {
		row.Status = roster.Revoked
	} else if !r.DryRun {
		row.Key, err = r.newLink(r.tx, e.Name)
	}
	return err
}

// correction has what a row says. What it leaves empty stays as it was.
func (r *importer) correction(row *importRow, was Entrant) (c Correction, err error) {
	given := func(value string) *string {
		if value == "" {
			return nil
		}
		return &value
	}
	c = Correction{
		Name: given(row.Name), DisplayName: given(unlessSame(row.DisplayName, cmp.Or(row.Name, was.Name))), FirstName: given(row.FirstName), LastName: given(row.LastName),
		Email: given(row.Email), RosterID: given(row.ID), Team: given(row.Team),
	}
	switch {
	case row.Name != "" && row.Name != was.Name && row.Team == "":
		c.Team = new("") // they have a bot of their own now
	case row.Name == "" && was.DisplayName != "" && was.DisplayName != row.DisplayName && was.Name == (takenNames{}).free(was.DisplayName):
		// A name that was made from a misspelling is made again, unless it has been used.
		var isUsed bool
		isUsed, err = one(r.tx, nil, column[bool], `SELECT EXISTS (SELECT 1 FROM submissions WHERE ?1 IN (entrant, uploader) UNION ALL SELECT 1 FROM entries WHERE entrant = ?1)`, was.Name)
		if made := (takenNames{}).free(row.DisplayName); !isUsed && slices.Contains([]string{"", was.Name}, r.taken[likeness(made)]) {
			c.Name = &made
		}
	}
	return c, err
}

// handOver takes an account from whoever signed up for it. Unless a provider vouches for their address, they would read the person's details and drafts.
func (r *importer) handOver(e Entrant, row *importRow) error {
	if !e.HasIdentity || !same(e.Email, row.Email) {
		if !slices.Contains(r.HandOver, e.Name) {
			return denial.New(denial.NameTaken, "%s would get the account %s, which someone made by open sign-up and may not be theirs; give them another bot name, "+
				"or sign that someone out with 'ludus entrant import --hand-over %[2]s'", quoted(row.DisplayName), e.Name)
		} else if _, err := r.tx.Exec(`DELETE FROM identities WHERE entrant = ?`, e.Name); err != nil {
			return err
		} else if err := lockOut(r.tx, e.Name); err != nil {
			return err
		}
	}
	_, err := r.tx.Exec(`UPDATE entrants SET signed_up = 0 WHERE name = ?`, e.Name)
	return err
}
