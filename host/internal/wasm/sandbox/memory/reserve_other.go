//go:build !unix

package memory

func reserve(int) (region, error) { return new(heapRegion), nil }
