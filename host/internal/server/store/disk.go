package store

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// probeFile is written and removed, to find out whether a folder has room.
const probeFile = ".probe"

var errFull = errors.New("is full")

// IsDiskFull reports whether an error, of the store's or of any file, comes from a lack of room.
func IsDiskFull(err error) bool {
	return errors.Is(err, errFull) || slices.ContainsFunc(noRoom, func(full error) bool { return errors.Is(err, full) })
}

// CheckRoom returns why the data folder cannot take some more bytes, if it cannot.
func (s *Store) CheckRoom(bytes int64) error { return probe(s.dir, bytes) }

// Sizes returns the bytes that the database takes, and those that its disk has left.
func (s *Store) Sizes() (database, free int64, _ error) {
	for _, name := range []string{databaseFile, databaseFile + "-wal"} {
		if info, err := os.Stat(filepath.Join(s.dir, name)); err == nil {
			database += info.Size()
		}
	}
	free, err := freeBytes(s.dir)
	return database, free, err
}

// probe really writes, since a disk's free space says nothing of quotas, or of its being read-only.
func probe(dir string, bytes int64) error {
	path := filepath.Join(dir, probeFile)
	defer os.Remove(path)
	file, err := os.Create(path)
	if err == nil {
		_, err = io.CopyN(file, rand.NewChaCha8([32]byte{}), bytes) // which no file system can compress
		err = errors.Join(err, file.Close())
	}
	if IsDiskFull(err) {
		return diskFull(dir, err)
	}
	return err
}

func diskFull(dir string, cause error) error {
	return fmt.Errorf("the disk that holds %s %w; free some space there (%w)", dir, errFull, cause)
}

// explain gives the cause of SQLite's failure to write in a folder, which it mostly calls "disk I/O error".
func explain(dir string, err error) error {
	const aFewPages = 1 << 20
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case codes.SQLITE_FULL:
			return diskFull(dir, err)
		case codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN:
			if cause := probe(dir, aFewPages); cause != nil {
				return cause
			}
		}
	}
	return err
}
