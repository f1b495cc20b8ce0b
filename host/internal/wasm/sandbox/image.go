package sandbox

import (
	"context"
	"fmt"

	"ludus/host/internal/wasm/sandbox/cache"
	"ludus/host/internal/wasm/sandbox/memory"
)

// Image is an admitted bot as its start-up left it, ready to be seated. Goroutines may share it.
type Image struct {
	*code
	spec  Spec
	files *fileTree // nil if it has none

	fullBank   int64
	fixedSeeds map[seedSum]bool // the generators that start-up seeds alike under any chance

	state  portableState
	memory *memory.Image // nil if it has a patch
	base   *base         // nil unless a launcher brings memory
	patch  *memory.Patch // to the base
	held   usage

	paramsRead paramsRead

	instances []*Instance // guarded by the budget
	lastLent  int         // likewise; where the last search for an idle one ended
}

// StartUp is what a bot used before its first match: fuel, and bytes of memory.
type StartUp struct{ Fuel, Memory int64 }

// Load checks, meters, compiles and starts a module, as far as the cache and
// other images have not. One that this machine has not seen goes through all
// that in a child process.
func Load(ctx context.Context, binary []byte, spec Spec) (*Image, error) {
	if spec.priceTable() == nil {
		return nil, fmt.Errorf("cannot be metered: this program has no price table %d", spec.Prices)
	}
	if !spec.hasWorld() && len(spec.World.Params) > 0 {
		return nil, &Refusal{Reason: "has parameters, and those need price table 2"}
	} else if !spec.hasWorld() && !spec.World.isEmpty() {
		return nil, &Refusal{Reason: "is a script or a package, and those need price table 2"}
	}
	m := newImage(binary, spec)
	err := m.loadCode(ctx, binary)
	if err == nil {
		err = m.loadState(ctx)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func newImage(binary []byte, spec Spec) *Image {
	return &Image{code: shareCode(binary, &spec), spec: spec, files: newFileTree(&spec.World), fullBank: spec.Limits.fullBank()}
}

// startKey is all that start-up depends on, besides the code.
func (s *Spec) startKey() string {
	return fmt.Sprintf("%q %d %d %t %x", s.Export, s.BufferSize, s.Limits.FuelAtStart, s.Format1, s.World.hash())
}

// cachesStart is false with parameters, since a search tries thousands of sets, and each once.
func (s *Spec) cachesStart() bool { return !s.Trusted && !s.otherStart && len(s.World.Params) == 0 }

func (m *Image) codeEntry() cache.Key { return cache.NewKey("code", m.key.String()) }
func (m *Image) stateEntry() cache.Key {
	return cache.NewKey("image", m.key.String(), m.spec.startKey())
}

// loadCode also loads the image's state, if a child ran start-up.
func (m *Image) loadCode(ctx context.Context, binary []byte) error {
	select {
	case m.loading <- struct{}{}:
		defer func() { <-m.loading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if m.compiled == nil {
		err := m.findCode(ctx, binary)
		if err == nil {
			err = m.code.account()
		}
		if err != nil {
			m.unload()
			return err
		}
	}
	if err := checkContract(m.outline, &m.spec); err != nil {
		return refuse(err)
	}
	return nil
}

func (m *Image) findCode(ctx context.Context, binary []byte) error {
	if m.spec.Trusted {
		return m.build(ctx, binary, &m.spec)
	}
	if m.openCode(ctx, cache.Find(m.codeEntry())) {
		return nil
	}
	codeDraft, stateDraft := cache.NewDraft(), cache.NewDraft()
	defer codeDraft.Close()
	defer stateDraft.Close()
	v, err := admit(ctx, admission{Binary: binary, Spec: m.spec, CodeDir: codeDraft.Dir, StateDir: stateDraft.Dir})
	if err != nil {
		return err
	}
	// The code is good even if this start-up failed: it may be a runtime, and the next script better.
	codeDir := codeDraft.Finish(m.codeEntry(), v.CodeStored)
	if err := v.err(); err != nil {
		return err
	}
	if m.spec.cachesStart() {
		m.openState(stateDraft.Finish(m.stateEntry(), v.StateStored))
	}
	if m.openCode(ctx, codeDir) {
		return nil
	}
	// No disk has room for the code. The child has shown that compiling it is safe.
	return m.build(ctx, binary, &m.spec)
}

func (m *Image) loadState(ctx context.Context) error {
	cached := m.spec.cachesStart() && !m.isProgram // each instance of a program runs start-up anyway
	if m.memory != nil || cached && m.openState(cache.Find(m.stateEntry())) {
		return m.account()
	}
	if err := m.findBase(); err != nil {
		return err
	}
	first, err := m.runStartUp(ctx)
	if err != nil {
		return err
	}
	if err := m.findFixedSeeds(ctx, first); err != nil {
		first.close()
		return err
	}
	if cached {
		draft := cache.NewDraft()
		defer draft.Close()
		m.openState(draft.Finish(m.stateEntry(), m.storeState(draft.Dir, first) == nil))
	}
	if m.base != nil {
		m.patch = first.memory.Diff(largestPatch)
	}
	if m.memory == nil && m.patch == nil {
		m.memory = memory.Capture(first.memory.Bytes)
	}
	if err = m.account(); err == nil {
		err = first.settle()
	}
	if err != nil {
		first.close()
		return err
	}
	process.add(first)
	first.idle.Store(true)
	return nil
}

func (m *Image) account() error {
	if m.patch != nil {
		m.held = usage{bytes: int64(m.patch.Used()), addresses: int64(m.patch.Used())}
	} else {
		m.held = keepFile(m.memory, m.spec.memoryMethod())
	}
	return process.hold(m.held)
}

// keepFile lets memories share an image's file if they can, and returns what the image then takes.
func keepFile(image *memory.Image, method memory.Method) usage {
	held := usageOf(image)
	if image.InFile() && method != memory.Compare && process.hasFileToSpare() {
		held.files++
	} else {
		image.CloseFile()
	}
	return held
}

// StartUp returns what the module's start-up used.
func (m *Image) StartUp() StartUp { return m.state.StartUp }

// Close frees the image and its instances, and its code if no other image uses that. No instance may be in a match.
func (m *Image) Close() {
	if m.code == nil {
		return
	}
	process.closeInstances(m)
	if m.memory != nil {
		m.memory.Close()
	}
	process.letGo(m.held)
	m.leaveBase()
	m.release()
	m.code, m.patch, m.state = nil, nil, portableState{StartUp: m.state.StartUp}
}
