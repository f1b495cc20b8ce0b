package memory

// Patch is how a memory differs from its image. It never changes, and goroutines may share it.
type Patch struct {
	size  int
	runs  []patchRun
	bytes []byte // those of the runs, one after another
}

type patchRun struct{ at, length uint32 }

// lineSize is how finely a patch is cut. An interpreter's start-up changes a count here and there, on many pages.
const lineSize = 64

// Diff returns how the memory differs from its image, or nil if that takes more than so many bytes.
func (m *Memory) Diff(most int) *Patch {
	p := &Patch{size: len(m.Bytes)}
	compare := func(from, to int) {
		for block := from; block < to && len(p.bytes) <= most; block += blockSize {
			p.add(block, (*[blockSize]byte)(m.Bytes[block:]), m.image.block(block))
		}
	}
	if m.method != Scan || m.eachWritten(func(from, to int, _ bool) { compare(from, to) }) != nil {
		*p = Patch{size: p.size}
		compare(0, p.size)
	}
	if len(p.bytes) > most {
		return nil
	}
	return p
}

func (p *Patch) add(block int, got, base *[blockSize]byte) {
	if *got == *base {
		return
	}
	for line := 0; line < blockSize; line += lineSize {
		if *(*[lineSize]byte)(got[line:]) == *(*[lineSize]byte)(base[line:]) {
			continue
		}
		at := uint32(block + line)
		if last := len(p.runs) - 1; last >= 0 && p.runs[last].at+p.runs[last].length == at {
			p.runs[last].length += lineSize
		} else {
			p.runs = append(p.runs, patchRun{at, lineSize})
		}
		p.bytes = append(p.bytes, got[line:line+lineSize]...)
	}
}

// Used returns the bytes of RAM that the patch holds.
func (p *Patch) Used() int { return cap(p.bytes) + 8*cap(p.runs) }

// Apply changes a memory that has just been restored into the one that the patch came from. Restore undoes that too.
func (m *Memory) Apply(p *Patch) error {
	if err := m.Resize(p.size); err != nil {
		return err
	}
	rest := p.bytes
	for _, run := range p.runs {
		m.Mark(uint64(run.at), uint64(run.at+run.length))
		rest = rest[copy(m.Bytes[run.at:][:run.length], rest):]
	}
	return nil
}
