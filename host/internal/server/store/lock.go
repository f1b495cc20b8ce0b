package store

import (
	"errors"
	"fmt"
	"path/filepath"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const lockFile = "server.lock"

// Lock claims the folder for one server, until unlock or the end of the process.
// The lock is a transaction on an empty database, since that is what earlier releases respect.
func (s *Store) Lock() (unlock func(), err error) {
	db, err := connect(filepath.Join(s.dir, lockFile), "journal_mode(OFF)")
	if err != nil {
		return nil, err
	}
	tx, err := db.Begin()
	if err != nil {
		db.Close()
		if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code()&0xff == codes.SQLITE_BUSY {
			return nil, fmt.Errorf("another server is using %s; stop it, or give this one a folder of its own", s.dir)
		}
		return nil, fmt.Errorf("cannot lock %s: %w", s.dir, err)
	}
	return func() {
		_ = tx.Rollback() // it holds no change
		db.Close()
	}, nil
}
