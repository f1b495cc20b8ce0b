// Package store keeps a served contest in one SQLite file. A method that
// returns no error has put its change on the disk. Several processes may share the file.
// Methods answer for the current round, unless Store.InRound chose one.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver

	"ludus/host/internal/files"
)

const databaseFile, lockFile = "ludus.db", "server.lock"

// Store is an open data folder. Any goroutine may use it.
type Store struct {
	dir string
	db  *sql.DB
	// writing queues this process's writers, so that they leave the connections to readers.
	writing    *sync.Mutex
	now        func() time.Time
	round      int // or 0 for whichever is current
	previewing bool
}

// Create opens a data folder, and makes it first if need be.
func Create(dir string) (*Store, error) {
	if err := createPrivately(dir, 0); err != nil {
		return nil, err
	}
	return Open(dir)
}

// createPrivately makes an empty database that only its owner can read: SQLite would let everyone.
func createPrivately(dir string, flags int) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, databaseFile), os.O_RDWR|os.O_CREATE|flags, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// Open opens an existing data folder, and brings its schema up to date.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a contest's data folder: it has no %s", dir, databaseFile)
	}
	backup := isBackup(path)
	db, err := connect(path, "busy_timeout(20000)", "journal_mode(WAL)", "synchronous(FULL)", "fullfsync(1)", "foreign_keys(1)")
	if err != nil {
		return nil, err
	}
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	s := &Store{dir: dir, db: db, writing: new(sync.Mutex), now: time.Now}
	if err = s.migrate(); err == nil && backup {
		_, err = db.Exec(`UPDATE season SET stamp = ?`, noStamp)
	}
	if err != nil {
		db.Close()
		return nil, fmt.Errorf("%s: %w", path, explain(dir, err))
	}
	return s, nil
}

func connect(path string, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: url.Values{"_pragma": pragmas, "_txlock": {"immediate"}}.Encode(),
	}
	return sql.Open("sqlite", address.String())
}

// Lock claims the folder for one server, until unlock or the end of the process. Its file stays, since isCopy may go by its age.
func (s *Store) Lock() (unlock func() error, _ error) {
	lock := flock.New(filepath.Join(s.dir, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", s.dir, err)
	} else if !locked {
		return nil, fmt.Errorf("another server is using %s; stop it, or give this one a folder of its own", s.dir)
	}
	return lock.Close, nil
}

// Exists reports whether a folder has a database.
func Exists(dir string) bool { return files.Exists(filepath.Join(dir, databaseFile)) }

// Close releases the folder.
func (s *Store) Close() error { return s.db.Close() }

// Dir returns the data folder.
func (s *Store) Dir() string { return s.dir }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	var rows int
	return s.db.QueryRowContext(ctx, `SELECT count(*) FROM rounds`).Scan(&rows)
}

// Backup writes a consistent copy as a new data folder, while others go on writing.
func (s *Store) Backup(dir string) error {
	if err := createPrivately(dir, os.O_EXCL); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already holds a contest's data; name a new folder", dir)
	} else if err != nil {
		return err
	}
	path, err := filepath.Abs(filepath.Join(dir, databaseFile))
	if err != nil {
		return err
	}
	if _, err := s.db.Exec(`VACUUM INTO ?`, path); err != nil {
		defer os.Remove(path) // only once explain has seen the disk as it is
		return fmt.Errorf("cannot write %s: %w", path, explain(dir, err))
	}
	return nil
}

// write runs change as one transaction, which no other writer overlaps.
func (s *Store) write(change func(tx *sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.Begin()
	if err != nil {
		return explain(s.dir, err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite may have done so already
		return explain(s.dir, err)
	}
	return explain(s.dir, tx.Commit())
}

// exec is write for one statement.
func (s *Store) exec(statement string, args ...any) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(statement, args...)
		return err
	})
}

// querier is the database, or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// list reads all rows of a query. fields says where in a value its columns go.
func list[T any](q querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var value T
		if err := rows.Scan(fields(&value)...); err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, rows.Err()
}

// byKey reads rows of two columns: a key, and its value.
func byKey[K comparable, V any](q querier, query string, args ...any) (map[K]V, error) {
	type row struct {
		key   K
		value V
	}
	rows, err := list(q, func(r *row) []any { return []any{&r.key, &r.value} }, query, args...)
	all := make(map[K]V, len(rows))
	for _, r := range rows {
		all[r.key] = r.value
	}
	return all, err
}

// one reads the first row of a query, or returns missing.
func one[T any](q querier, missing error, fields func(*T) []any, query string, args ...any) (value T, err error) {
	if err = q.QueryRow(query, args...).Scan(fields(&value)...); errors.Is(err, sql.ErrNoRows) {
		err = missing
	}
	return value, err
}

// column is the fields of a row with a single column.
func column[T any](value *T) []any { return []any{value} }

// instant reads a stored time. NULL is the zero time.
type instant struct{ into *time.Time }

func (i instant) Scan(value any) error {
	var millis sql.NullInt64
	err := millis.Scan(value)
	if *i.into = (time.Time{}); millis.Valid {
		*i.into = time.UnixMilli(millis.Int64).UTC()
	}
	return err
}

func millis(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}

// execEach runs one statement for each of some values.
func execEach[T any](tx *sql.Tx, query string, values []T, args func(T) []any) error {
	statement, err := tx.Prepare(query)
	if err != nil {
		return err
	}
	defer statement.Close()
	for _, value := range values {
		if _, err := statement.Exec(args(value)...); err != nil {
			return err
		}
	}
	return nil
}

// changeSome runs a statement, and returns none if it changed no row.
func changeSome(tx *sql.Tx, none error, statement string, args ...any) error {
	result, err := tx.Exec(statement, args...)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return err
	}
	return none
}
