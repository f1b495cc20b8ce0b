package files

import (
	"errors"
	"os"

	"github.com/gofrs/flock"
)

// ErrLocked says that another process, or another goroutine, holds a lock.
var ErrLocked = errors.New("locked")

// Lock makes a file at path and holds it until unlock, which removes it, or the end of the process.
func Lock(path string) (unlock func(), err error) {
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	// The last holder may have removed the file just after it was opened here.
	if !locked || !StillAt(path, lock) {
		lock.Close()
		return nil, ErrLocked
	}
	return func() {
		err := os.Remove(path)
		lock.Close()
		if err != nil {
			os.Remove(path) // Windows removes no open file
		}
	}, nil
}

// StillAt reports whether a path still leads to a file that was opened by it.
func StillAt(path string, file interface{ Stat() (os.FileInfo, error) }) bool {
	open, errOpen := file.Stat()
	named, errNamed := os.Stat(path)
	return errOpen == nil && errNamed == nil && os.SameFile(open, named)
}
