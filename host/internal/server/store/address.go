package store

import (
	"database/sql"
)

// SetAddress records where a server of this folder can be reached.
func (s *Store) SetAddress(address string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT OR REPLACE INTO site (id, address) VALUES (1, ?)`, address)
		return err
	})
}

// Address returns what SetAddress was last given, or "".
func (s *Store) Address() (string, error) {
	return one(s.db, nil, column[string], `SELECT address FROM site`)
}
