package store

import (
	"database/sql"
	"time"

	"ludus/host/internal/server/denial"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 30 * 24 * time.Hour
	// sessionsKept is how many browsers an entrant may be signed in on. One more ends the oldest.
	sessionsKept = 10
)

// StartSession trades a token for the key that a browser keeps in its place.
func (s *Store) StartSession(token string) (string, error) {
	key, hash := newKey("")
	return key, s.write(func(tx *sql.Tx) error {
		name, err := one(tx, badToken(), column[string], `SELECT name FROM entrants WHERE token_hash = ?`, hashKey(token))
		if err != nil {
			return err
		}
		if _, err := tx.Exec(`INSERT INTO sessions (key_hash, entrant, created_at) VALUES (?, ?, ?)`, hash, name, millis(s.now())); err != nil {
			return err
		}
		_, err = tx.Exec(`DELETE FROM sessions WHERE rowid IN
			(SELECT rowid FROM sessions WHERE entrant = ? ORDER BY created_at DESC, rowid DESC LIMIT -1 OFFSET ?)`, name, sessionsKept)
		return err
	})
}

// Session returns who is signed in with a key.
func (s *Store) Session(key string) (Entrant, error) {
	return one(s.db, denial.New(denial.Unauthorised, "this session has ended"), (*Entrant).fields,
		`SELECT `+entrantColumns+` FROM sessions JOIN entrants ON entrant = name WHERE key_hash = ? AND sessions.created_at > ?`,
		hashKey(key), millis(s.now().Add(-SessionLife)))
}

// EndSession signs a browser out.
func (s *Store) EndSession(key string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM sessions WHERE key_hash = ?`, hashKey(key))
		return err
	})
}
