package store

import (
	"database/sql"
	"strings"
	"time"

	"ludus/host/internal/server/denial"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 30 * 24 * time.Hour
	// sessionsKept is how many browsers an entrant may be signed in on. One more ends the oldest.
	sessionsKept = 10
)

// StartSession trades a token, or a link's key, for the key that a browser keeps in its place.
func (s *Store) StartSession(token string) (key string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		name, err := s.holder(tx, token)
		if err == nil {
			key, err = s.startSession(tx, name)
		}
		return err
	})
	return key, err
}

func (s *Store) startSession(tx *sql.Tx, name string) (string, error) {
	key, hash := newKey("")
	_, err := tx.Exec(`UPDATE entrants SET signed_in_at = ?2 WHERE name = ?1;
		INSERT INTO sessions (key_hash, entrant, created_at) VALUES (?3, ?1, ?2);
		DELETE FROM sessions WHERE rowid IN (SELECT rowid FROM sessions WHERE entrant = ?1 ORDER BY created_at DESC, rowid DESC LIMIT -1 OFFSET ?4)`,
		name, millis(s.now()), hash, sessionsKept)
	return key, err
}

// Holder returns the name of whoever a token, or a link's key, signs in.
func (s *Store) Holder(token string) (string, error) { return s.holder(s.db, token) }

func (s *Store) holder(q querier, token string) (string, error) {
	if strings.Contains(token, linkSeparator) {
		return one(q, denial.New(denial.Unauthorised, "this link is incomplete, or no longer works; ask the organiser for a new one"), column[string],
			`SELECT entrant FROM links WHERE key_hash = ? AND created_at > ?`, hashKey(token), millis(s.now().Add(-LinkLife)))
	}
	return one(q, badToken(), column[string], `SELECT name FROM entrants WHERE token_hash = ?`, hashKey(token))
}

// Session returns who is signed in with a key.
func (s *Store) Session(key string) (Entrant, error) { return s.session(s.db, key) }

func (s *Store) session(q querier, key string) (Entrant, error) {
	return one(q, denial.New(denial.Unauthorised, "this session has ended"), (*Entrant).fields,
		`SELECT `+entrantColumns+` FROM sessions JOIN entrants ON entrant = name WHERE key_hash = ? AND sessions.created_at > ?`,
		hashKey(key), millis(s.now().Add(-SessionLife)))
}

// EndSession signs a browser out.
func (s *Store) EndSession(key string) error {
	return s.exec(`DELETE FROM sessions WHERE key_hash = ?`, hashKey(key))
}
