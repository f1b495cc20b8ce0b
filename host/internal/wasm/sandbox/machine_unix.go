//go:build unix

package sandbox

import "syscall"

// processLimits returns what ulimit allows: address space, writable memory and open files.
func processLimits() (addresses, data, files int64) {
	get := func(resource int) int64 {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil {
			return unlimited
		}
		return int64(min(uint64(limit.Cur), unlimited)) //nolint:unconvert // it is signed on some systems
	}
	return get(syscall.RLIMIT_AS), get(syscall.RLIMIT_DATA), get(syscall.RLIMIT_NOFILE)
}
