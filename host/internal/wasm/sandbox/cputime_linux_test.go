package sandbox

import "golang.org/x/sys/unix"

// benchClock is this process's CPU time, in nanoseconds, so that other work on the machine counts for less.
func benchClock() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // fails only for an unknown clock
	return now.Nano()
}
