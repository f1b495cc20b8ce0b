package memory

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ludus/host/internal/wasm/meter"
)

const page = 64 << 10

// model is a memory beside what it should hold.
type model struct {
	*Memory
	want  []byte
	marks uint64
}

// play grows the memory and writes to it, as a bot's code and as the host.
func (m *model) play(t *rapid.T, limit int) {
	size := rapid.IntRange(len(m.want)/page, limit).Draw(t, "grown") * page
	if err := m.Resize(size); err != nil {
		t.Fatal(err)
	}
	m.want = append(m.want, make([]byte, size-len(m.want))...)
	// A stride of two small pages makes more runs than one scan can list.
	stride := rapid.SampledFrom([]int{4096, 8192, 1 << 30}).Draw(t, "stride")
	length := rapid.SampledFrom([]int{1, meter.MarkOverrun, 3000, 70_000}).Draw(t, "length")
	for _, at := range rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3).Draw(t, "writes") {
		if rapid.Bool().Draw(t, "at a region's end") {
			at |= meter.MarkBytes - 1
		}
		for ; at < size; at += max(stride, length) {
			end := min(at+length, size)
			if length > meter.MarkOverrun {
				m.Mark(uint64(at), uint64(end))
			} else {
				m.marks |= 1 << (at / meter.MarkBytes % 64)
			}
			for i := at; i < end; i++ {
				m.Bytes[i]++
				m.want[i]++
			}
		}
	}
	if !bytes.Equal(m.Bytes, m.want) {
		t.Fatal("the memory differs from the model")
	}
}

// Whatever a match writes and however it grows, a memory acts like a fresh copy of the image.
func TestRestoreIsExact(t *testing.T) {
	for method := Best(); method <= Compare; method++ {
		rapid.Check(t, func(t *rapid.T) {
			limit := rapid.SampledFrom([]int{2, 6, 24}).Draw(t, "limit")
			size := rapid.IntRange(1, limit).Draw(t, "pages") * page
			var memories [2]model
			for i := range memories {
				m, err := New(size, limit*page, method)
				if err != nil {
					t.Fatal(err)
				}
				defer m.Free()
				memories[i] = model{Memory: m, want: make([]byte, size)}
			}
			empty := Capture(memories[0].Bytes)
			if err := memories[0].Adopt(empty); err != nil {
				t.Fatal(err)
			}
			memories[0].play(t, limit)
			start, image := slices.Clone(memories[0].want), Capture(memories[0].Bytes)
			defer image.Close()
			if rapid.Bool().Draw(t, "no file to spare") {
				image.CloseFile()
			}
			marked := rapid.Bool().Draw(t, "marked")

			// One memory ran start-up and one did not. They take turns, and neither may see the other.
			for match := range 6 {
				m := &memories[match%2]
				if !marked {
					m.marks = AllMarks
				}
				var err error
				if match < 2 {
					err = m.Adopt(image)
				} else {
					err = m.Restore(m.marks)
				}
				if err != nil || !bytes.Equal(m.Bytes, start) {
					t.Fatal("the memory differs from the image", err)
				}
				m.want, m.marks = slices.Clone(start), 0
				m.play(t, limit)
			}
		})
	}
}

// A patch turns any restored memory into the one that it came from, and Restore undoes it.
func TestPatchesAreExact(t *testing.T) {
	for method := Best(); method <= Compare; method++ {
		rapid.Check(t, func(t *rapid.T) {
			const limit = 24
			base := make([]byte, rapid.IntRange(1, limit).Draw(t, "pages")*page)
			copy(base[len(base)/3:], bytes.Repeat([]byte{1}, page/2))
			image := Capture(base)
			defer image.Close()
			var memories [2]model
			for i := range memories {
				m, err := New(len(base), limit*page, method)
				if err != nil || m.Adopt(image) != nil {
					t.Fatal(err)
				}
				defer m.Free()
				memories[i] = model{Memory: m, want: slices.Clone(base)}
				memories[i].play(t, limit)
			}
			from, to := memories[0], memories[1]
			patch := from.Diff(limit * page)
			if len(patch.bytes) > 0 && from.Diff(len(patch.bytes)-1) != nil {
				t.Fatal("the patch is larger than was allowed")
			}
			if to.Restore(AllMarks) != nil || to.Apply(patch) != nil || !bytes.Equal(to.Bytes, from.want) {
				t.Fatal("the patched memory differs")
			}
			if to.Restore(0) != nil || !bytes.Equal(to.Bytes, base) {
				t.Fatal("the patch was left behind")
			}
		})
	}
}

func TestImageStaysInRAMWhenNoDiskHasRoom(t *testing.T) {
	contents := bytes.Repeat([]byte{7}, 4*page)
	for _, c := range []struct {
		dir    string
		inFile bool
	}{{t.TempDir(), true}, {filepath.Join(t.TempDir(), "missing"), false}} {
		t.Setenv("TMPDIR", c.dir)
		t.Setenv("TMP", c.dir)
		image := Capture(contents)
		if image.InFile() != c.inFile || !bytes.Equal(image.span, contents) {
			t.Errorf("in a file: %t, want %t", image.InFile(), c.inFile)
		}
		image.Close()
		if left, _ := os.ReadDir(c.dir); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}

func TestOpenRefusesWhatIsNoImage(t *testing.T) {
	for _, size := range []int{0, 5, 100, 4096 + trailerSize} {
		path := filepath.Join(t.TempDir(), "image")
		if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); err == nil {
			t.Errorf("opened %d zeros", size)
		}
	}
}
