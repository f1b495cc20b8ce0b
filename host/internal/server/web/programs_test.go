package web

import (
	"os"
	"path/filepath"
	"testing"

	"ludus/host/internal/testkit"
)

func TestTheProgramIsOfferedWithTheNoticesBesideIt(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "ludus")
	testkit.Must(0, os.WriteFile(program, []byte("a program"), 0o666))
	if offered := ownFiles(program); len(offered) != 1 {
		t.Errorf("with no notices, the site offers %+v", offered)
	}
	testkit.Must(0, os.WriteFile(filepath.Join(dir, "THIRD-PARTY-LICENSES.txt"), []byte("notices"), 0o666))
	link := filepath.Join(t.TempDir(), "ludus")
	if err := os.Symlink(program, link); err != nil {
		t.Skip(err)
	}
	for _, path := range []string{program, link} {
		if offered := ownFiles(path); len(offered) != 2 || string(testkit.Must(os.ReadFile(offered[1].path))) != "notices" {
			t.Errorf("for %s, the site offers %+v", path, offered)
		}
	}
}
