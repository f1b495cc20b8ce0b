//go:build !linux

package memory

// track returns nil: only Linux can tell which pages were written.
func track([]byte) (snapshot, error) { return nil, nil }
