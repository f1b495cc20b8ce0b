// Package memory is a bot's linear memory. A Memory grows in place, and goes
// back to an Image, size included, for little more than the cost of what was
// written. All the memories of one bot share its Image. Start at Memory.Restore.
package memory

import (
	"fmt"
	"math/bits"

	"ludus/host/internal/wasm/meter"
)

const (
	// SmallSize is the most that is quicker to compare whole than to ask the system about.
	SmallSize = 128 << 10
	// remapSize is the most that is quicker to compare whole than to fault in again.
	remapSize = 512 << 10
	// In a large memory each mark stands for one region in 64. Past so many, comparing all is quicker than rewriting those.
	mostStripes = 24
)

// Method is how a large memory is restored. A system that has one has the later ones too.
type Method int

const (
	// Scan asks the kernel which pages were written, and rewrites them. It needs Linux 6.7.
	Scan Method = iota
	// Remap maps the image afresh, which drops the written pages. It needs Unix.
	Remap
	// Compare reads the whole memory, unless it has marks. The memory is on Go's heap, and shares nothing with its image.
	Compare
)

// Best returns the quickest method that this system has.
func Best() Method {
	switch {
	case canScan():
		return Scan
	case canMap:
		return Remap
	}
	return Compare
}

// region is where a memory's bytes live.
type region interface {
	// prefix returns the first bytes, making them usable if they are not yet. New bytes are zero.
	prefix(size int) ([]byte, error)
	// zero sets all bytes to zero.
	zero() error
	// share shows the image's file in its place, copy-on-write, and reports whether it could.
	share(image *Image) (bool, error)
	free()
}

// Memory is one linear memory.
type Memory struct {
	// Bytes is the memory at its present size. Resize may move it.
	Bytes []byte

	method   Method
	region   region
	image    *Image
	marks    uint64 // of the host's own writes
	resident int
	scanner  *scanner
}

// New returns a zeroed memory that can grow to limit bytes.
func New(size, limit int, method Method) (*Memory, error) {
	m := &Memory{method: method, region: new(heapRegion)}
	if method != Compare {
		var err error
		if m.region, err = reserve(max(limit, 1)); err != nil {
			return nil, fmt.Errorf("cannot reserve %d bytes for a bot's memory: %w", limit, err)
		}
	}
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

// Adopt gives the memory an image's contents and size, and makes that the
// image that it is restored to. It lets go of every page that it can. Nothing
// may have been written before the first call. After an error the memory is good only for Free.
func (m *Memory) Adopt(image *Image) error {
	if m.image != nil {
		if err := m.region.zero(); err != nil {
			return fmt.Errorf("cannot clear a bot's memory: %w", err)
		}
	}
	m.image, m.marks, m.resident = image, 0, 0
	if err := m.Resize(image.size); err != nil {
		return err
	}
	shared, err := m.region.share(image)
	if err != nil {
		return fmt.Errorf("cannot map a bot's image: %w", err)
	}
	if !shared {
		m.resident = copy(m.Bytes[image.start:], image.span)
	}
	if heap, ok := m.region.(*heapRegion); ok {
		m.resident = len(heap.bytes)
	}
	return nil
}

// Mark records that the host may write to some bytes.
func (m *Memory) Mark(from, to uint64) {
	first, last := from/meter.MarkBytes, to/meter.MarkBytes
	m.marks |= bits.RotateLeft64(uint64(2)<<min(last-first, 63)-1, int(first%64))
}

// AllMarks is what Restore is given for code that keeps no marks.
const AllMarks = ^uint64(0)

// Restore goes back to the image. The marks are the code's, as meter.ExportMarks
// describes them. After an error the memory is good only for Free.
func (m *Memory) Restore(marks uint64) error {
	marks, m.marks = marks|m.marks, 0
	size := len(m.Bytes)
	switch {
	case size <= SmallSize && marks != AllMarks,
		m.method == Compare && bits.OnesCount64(marks) <= mostStripes:
		m.rewriteMarked(marks)
	case size > SmallSize && m.method == Scan:
		size = m.rewriteScanned()
	case size > remapSize && m.method == Remap:
		return m.Adopt(m.image)
	default:
		m.image.repair(m.Bytes, 0, size)
	}
	m.resident = max(m.resident, size)
	m.Bytes = m.Bytes[:m.image.size]
	return nil
}

// rewriteScanned rewrites the pages that were ever written, and returns their size.
// They stay private, since copying one back is cheaper than faulting it in again.
func (m *Memory) rewriteScanned() (written int) {
	err := m.eachWritten(func(from, to int, isZeroPage bool) {
		if isZeroPage {
			// Mostly it was only read. But when Linux splits a huge page, it also puts the zero page where zeros were written.
			written += m.image.repair(m.Bytes, max(from, m.image.start), min(to, m.image.start+len(m.image.span)))
		} else {
			m.image.rewrite(m.Bytes, from, to)
			written += to - from
		}
	})
	if err != nil {
		m.image.repair(m.Bytes, 0, len(m.Bytes))
		return len(m.Bytes)
	}
	return written
}

func (m *Memory) rewriteMarked(marks uint64) {
	for marks != 0 {
		first := bits.TrailingZeros64(marks)
		count := bits.TrailingZeros64(^(marks >> first))
		marks &^= (1<<count - 1) << first
		for from := first * meter.MarkBytes; from < len(m.Bytes); from += 64 * meter.MarkBytes {
			m.image.rewrite(m.Bytes, from, min(from+count*meter.MarkBytes+meter.MarkOverrun, len(m.Bytes)))
		}
	}
}

// Resident estimates the bytes of RAM that a restored memory holds, apart from its image.
func (m *Memory) Resident() int { return m.resident }

// Sheddable returns how many of those bytes adopting its image again would free.
func (m *Memory) Sheddable() int {
	switch {
	case m.method == Compare:
		return 0
	case m.image.file == nil:
		return max(0, m.resident-len(m.image.span))
	}
	return m.resident
}

// Free gives everything back. Bytes must not be used afterwards.
func (m *Memory) Free() {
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

func (h *heapRegion) zero() error {
	clear(h.bytes)
	return nil
}

func (h *heapRegion) share(*Image) (bool, error) { return false, nil }

func (h *heapRegion) free() {}
