package memory

import (
	"bytes"
	"os"
	"testing"

	"golang.org/x/sys/unix"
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

// Linux puts its zero page in the place of a page of zeros when it splits a huge page.
func TestAPageThatBecameTheZeroPageIsRestored(t *testing.T) {
	if Best() != Scan {
		t.Skip("this kernel has no PAGEMAP_SCAN")
	}
	const huge = 2 << 20
	small := os.Getpagesize()
	for name, lose := range map[string]func(region []byte) error{
		"by a split": func(region []byte) error {
			if err := unix.Madvise(region, unix.MADV_COLLAPSE); err != nil {
				return err
			}
			clear(region[small:][:small])
			return unix.Madvise(region[:small], unix.MADV_COLD)
		},
		"by hand, for a kernel without huge pages": func(region []byte) error {
			err := unix.Madvise(region[small:][:small], unix.MADV_DONTNEED)
			isZero(region[small:][:small]) // reading maps it
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := bytes.Repeat([]byte{7}, 3*huge)
			image := Capture(want)
			defer image.Close()
			image.CloseFile()
			m, err := New(page, len(want), Scan)
			if err == nil {
				defer m.Free()
				err = m.Adopt(image)
			}
			if err != nil {
				t.Fatal(err)
			}
			if err := lose(m.Bytes[-addressOf(m.Bytes)%huge:][:huge]); err != nil {
				t.Skip("this kernel cannot: ", err)
			}
			if err := m.Restore(AllMarks); err != nil || !bytes.Equal(m.Bytes, want) {
				t.Errorf("the first zero is at %d: %v", bytes.IndexByte(m.Bytes, 0), err)
			}
		})
	}
}
