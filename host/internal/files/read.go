// Package files reads what people give us within a limit, writes so that a crash
// loses nothing, and locks a folder for one process.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"ludus/host/internal/text"
)

// TooLarge is the error for a file past a limit, given in bytes.
type TooLarge int64

func (limit TooLarge) Error() string { return "is larger than the limit of " + text.Size(int64(limit)) }

// Read reads a regular file of at most limit bytes. Its errors begin with the path.
func Read(path string, limit int64) (data []byte, err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", text.Printable(path), err)
		}
	}()
	// Opening a pipe would wait for ever, so look first.
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case info.Size() > limit:
		return nil, TooLarge(limit)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err = io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, TooLarge(limit)
	}
	return data, err
}

// ReadText is Read for a file that a person has saved.
func ReadText(path string, limit int64) (string, error) {
	data, err := Read(path, limit)
	if err != nil {
		return "", err
	}
	return text.Decode(data)
}

// Exists reports whether there is anything at a path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
