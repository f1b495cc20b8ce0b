package memory

import (
	"os"
	"testing"
)

func TestOnlyWrittenPagesAreRewritten(t *testing.T) {
	m, err := New(64*page, 64*page)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Free()
	for i := range m.Bytes {
		m.Bytes[i] = 1
	}
	if err := m.Snapshot(); err != nil {
		t.Fatal(err)
	}
	tracker, ok := m.snapshot.(*tracked)
	if !ok {
		t.Skip("this kernel has no PAGEMAP_SCAN")
	}
	m.Bytes[5*page] += m.Bytes[40*page]
	if m.Restore(); m.Bytes[5*page] != 1 || tracker.written != os.Getpagesize() {
		t.Errorf("rewrote %d bytes, and left %d", tracker.written, m.Bytes[5*page])
	}
}
