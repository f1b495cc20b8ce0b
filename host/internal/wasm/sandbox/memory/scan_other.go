//go:build !linux

package memory

import "errors"

// Only Linux can tell which pages were written.
func canScan() bool { return false }

type scanner struct{}

func (*Memory) eachWritten(func(from, to int, isZeroPage bool)) error { return errors.ErrUnsupported }
