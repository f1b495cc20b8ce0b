package store

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestACopyWithTheSameTimesIsACopy(t *testing.T) {
	s, _ := opened(t)
	spare := t.TempDir()
	check(s.Close())
	check(os.CopyFS(spare, os.DirFS(s.Dir())))
	stamp := must(filepath.Glob(filepath.Join(spare, stampPrefix+"*")))[0]
	times := must(os.Stat(filepath.Join(s.Dir(), filepath.Base(stamp)))).Sys().(*syscall.Win32FileAttributeData)
	file := must(os.OpenFile(stamp, os.O_RDWR, 0))
	check(syscall.SetFileTime(syscall.Handle(file.Fd()), &times.CreationTime, &times.LastAccessTime, &times.LastWriteTime)) // as robocopy does
	check(file.Close())
	if original, copied := must(reopened(t, s, s.Dir()).IsCopy()), must(reopened(t, s, spare).IsCopy()); original || !copied {
		t.Errorf("taken for a copy: the original %t, and the copy %t", original, copied)
	}
}
