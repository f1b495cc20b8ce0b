//go:build !unix

package sandbox

func processLimits() (addresses, data, files int64) { return unlimited, unlimited, unlimited }
