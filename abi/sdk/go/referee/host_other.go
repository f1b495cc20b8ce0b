//go:build !wasm

package referee

import "math/rand/v2"

// Stand-ins for the host, so that a referee's parts can be tested on its author's machine. No seat answers there.

func ask(int32, []byte) int32      { return -1 }
func illegal(int32, string)        {}
func record(string)                {}
func readCase(int32, []byte) int32 { return -1 }
func dice(_ string, n int64) int64 { return rand.Int64N(n) }
