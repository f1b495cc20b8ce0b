// Package memory is a bot's linear memory: it grows in place, and goes back to
// a snapshot, size included, for little more than the cost of what was written.
package memory

import "fmt"

// smallSize is the most that is quicker to compare whole than to ask the system about.
const smallSize = 128 << 10

// region is where a memory's bytes live.
type region interface {
	// prefix returns the first bytes, making them usable if they are not yet. New bytes are zero.
	prefix(size int) ([]byte, error)
	free()
}

// snapshot is the contents that a memory returns to.
type snapshot interface {
	// restore rewrites a memory that is at least as long as it was, zeroing what it grew by.
	restore(bytes []byte)
	// resident estimates what the snapshot and its memory keep in RAM.
	resident() int
	free()
}

// Memory is one linear memory.
type Memory struct {
	// Bytes is the memory at its present size. Resize may move it.
	Bytes []byte

	region       region
	snapshot     snapshot
	snapshotSize int
}

// New returns a zeroed memory that can grow to limit bytes.
func New(size, limit int) (*Memory, error) {
	region, err := reserve(max(limit, 1))
	if err != nil {
		return nil, fmt.Errorf("cannot reserve %d bytes for a bot's memory: %w", limit, err)
	}
	m := &Memory{region: region}
	if err := m.Resize(size); err != nil {
		m.Free()
		return nil, err
	}
	return m, nil
}

// Resize grows the memory.
func (m *Memory) Resize(size int) error {
	bytes, err := m.region.prefix(size)
	if err != nil {
		return fmt.Errorf("cannot find %d bytes for a bot's memory: %w", size, err)
	}
	m.Bytes = bytes
	return nil
}

// Snapshot records the contents and the size. It is called once.
func (m *Memory) Snapshot() (err error) {
	m.snapshotSize = len(m.Bytes)
	if m.snapshotSize > smallSize {
		if m.snapshot, err = track(m.Bytes); err != nil {
			return fmt.Errorf("cannot take a snapshot of a bot's memory: %w", err)
		}
	}
	if m.snapshot == nil {
		m.snapshot = newCompared(m.Bytes)
	}
	return nil
}

// Restore goes back to the snapshot, and reports whether the memory has shrunk.
func (m *Memory) Restore() (shrunk bool) {
	m.snapshot.restore(m.Bytes)
	shrunk = len(m.Bytes) > m.snapshotSize
	m.Bytes = m.Bytes[:m.snapshotSize]
	return shrunk
}

// Resident estimates the bytes of RAM that a restored memory holds.
func (m *Memory) Resident() int { return m.snapshot.resident() }

// Free gives everything back. Bytes must not be used afterwards.
func (m *Memory) Free() {
	if m.snapshot != nil {
		m.snapshot.free()
	}
	m.region.free()
	*m = Memory{region: new(heapRegion)}
}

// heapRegion works everywhere.
type heapRegion struct{ bytes []byte }

func (h *heapRegion) prefix(size int) ([]byte, error) {
	if h.bytes == nil || size > len(h.bytes) {
		larger := make([]byte, max(size, len(h.bytes)*3/2))
		copy(larger, h.bytes)
		h.bytes = larger
	}
	return h.bytes[:size], nil
}

func (h *heapRegion) free() {}
