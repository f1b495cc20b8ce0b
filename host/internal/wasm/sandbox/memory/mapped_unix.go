//go:build unix

package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMap = true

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

func (m *mappedRegion) zero() error {
	if m.usable == 0 {
		return nil
	}
	return mapOver(m.bytes[:m.usable], -1, unix.MAP_ANON)
}

func (m *mappedRegion) share(image *Image) (bool, error) {
	if image.file == nil {
		return false, nil
	}
	return true, mapOver(m.bytes[image.start:][:len(image.span)], int(image.file.Fd()), 0)
}

func mapOver(span []byte, file, flags int) error {
	_, err := unix.MmapPtr(file, 0, unsafe.Pointer(&span[0]), uintptr(len(span)),
		unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_PRIVATE|unix.MAP_FIXED)
	return err
}

func (m *mappedRegion) free() { _ = unix.Munmap(m.bytes) } // fails only for a range that is not mapped
