package blob

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestSpooledContentsComeBackAndLeaveNoFile(t *testing.T) {
	data, dir := bytes.Repeat([]byte("spool"), spoolFrom), t.TempDir()
	for temp, inRAM := range map[string]bool{dir: runtime.GOOS == "windows", filepath.Join(dir, "missing"): true} {
		t.Setenv("TMPDIR", temp)
		b := Spooled(data)
		got, err := b.Read()
		if err != nil || !bytes.Equal(got, data) || b.SHA256 != Hash(data) {
			t.Fatalf("read %d bytes: %v", len(got), err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 || (&got[0] == &data[0]) != inRAM {
			t.Errorf("left %v; should be in RAM: %t", left, inRAM)
		}
	}
}
