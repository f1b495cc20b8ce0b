package memory

import (
	"bytes"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// tracked is a snapshot that rewrites only the pages that were ever written.
//
// The part of the memory that is not all zero becomes a private mapping of a
// file in RAM. A write gives a page a private copy, and the kernel can list
// those. They stay private, since copying one back is cheaper than faulting it in again.
type tracked struct {
	start   int    // of the image, in the memory
	image   []byte // a view of the file
	written int    // bytes that the last restore rewrote
	runs    [64]pageRun
}

// track returns nil if the kernel cannot list written pages, as before Linux 6.7.
func track(memory []byte) (snapshot, error) {
	if pagemap() == nil {
		return nil, nil
	}
	start, end := usedSpan(memory)
	t := &tracked{start: start}
	if start < end {
		file, err := unix.MemfdCreate("ludus-snapshot", unix.MFD_CLOEXEC)
		if err != nil {
			return nil, nil // forbidden in some containers
		}
		if t.image, err = mapOver(os.NewFile(uintptr(file), "snapshot"), memory[start:end]); err != nil {
			return nil, err
		}
	}
	// Pages of zeros that start-up wrote would otherwise be rewritten after every match.
	for _, zeros := range [][]byte{memory[:start], memory[end:]} {
		_ = unix.Madvise(zeros, unix.MADV_DONTNEED) // only advice
	}
	return t, nil
}

// usedSpan returns the pages from the first to the last that is not all zero.
func usedSpan(memory []byte) (start, end int) {
	zeros := make([]byte, os.Getpagesize())
	end = len(memory)
	for start < end && bytes.HasPrefix(memory[start:], zeros) {
		start += len(zeros)
	}
	for start < end && bytes.HasSuffix(memory[:end], zeros) {
		end -= len(zeros)
	}
	return start, end
}

// mapOver moves a span into the file, and returns a read-only view of it.
func mapOver(file *os.File, span []byte) (view []byte, err error) {
	defer func() { _ = file.Close() }() // the mappings keep it
	if _, err := file.Write(span); err != nil {
		return nil, err
	}
	_, err = unix.MmapPtr(int(file.Fd()), 0, unsafe.Pointer(&span[0]), uintptr(len(span)),
		unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED)
	if err != nil {
		return nil, err
	}
	return unix.Mmap(int(file.Fd()), 0, len(span), unix.PROT_READ, unix.MAP_SHARED)
}

func (t *tracked) restore(memory []byte) {
	base, written := addressOf(memory), 0
	for from := 0; from < len(memory); {
		runs, scanned, err := scanWritten(pagemap(), memory[from:], t.runs[:])
		if err != nil {
			runs, scanned = []pageRun{{start: base + uint64(from), end: base + uint64(len(memory))}}, len(memory)
		}
		for _, run := range runs {
			t.rewrite(memory, int(run.start-base), int(run.end-base))
			written += int(run.end - run.start)
		}
		from += scanned
	}
	t.written = max(t.written, written)
}

func (t *tracked) rewrite(memory []byte, from, to int) {
	start, end := min(max(t.start, from), to), max(min(t.start+len(t.image), to), from)
	if start >= end {
		clear(memory[from:to])
		return
	}
	clear(memory[from:start])
	copy(memory[start:end], t.image[start-t.start:])
	clear(memory[end:to])
}

func (t *tracked) resident() int { return len(t.image) + t.written }

func (t *tracked) free() {
	if t.image != nil {
		_ = unix.Munmap(t.image) // fails only for a range that is not mapped
	}
}

// From the kernel's include/uapi/linux/fs.h.
const (
	pagemapScan   = 0xc0606610
	pageIsFile    = 1 << 2
	pageIsPresent = 1 << 3
	pageIsSwapped = 1 << 4
	pageIsZero    = 1 << 5
)

type pageRun struct{ start, end, _ uint64 }

type scanRequest struct {
	size, _, start, end, walkEnd, runs, runCount, _ uint64
	inverted, allOf, anyOf, _                       uint64
}

func addressOf[T any](s []T) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(s)))) }

// scanWritten lists the private pages at the start of a span, and says how far it got.
// The list must be on the heap, where it cannot move.
func scanWritten(pagemap *os.File, span []byte, list []pageRun) (runs []pageRun, scanned int, err error) {
	request := scanRequest{
		size: uint64(unsafe.Sizeof(scanRequest{})), start: addressOf(span), end: addressOf(span) + uint64(len(span)),
		runs: addressOf(list), runCount: uint64(len(list)),
		inverted: pageIsFile | pageIsZero, allOf: pageIsFile | pageIsZero, anyOf: pageIsPresent | pageIsSwapped,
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
