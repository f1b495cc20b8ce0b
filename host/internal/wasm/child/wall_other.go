//go:build !linux

package child

import (
	"os"
	"syscall"
)

func widen(*os.File) {}

func endsWithParent() *syscall.SysProcAttr { return nil }

// Input returns a copy's standard input.
func Input() *os.File { return os.Stdin }

// Highest returns the wall that this system can raise.
func Highest() Wall { return "" }

// Raise has nothing to do here.
func (Wall) Raise(string) error { return nil }
