//go:build !linux

package memory

// Only Linux can tell which pages were written.
func canScan() bool { return false }

type scanner struct{}

func (m *Memory) rewriteScanned() (written int) {
	m.image.repair(m.Bytes)
	return len(m.Bytes)
}
