package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// WriteAtomically leaves path as it was or with all of data, whenever the machine stops.
func WriteAtomically(path string, data []byte) error {
	return StreamAtomically(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// StreamAtomically is WriteAtomically for contents that come in pieces.
func StreamAtomically(path string, write func(io.Writer) error) error {
	// A fixed name, so that the next run replaces what a killed one left.
	partial := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".partial")
	file, err := os.Create(partial)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Sync(), file.Close()); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		os.Remove(partial)
	}
	return err
}

// SyncDir makes renames in a folder last. Not every system can, so a failure is no error.
func SyncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
