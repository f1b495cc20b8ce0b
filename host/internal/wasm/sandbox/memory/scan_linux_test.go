package memory

import (
	"bytes"
	"os"
	"testing"
)

func TestOnlyWrittenPagesAreCopied(t *testing.T) {
	if Best() != Scan {
		t.Skip("this kernel has no PAGEMAP_SCAN")
	}
	image := Capture(bytes.Repeat([]byte{1}, 64*page))
	defer image.Close()
	m, err := New(page, 64*page, Scan)
	if err == nil {
		defer m.Free()
		err = m.Adopt(image)
	}
	if err != nil {
		t.Fatal(err)
	}
	m.Bytes[5*page] += m.Bytes[40*page]
	if err := m.Restore(AllMarks); err != nil || m.Bytes[5*page] != 1 || m.Resident() != os.Getpagesize() {
		t.Errorf("rewrote %d bytes, and left %d: %v", m.Resident(), m.Bytes[5*page], err)
	}
}
