package store

import (
	"database/sql"
	"time"

	"ludus/host/internal/server/denial"
)

const (
	// LinkLife is how long a sign-in link works: a term. Using one does not end it, so a mail scanner cannot spend it.
	LinkLife = 180 * 24 * time.Hour
	// linksKept is how many links an entrant may have. One more ends the oldest but one, since the first is the likeliest to have been sent.
	linksKept = 20
	// linkSeparator follows the entrant's name in a link's key, so that a page can say whom the link signs in.
	linkSeparator = "."
)

// NewLink returns the key of one more sign-in link for an entrant. It cannot be read again.
func (s *Store) NewLink(name string) (key string, err error) {
	err = s.write(func(tx *sql.Tx) error {
		e, err := person(tx, name)
		if err != nil {
			return err
		} else if e.Revoked {
			return denial.New(denial.Forbidden, "%s is revoked; 'ludus entrant token' lets them back in", name)
		}
		key, err = s.newLink(tx, name)
		return err
	})
	return key, err
}

func (s *Store) newLink(tx *sql.Tx, name string) (string, error) {
	key, hash := newKey(name + linkSeparator)
	if _, err := tx.Exec(`INSERT INTO links (key_hash, entrant, created_at) VALUES (?, ?, ?)`, hash, name, millis(s.now())); err != nil {
		return "", err
	}
	_, err := tx.Exec(`DELETE FROM links WHERE rowid IN (SELECT rowid FROM links WHERE entrant = ?1 ORDER BY rowid DESC LIMIT -1 OFFSET ?2)
		AND rowid != (SELECT min(rowid) FROM links WHERE entrant = ?1)`, name, linksKept-1)
	return key, err
}

// CancelLinks ends all of an entrant's sign-in links, and signs out their browsers. Whoever used a link may have made a token, so that ends too.
func (s *Store) CancelLinks(name string) error {
	return s.write(func(tx *sql.Tx) error { return lockOut(tx, name) })
}

// lockOut gives an account a token that nobody has. A revoked one stays so.
func lockOut(tx *sql.Tx, name string) error {
	if e, err := person(tx, name); err != nil || e.Revoked {
		return err
	}
	_, hash := newKey(tokenPrefix)
	return setToken(tx, name, &hash, "")
}

// SetAddress records where a server of this folder can be reached.
func (s *Store) SetAddress(address string) error {
	return s.exec(`INSERT OR REPLACE INTO site (id, address) VALUES (1, ?)`, address)
}

// Address returns what SetAddress was last given, or "".
func (s *Store) Address() (string, error) {
	return one(s.db, nil, column[string], `SELECT address FROM site`)
}
