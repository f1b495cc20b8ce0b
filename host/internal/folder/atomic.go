package folder

import (
	"errors"
	"os"
	"path/filepath"
)

// writeAtomically leaves path as it was or with all of data, whenever the machine stops.
func writeAtomically(path string, data []byte) error {
	// A fixed name, so that the next run replaces what a killed one left.
	partial := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".partial")
	file, err := os.Create(partial)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		os.Remove(partial)
	}
	return err
}

// syncDir makes renames in a folder last. Not every system can, so a failure is no error.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
