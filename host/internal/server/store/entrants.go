package store

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/base32"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
)

const tokenPrefix = "ludus_"

// Entrant is someone who can sign in, or a team.
type Entrant struct {
	Name        string // also their bots'
	DisplayName string // any text, or empty; see Label
	// These come from a roster, and are for the organiser only. Email may also be one that a provider has verified.
	FirstName, LastName, Email, RosterID string

	IsTeam      bool
	Team        string // the one that they are in, if any
	Organiser   bool
	Revoked     bool
	SignedUp    bool // by themselves
	HasIdentity bool // at a provider
	TokenNumber int  // how often the token has changed
	CreatedAt   time.Time
	SignedInAt  time.Time // the last time; zero if never
}

// Bot returns the name that someone's uploads play under.
func (e Entrant) Bot() string { return cmp.Or(e.Team, e.Name) }

// MayRead reports whether someone, who is zero if a stranger, may see a bot's logs, traps and files.
func (e Entrant) MayRead(bot string) bool {
	return e.Organiser || e.Name != "" && (bot == e.Name || bot == e.Bot())
}

const entrantColumns = `entrants.name, display_name, first_name, last_name, email, roster_id, is_team, coalesce(entrants.team, ''), organiser, token_hash IS NULL,
	signed_up, EXISTS (SELECT 1 FROM identities i WHERE i.entrant = entrants.name), token_number, entrants.created_at, signed_in_at`

func (e *Entrant) fields() []any {
	return []any{
		&e.Name, &e.DisplayName, &e.FirstName, &e.LastName, &e.Email, &e.RosterID, &e.IsTeam, &e.Team, &e.Organiser, &e.Revoked,
		&e.SignedUp, &e.HasIdentity, &e.TokenNumber, instant{&e.CreatedAt}, instant{&e.SignedInAt},
	}
}

func entrantsWhere(q querier, condition string, args ...any) ([]Entrant, error) {
	return list(q, (*Entrant).fields, `SELECT `+entrantColumns+` FROM entrants WHERE `+condition, args...)
}

// newKey draws a token or a session's key. At 128 bits or more, a quick hash is enough to store it under.
func newKey(prefix string) (key, hash string) {
	key = prefix + rand.Text()
	return key, hashKey(key)
}

// hashKey ignores a byte-order mark, which comes along when a shell reads a token from a file that Windows saved.
func hashKey(key string) string { return blob.Hash([]byte(strings.TrimPrefix(key, "\ufeff"))) }

func badToken() error {
	return denial.New(denial.Unauthorised, "this token is unknown, or has been revoked")
}

// TokenFrom returns the token that follows from a secret and a purpose. A request
// that is sent twice can so be given the same token twice, though none is stored.
func TokenFrom(secret, purpose string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(purpose))
	return tokenPrefix + base32.StdEncoding.EncodeToString(mac.Sum(nil))[:len(rand.Text())]
}

// Newcomer asks for an account. Without a Name, one is made from the DisplayName. Without a Token, one is drawn.
type Newcomer struct {
	Name, DisplayName string
	Organiser         bool
	Token             string
}

// Add creates an entrant at the organiser's word, and returns the newcomer filled in. The token cannot be read again.
func (s *Store) Add(n Newcomer, houseBots ...string) (Newcomer, error) {
	err := s.write(func(tx *sql.Tx) error {
		taken, err := namesInUse(tx, houseBots)
		if err != nil {
			return err
		}
		return s.addEntrant(tx, &n, taken)
	})
	return n, err
}

// Join is Add at a stranger's word: while entries are open and there are fewer than most, and under nobody else's name.
func (s *Store) Join(n Newcomer, most int, houseBots ...string) (Newcomer, error) {
	err := s.write(func(tx *sql.Tx) error { return s.join(tx, &n, most, houseBots) })
	return n, err
}

func (s *Store) join(tx *sql.Tx, n *Newcomer, most int, houseBots []string) error {
	if p, err := s.phase(tx); err != nil || p.Closed() {
		return cmp.Or(err, p.CheckOpen())
	}
	count, err := one(tx, nil, column[int], `SELECT count(*) FROM entrants WHERE NOT organiser AND NOT is_team AND token_hash IS NOT NULL`)
	if err != nil {
		return err
	}
	if count >= most {
		return denial.New(denial.OverLimit, "the contest is full: it takes %d entrants", most)
	}
	return s.addStranger(tx, n, houseBots)
}

