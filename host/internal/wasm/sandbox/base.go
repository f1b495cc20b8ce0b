package sandbox

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/sandbox/memory"
)

// base is the memory that a launcher's scripts all start from. Most change little of it, so such a bot is kept as
// a patch, and its instances have no memory between matches: a seat borrows one of the base's, and applies the patch.
// A large field then needs only as many memories as it has seats, and those stay in the processor's caches.
type base struct {
	users int // guarded by the code's basesMu

	image             *memory.Image
	limit, mostSpares int
	method            memory.Method
	held              usage // for the image
	each              usage // for each memory

	mu    sync.Mutex
	spare []*memory.Memory
}

const (
	// largestPatch is the most that is worth applying for each match. A bot that changes more has an image of its own.
	largestPatch = 2 << 20
	// mostKept is how much of a spare memory may be written pages. Every seat that borrows it has to rewrite them.
	mostKept = 3 << 20
	// sparesPerCore bounds the memories that are kept. A larger match maps the rest anew.
	sparesPerCore = 32
)

// findBase gives an image its launcher's base, if the launcher brings memory.
func (m *Image) findBase() error {
	launcher := m.spec.World.Launcher
	if launcher == nil {
		return nil
	} else if !m.isProgram {
		return &Refusal{Reason: "has a runtime that is not a program"}
	} else if launcher.Memory.Size == 0 && len(launcher.Memory.Pieces) == 0 {
		return nil
	}
	m.basesMu.Lock()
	defer m.basesMu.Unlock()
	if m.bases[launcher] == nil {
		b, err := m.newBase(launcher.Memory)
		if err != nil {
			return err
		}
		m.bases[launcher] = b
	}
	m.base = m.bases[launcher]
	m.base.users++
	return nil
}

func (m *Image) newBase(over Snapshot) (*base, error) {
	b := &base{limit: int(m.metered.MaxPages) * wasm.PageSize, mostSpares: sparesPerCore * runtime.GOMAXPROCS(0), method: m.spec.memoryMethod()}
	if over.Size > int64(b.limit) {
		return nil, &Refusal{Reason: fmt.Sprintf("has a runtime that starts with %s of memory; the limit is %s", text.Size(over.Size), text.Size(int64(b.limit)))}
	}
	size := max(m.initial.Size(), int(max(0, over.Size))/wasm.PageSize*wasm.PageSize)
	linear, err := newMemory(size, size, b.method)
	if err != nil {
		return nil, err
	}
	defer linear.Free()
	if err := linear.Adopt(m.initial); err != nil {
		return nil, err
	} else if err := linear.Resize(size); err != nil {
		return nil, err
	}
	for _, address := range slices.Sorted(maps.Keys(over.Pieces)) {
		piece := over.Pieces[address]
		if address < 0 || address > int64(size-len(piece)) {
			return nil, &Refusal{Reason: "has a runtime whose data does not fit its memory"}
		}
		copy(linear.Bytes[address:], piece)
	}
	b.image = memory.Capture(linear.Bytes)
	b.held = keepFile(b.image, b.method)
	b.each = m.memoryUsage(mostKept+(1-b.held.files)*int64(size), b.held.files)
	if err := process.hold(b.held); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (m *Image) leaveBase() {
	if m.base == nil {
		return
	}
	m.basesMu.Lock()
	defer m.basesMu.Unlock()
	if m.base.users--; m.base.users == 0 {
		delete(m.bases, m.spec.World.Launcher)
		m.base.close()
	}
	m.base = nil
}

func (b *base) close() {
	for _, linear := range b.spare {
		b.free(linear)
	}
	b.image.Close()
	process.letGo(b.held)
}

// lend returns a memory that is just like the base.
func (b *base) lend() (*memory.Memory, error) {
	b.mu.Lock()
	if last := len(b.spare) - 1; last >= 0 {
		defer b.mu.Unlock()
		linear := b.spare[last]
		b.spare = b.spare[:last]
		return linear, nil
	}
	b.mu.Unlock()
	linear, err := newMemory(b.image.Size(), b.limit, b.method)
	if err != nil {
		return nil, err
	}
	_ = process.hold(b.each) // CheckRoom has judged whether the seats fit
	if err := linear.Adopt(b.image); err != nil {
		b.free(linear)
		return nil, err
	}
	return linear, nil
}

func (b *base) takeBack(linear *memory.Memory) {
	err := linear.Restore(memory.AllMarks)
	if err == nil && linear.Sheddable() > mostKept {
		err = linear.Adopt(b.image)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil && len(b.spare) < b.mostSpares {
		b.spare = append(b.spare, linear)
	} else {
		b.free(linear)
	}
}

func (b *base) free(linear *memory.Memory) {
	linear.Free()
	process.letGo(b.each)
}

// borrowMemory gives an instance of a patched bot the memory that start-up left.
func (in *Instance) borrowMemory() (err error) {
	if in.memory, err = in.module.base.lend(); err != nil {
		return err
	}
	in.onLoan = true
	if err = process.retry(func() error { return in.memory.Apply(in.module.patch) }); err == nil {
		err = in.tellEngineOfMemory()
	}
	if err != nil {
		in.returnMemory()
	}
	return err
}

// returnMemory leaves the engine with a memory that is no longer the instance's. No code may use it until it has borrowed another.
func (in *Instance) returnMemory() {
	in.module.base.takeBack(in.memory)
	in.memory, in.onLoan = nil, false
}

// settle ends start-up, which may have run in a borrowed memory.
func (in *Instance) settle() error {
	m := in.module
	if m.patch != nil {
		in.returnMemory()
		return nil
	} else if in.onLoan {
		in.onLoan = false
		process.letGo(m.base.each)
	}
	return in.adopt(m.memory)
}
