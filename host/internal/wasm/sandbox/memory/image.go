package memory

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"

	"github.com/edsrzf/mmap-go"
)

// Image is the contents of a memory at one moment. It never changes, and goroutines may share it.
//
// Only the span from the first page that is not all zero to the last is kept.
// A large one is in a file, so that the system can drop it from RAM and read it again.
type Image struct {
	size, start int
	span        []byte

	view      mmap.MMap // holds the span, unless the heap does
	file      *os.File  // lets memories share the span's pages
	temporary string    // a file to remove after use
}

// An image's file is its span, and then the size and the start.
const trailerSize = 16

const blockSize = 4096

var zeroBlock [blockSize]byte

func isZero(memory []byte) bool {
	for block := range slices.Chunk(memory, blockSize) {
		if !bytes.Equal(block, zeroBlock[:len(block)]) {
			return false
		}
	}
	return true
}

func usedSpan(memory []byte) (start, end int) {
	page := os.Getpagesize()
	end = len(memory)
	for start < end && isZero(memory[start:start+page]) {
		start += page
	}
	for start < end && isZero(memory[end-page:end]) {
		end -= page
	}
	return start, end
}

// Capture returns an image of a memory's bytes that lasts as long as the process at most.
func Capture(memory []byte) *Image {
	if len(memory) > SmallSize {
		if image, err := captureInFile(memory); err == nil {
			return image
		}
		// With no room on any disk, RAM has to do.
	}
	start, end := usedSpan(memory)
	return &Image{size: len(memory), start: start, span: slices.Clone(memory[start:end])}
}

func captureInFile(memory []byte) (image *Image, err error) {
	file, err := os.CreateTemp("", "ludus-image-")
	if err != nil {
		return nil, err
	}
	if err = write(file, memory); err == nil {
		image, err = Open(file.Name())
	}
	if os.Remove(file.Name()) != nil && err == nil {
		image.temporary = file.Name() // Windows keeps a file while it is in use
	}
	return image, err
}

// Write stores an image of a memory's bytes in a new file, for Open.
func Write(path string, memory []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return write(file, memory)
}

// write closes the file. It leaves no holes for zeros: on a full tmpfs, reading one through a mapping kills the process.
func write(file *os.File, memory []byte) error {
	start, end := usedSpan(memory)
	_, err := file.Write(memory[start:end])
	if err == nil {
		err = binary.Write(file, binary.LittleEndian, [2]uint64{uint64(len(memory)), uint64(start)})
	}
	return errors.Join(err, file.Close())
}

// Open returns the image in a file. The file may then be removed, but not changed.
func Open(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	image := &Image{file: file}
	if image.view, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		image.Close()
		return nil, err
	}
	// Reading the trailer through the view would bring the pages around it into the process.
	var trailer [trailerSize]byte
	length := len(image.view) - trailerSize
	if _, err = file.ReadAt(trailer[:], int64(length)); err == nil {
		image.span = image.view[:length]
		image.size, image.start = int(binary.LittleEndian.Uint64(trailer[:])), int(binary.LittleEndian.Uint64(trailer[8:]))
	}
	if err != nil || image.start < 0 || image.start > image.size-length || (image.start|length)%os.Getpagesize() != 0 {
		image.Close()
		return nil, errors.New(path + " is not an image")
	}
	if image.size <= SmallSize || length == 0 {
		small := &Image{size: image.size, start: image.start, span: slices.Clone(image.span)}
		image.Close()
		return small, nil
	}
	return image, nil
}

// Size returns the size of the memory.
func (i *Image) Size() int { return i.size }

// Used returns the bytes from the first page that is not all zero to the last.
func (i *Image) Used() int { return len(i.span) }

// InFile reports whether a file holds those bytes, and not the heap.
func (i *Image) InFile() bool { return i.view != nil }

// CloseFile saves a file descriptor, before the image is in use. Memories then copy the image, and do not share it.
func (i *Image) CloseFile() {
	if i.file != nil {
		_ = i.file.Close() // it was only read
		i.file = nil
	}
}

// Close frees the image. No memory may be using it.
func (i *Image) Close() {
	i.CloseFile()
	if i.view != nil {
		_ = i.view.Unmap() // fails only for a range that is not mapped
	}
	if i.temporary != "" {
		_ = os.Remove(i.temporary) // or else the system does, some day
	}
	*i = Image{}
}

// rewrite makes part of a memory what the image has there. Past the image's size that is zeros.
func (i *Image) rewrite(memory []byte, from, to int) {
	start, end := max(i.start, from), min(i.start+len(i.span), to)
	if start >= end {
		clear(memory[from:to])
		return
	}
	clear(memory[from:start])
	copy(memory[start:end], i.span[start-i.start:])
	clear(memory[end:to])
}

func (i *Image) block(at int) *[blockSize]byte {
	if i.start <= at && at < i.start+len(i.span) {
		return (*[blockSize]byte)(i.span[at-i.start:])
	}
	return &zeroBlock
}

// repair reads part of a memory, rewrites the blocks that differ, and returns their size. That beats
// copying, because the system maps all pages that were never written to one
// page of zeros, which stays in the processor's cache.
func (i *Image) repair(memory []byte, from, to int) (rewritten int) {
	for at := from; at < to; at += blockSize {
		if got, want := (*[blockSize]byte)(memory[at:]), i.block(at); *got != *want {
			rewritten += copy(got[:], want[:])
		}
	}
	return rewritten
}