// addStranger is addEntrant for a name that nobody vouches for.
func (s *Store) addStranger(tx *sql.Tx, n *Newcomer, houseBots []string) error {
	taken, err := namesInUse(tx, slices.Concat(titles, houseBots))
	if err != nil {
		return err
	}
	if n.Name != "" {
		if err := taken.check(n.Name); err != nil {
			return err
		}
	}
	for _, claimed := range []string{n.Name, n.DisplayName} {
		if err := checkPosing(tx, claimed, taken); err != nil {
			return err
		}
	}
	if err := s.addEntrant(tx, n, taken); err != nil {
		return err
	}
	_, err = tx.Exec(`UPDATE entrants SET signed_up = 1 WHERE name = ?`, n.Name)
	return err
}

func (s *Store) addEntrant(tx *sql.Tx, n *Newcomer, taken takenNames) (err error) {
	if n.DisplayName != "" {
		if n.DisplayName, err = cleanDisplayName(n.DisplayName); err != nil {
			return err
		}
		if n.Name == "" {
			n.Name = taken.free(n.DisplayName)
		}
	}
	if err := taken.check(n.Name); err != nil {
		return err
	}
	taken[likeness(n.Name)] = n.Name
	n.DisplayName, n.Token = unlessSame(n.DisplayName, n.Name), cmp.Or(n.Token, tokenPrefix+rand.Text())
	_, err = tx.Exec(`INSERT INTO entrants (name, display_name, likeness, organiser, token_hash, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		n.Name, n.DisplayName, likeness(n.Name), n.Organiser, hashKey(n.Token), millis(s.now()))
	return err
}

func entrant(q querier, name string) (Entrant, error) {
	e, err := one(q, nil, (*Entrant).fields, `SELECT `+entrantColumns+` FROM entrants WHERE name = ?`, name)
	if err != nil || e.Name != "" {
		return e, err
	}
	missing := denial.New(denial.NotFound, "no entrant is named %s", quoted(name))
	meant, err := list(q, column[string], `SELECT name FROM entrants WHERE display_name = ?1 AND ?1 != '' ORDER BY name`, name)
	if len(meant) > 0 {
		missing.Message += "; that is the display name of " + strings.Join(meant, " and ")
	}
	return e, cmp.Or(err, error(missing))
}

// person is entrant for what a team cannot have or do.
func person(q querier, name string) (Entrant, error) {
	e, err := entrant(q, name)
	if e.IsTeam {
		return e, denial.New(denial.Invalid, "%s is a team; name one of its members", name)
	}
	return e, err
}

// Authenticate returns a token's owner.
func (s *Store) Authenticate(token string) (Entrant, error) {
	return one(s.db, badToken(), (*Entrant).fields, `SELECT `+entrantColumns+` FROM entrants WHERE token_hash = ?`, hashKey(token))
}

// ReplaceToken gives an entrant, revoked or not, a new token. The old one, its sessions and its links end.
func (s *Store) ReplaceToken(name string) (string, error) {
	token, hash := newKey(tokenPrefix)
	return token, s.write(func(tx *sql.Tx) error { return setToken(tx, name, &hash, "") })
}

// RenewToken is ReplaceToken at the word of an entrant's session, which stays signed in.
// Asked again for the same number, it returns the same token and changes nothing.
func (s *Store) RenewToken(session string, tokenNumber int) (string, error) {
	token := TokenFrom(session, fmt.Sprint("token after ", tokenNumber))
	hash := hashKey(token)
	return token, s.write(func(tx *sql.Tx) error {
		e, err := s.session(tx, session)
		if err != nil {
			return err
		} else if e.TokenNumber == tokenNumber {
			return setToken(tx, e.Name, &hash, session)
		}
		_, err = one(tx, denial.New(denial.Invalid, "your token has changed since that page was loaded; load it again"),
			column[string], `SELECT name FROM entrants WHERE token_hash = ?`, hash)
		return err
	})
}

// Revoke ends an entrant's token, sessions and links. While entries are open it also withdraws their bots.
func (s *Store) Revoke(name string) error {
	return s.write(func(tx *sql.Tx) error {
		if err := setToken(tx, name, nil, ""); err != nil {
			return err
		}
		switch p, err := s.phase(tx); {
		case errors.Is(err, ErrNotOpened), p.Closed():
			return nil
		case err != nil:
			return err
		}
		_, err := tx.Exec(`INSERT OR IGNORE INTO disqualifications (entrant, game, reason)
			SELECT entrant, game, 'revoked' FROM submissions WHERE entrant = ?`, name)
		return err
	})
}

func setToken(tx *sql.Tx, name string, hash *string, keptSession string) error {
	if _, err := person(tx, name); err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM sessions WHERE entrant = ? AND key_hash != ?`, name, hashKey(keptSession)); err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM links WHERE entrant = ?`, name); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE entrants SET token_hash = ?, token_number = token_number + 1 WHERE name = ?`, hash, name)
	return err
}
