//go:build unix

package cache

import (
	"io/fs"
	"os"
	"syscall"
)

func isPrivate(folder fs.FileInfo) bool {
	stat, ok := folder.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && folder.Mode().Perm()&0o077 == 0
}
