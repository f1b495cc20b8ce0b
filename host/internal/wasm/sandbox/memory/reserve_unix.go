//go:build unix

package memory

import "golang.org/x/sys/unix"

// mappedRegion is address space outside Go's heap: it never moves, and is given back at once.
type mappedRegion struct {
	bytes  []byte
	usable int
}

func reserve(limit int) (region, error) {
	bytes, err := unix.Mmap(-1, 0, limit, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return &mappedRegion{bytes: bytes}, err
}

func (m *mappedRegion) prefix(size int) ([]byte, error) {
	if size > m.usable {
		if err := unix.Mprotect(m.bytes[m.usable:size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
			return nil, err
		}
		m.usable = size
	}
	return m.bytes[:size], nil
}

func (m *mappedRegion) free() { _ = unix.Munmap(m.bytes) } // fails only for a range that is not mapped
