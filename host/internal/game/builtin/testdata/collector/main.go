//go:build wasip1

// Collector is a Go module for measuring garbage collection. A message of n > 0
// bytes grows its live heap to n MiB of small linked objects, which are the
// dearest kind to mark. An empty message runs one whole collection.
package main

import (
	"runtime"
	"unsafe"
)

type node struct {
	left, right *node
	payload     [2]int64
}

var (
	buffer [1 << 10]byte
	live   []*node // a MiB each
)

func tree(depth int) *node {
	if depth == 0 {
		return nil
	}
	return &node{left: tree(depth - 1), right: tree(depth - 1)}
}

//go:wasmexport ludus_buffer
func share(int32) unsafe.Pointer { return unsafe.Pointer(&buffer) }

//go:wasmexport move
func move(length int32) int32 {
	if length == 0 {
		runtime.GC()
	}
	for len(live) < int(length) {
		live = append(live, tree(15))
	}
	return 0
}

func main() {}
