//go:build !linux

package child

import (
	"os"
	"syscall"
)

func widen(*os.File) {}

func endsWithParent() *syscall.SysProcAttr { return nil }

// Highest returns the wall that this system can raise.
func Highest() Wall { return "" }

// Raise has nothing to do here.
func (Wall) Raise(string) error { return nil }
