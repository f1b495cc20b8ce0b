//go:build unix

package store

import (
	"time"

	"golang.org/x/sys/unix"
)

// changedAt returns when a file's inode last changed. Unlike its other times, no program can set that.
func changedAt(path string) (time.Time, error) {
	var status unix.Stat_t
	err := unix.Stat(path, &status)
	return time.Unix(status.Ctim.Unix()), err
}
