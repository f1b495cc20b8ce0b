package store

import (
	"os"
	"syscall"
	"time"
)

// changedAt returns when a file was created, which an ordinary copy does not keep.
func changedAt(path string) (time.Time, error) {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, err
	}
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds()), nil
}
