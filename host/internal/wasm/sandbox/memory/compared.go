package memory

import (
	"bytes"
	"slices"
)

const blockSize = 4096

var zeroBlock [blockSize]byte

// compared is a snapshot that works everywhere: it reads the whole memory, and
// rewrites the blocks that differ. That beats copying, because the system maps
// all pages that were never written to one page of zeros, which stays in the cache.
type compared struct {
	blocks  []*[blockSize]byte
	stored  int // bytes in blocks that are not zeroBlock
	largest int
}

func newCompared(memory []byte) *compared {
	c := &compared{largest: len(memory)}
	for block := range slices.Chunk(memory, blockSize) {
		if bytes.Equal(block, zeroBlock[:]) {
			c.blocks = append(c.blocks, &zeroBlock)
		} else {
			c.blocks = append(c.blocks, (*[blockSize]byte)(slices.Clone(block)))
			c.stored += blockSize
		}
	}
	return c
}

func (c *compared) restore(memory []byte) {
	for i := range len(memory) / blockSize {
		got, want := (*[blockSize]byte)(memory[i*blockSize:]), &zeroBlock
		if i < len(c.blocks) {
			want = c.blocks[i]
		}
		if *got != *want {
			copy(got[:], want[:])
		}
	}
	c.largest = max(c.largest, len(memory))
}

func (c *compared) resident() int { return c.stored + c.largest }

func (c *compared) free() {}
