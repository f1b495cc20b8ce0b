//go:build unix

package store

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

var noRoom = []error{unix.ENOSPC, unix.EDQUOT, unix.EFBIG}

// identify returns what tells a file from its copies, and when its inode last changed. Unlike its other times, no program can set that.
func identify(path string) (identity string, changed time.Time, _ error) {
	var status unix.Stat_t
	err := unix.Stat(path, &status)
	changed = time.Unix(status.Ctim.Unix())
	return fmt.Sprint(changed.UnixNano()), changed, err
}

func freeBytes(dir string) (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return int64(disk.Bavail) * int64(disk.Bsize), err //nolint:unconvert // the types differ between systems
}
