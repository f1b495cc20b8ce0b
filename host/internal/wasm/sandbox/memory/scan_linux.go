package memory

import (
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

func canScan() bool { return pagemap() != nil }

// scanner is room for the kernel's answer.
type scanner [64]pageRun

// eachWritten goes through the pages that may ever have been written. A write gives a page a private
// copy, and the kernel can list those. It also lists the pages that show its one page of zeros.
func (m *Memory) eachWritten(visit func(from, to int, isZeroPage bool)) error {
	if m.scanner == nil {
		m.scanner = new(scanner)
	}
	base := addressOf(m.Bytes)
	for from := 0; from < len(m.Bytes); {
		runs, scanned, err := scanWritten(pagemap(), m.Bytes[from:], m.scanner[:])
		if err != nil {
			return err
		}
		for _, run := range runs {
			visit(int(run.start-base), int(run.end-base), run.kind&pageIsZero != 0)
		}
		from += scanned
	}
	return nil
}

// From the kernel's include/uapi/linux/fs.h.
const (
	pagemapScan   = 0xc0606610
	pageIsFile    = 1 << 2
	pageIsPresent = 1 << 3
	pageIsSwapped = 1 << 4
	pageIsZero    = 1 << 5
)

type pageRun struct{ start, end, kind uint64 }

type scanRequest struct {
	size, _, start, end, walkEnd, runs, runCount, _ uint64
	inverted, allOf, anyOf, reported                uint64
}

func addressOf[T any](s []T) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(s)))) }

// scanWritten lists the pages that are no file's, at the start of a span, and says how far it got.
// The list must be on the heap, where it cannot move.
func scanWritten(pagemap *os.File, span []byte, list []pageRun) (runs []pageRun, scanned int, err error) {
	request := scanRequest{
		size: uint64(unsafe.Sizeof(scanRequest{})), start: addressOf(span), end: addressOf(span) + uint64(len(span)),
		runs: addressOf(list), runCount: uint64(len(list)),
		inverted: pageIsFile, allOf: pageIsFile, anyOf: pageIsPresent | pageIsSwapped, reported: pageIsZero,
	}
	n, _, errno := unix.Syscall(unix.SYS_IOCTL, pagemap.Fd(), pagemapScan, uintptr(unsafe.Pointer(&request)))
	if errno != 0 {
		return nil, 0, errno
	}
	return list[:n], int(request.walkEnd - request.start), nil
}

// pagemap returns the file that scans go through, or nil if a trial scan goes wrong.
var pagemap = sync.OnceValue(func() *os.File {
	file, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return nil
	}
	page := os.Getpagesize()
	if trial, err := unix.Mmap(-1, 0, 3*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON); err == nil {
		defer func() { _ = unix.Munmap(trial) }()
		trial[page] = 1
		runs, _, _ := scanWritten(file, trial, trialRuns[:])
		if len(runs) == 1 && runs[0].start <= addressOf(trial[page:]) && addressOf(trial[page:]) < runs[0].end {
			return file
		}
	}
	_ = file.Close()
	return nil
})

var trialRuns [4]pageRun
