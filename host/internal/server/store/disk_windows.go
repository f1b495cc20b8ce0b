package store

import (
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

var noRoom = []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}

// identify returns what tells a file from its copies: its volume, and its number there. A program
// such as robocopy can set all of a file's times, so for all that is known it has just changed.
func identify(path string) (identity string, changed time.Time, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return "", time.Time{}, err
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return fmt.Sprint(info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds()), time.Now(), err
}

func freeBytes(dir string) (int64, error) {
	var free uint64
	err := windows.GetDiskFreeSpaceEx(windows.StringToUTF16Ptr(dir), &free, nil, nil)
	return int64(free), err
}
