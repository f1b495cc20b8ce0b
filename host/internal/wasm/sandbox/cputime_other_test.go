//go:build !linux

package sandbox

import "time"

func benchClock() int64 { return time.Now().UnixNano() }
