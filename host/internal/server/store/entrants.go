package store

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"time"

	"ludus/host/internal/blob"
	"ludus/host/internal/server/denial"
)

const tokenPrefix = "ludus_"

// Entrant is someone who can sign in.
type Entrant struct {
	Name      string
	Organiser bool
	Revoked   bool
	CreatedAt time.Time
}

const entrantColumns = `name, organiser, token_hash IS NULL, entrants.created_at`

func (e *Entrant) fields() []any {
	return []any{&e.Name, &e.Organiser, &e.Revoked, instant{&e.CreatedAt}}
}

// newKey draws a token or a session's key. At 128 bits or more, a quick hash is enough to store it under.
func newKey(prefix string) (key, hash string) {
	key = prefix + rand.Text()
	return key, hashKey(key)
}

func hashKey(key string) string { return blob.Hash([]byte(key)) }

func badToken() error {
	return denial.New(denial.Unauthorised, "this token is unknown, or has been revoked")
}

// AddEntrant creates an entrant at the organiser's word. The token cannot be read again.
func (s *Store) AddEntrant(name string, organiser bool, houseBots ...string) (token string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		token, err = s.addEntrant(tx, name, organiser, houseBots)
		return err
	})
	return token, err
}

// SignUp creates an entrant at a stranger's word, while entries are open and there are fewer than most.
func (s *Store) SignUp(name string, most int, houseBots ...string) (token string, err error) {
	err = s.whileOpen(func(tx *sql.Tx) error {
		count, err := one(tx, nil, column[int], `SELECT count(*) FROM entrants WHERE NOT organiser AND token_hash IS NOT NULL`)
		if err != nil {
			return err
		}
		if count >= most {
			return denial.New(denial.OverLimit, "the contest is full: it takes %d entrants", most)
		}
		token, err = s.addEntrant(tx, name, false, slices.Concat(titles, houseBots))
		return err
	})
	return token, err
}

func (s *Store) addEntrant(tx *sql.Tx, name string, organiser bool, reserved []string) (string, error) {
	if err := checkName(tx, name, reserved); err != nil {
		return "", err
	}
	token, hash := newKey(tokenPrefix)
	_, err := tx.Exec(`INSERT INTO entrants (name, likeness, organiser, token_hash, created_at) VALUES (?, ?, ?, ?, ?)`,
		name, likeness(name), organiser, hash, millis(s.now()))
	return token, err
}

func entrant(q querier, name string) (Entrant, error) {
	return one(q, denial.New(denial.NotFound, "no entrant is named %s", quoted(name)), (*Entrant).fields,
		`SELECT `+entrantColumns+` FROM entrants WHERE name = ?`, name)
}

// Authenticate returns a token's owner.
func (s *Store) Authenticate(token string) (Entrant, error) {
	return one(s.db, badToken(), (*Entrant).fields, `SELECT `+entrantColumns+` FROM entrants WHERE token_hash = ?`, hashKey(token))
}

// ReplaceToken gives an entrant, revoked or not, a new token. The old one and its sessions end.
func (s *Store) ReplaceToken(name string) (string, error) {
	token, hash := newKey(tokenPrefix)
	return token, s.write(func(tx *sql.Tx) error { return setToken(tx, name, &hash) })
}

// Revoke ends an entrant's token and sessions. While entries are open it also withdraws their bots.
func (s *Store) Revoke(name string) error {
	return s.write(func(tx *sql.Tx) error {
		if err := setToken(tx, name, nil); err != nil {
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

func setToken(tx *sql.Tx, name string, hash *string) error {
	if _, err := entrant(tx, name); err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM sessions WHERE entrant = ?`, name); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE entrants SET token_hash = ? WHERE name = ?`, hash, name)
	return err
}
