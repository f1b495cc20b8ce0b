package memory

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const page = 64 << 10

// Whatever a match writes and however it grows, a memory acts like a fresh copy of the snapshot.
func TestRestoreIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]int{2, 40}).Draw(t, "limit")
		m, err := New(rapid.IntRange(1, limit).Draw(t, "pages")*page, limit*page)
		if err != nil {
			t.Fatal(err)
		}
		if rapid.Bool().Draw(t, "as on Windows") {
			size := len(m.Bytes)
			m.Free() // leaves it on the heap
			_ = m.Resize(size)
		}
		defer m.Free()
		model := make([]byte, len(m.Bytes))
		play := func() {
			size := rapid.IntRange(len(model)/page, limit).Draw(t, "grown") * page
			if err := m.Resize(size); err != nil {
				t.Fatal(err)
			}
			model = append(model, make([]byte, size-len(model))...)
			// A stride of two small pages makes more runs than one scan can list.
			stride := rapid.SampledFrom([]int{4096, 8192, 1 << 30}).Draw(t, "stride")
			for _, at := range rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3).Draw(t, "writes") {
				for ; at < size; at += stride {
					m.Bytes[at]++
					model[at]++
				}
			}
			if !bytes.Equal(m.Bytes, model) {
				t.Fatal("the memory differs from the model")
			}
		}

		play()
		start := slices.Clone(model)
		if _, onHeap := m.region.(*heapRegion); onHeap {
			m.snapshot, m.snapshotSize = newCompared(m.Bytes), len(m.Bytes)
		} else if err := m.Snapshot(); err != nil {
			t.Fatal(err)
		}
		for range 4 {
			play()
			if shrunk := m.Restore(); shrunk != (len(model) > len(start)) || !bytes.Equal(m.Bytes, start) {
				t.Fatal("the memory differs from the snapshot")
			}
			model = slices.Clone(start)
		}
	})
}
