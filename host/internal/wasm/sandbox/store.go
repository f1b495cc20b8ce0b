package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

// The files in the cache's entries. They need no version: no other build of this program reads them.
const (
	recordFile = "record" // a codeRecord or a portableState
	memoryFile = "memory"
	nativeDir  = "native"
)

// codeRecord is what a warm start needs in place of decoding and metering.
type codeRecord struct {
	Outline    *wasm.Module
	Metered    meter.Output // its Binary may be the shell
	EngineSize int64
}

var errNoRoom = errors.New("no folder to store it in")

// compileAndStore reports whether dir holds the code. If not, it is compiled all the same.
func (c *code) compileAndStore(ctx context.Context, dir string, initial []byte) (stored bool, err error) {
	var native string
	if dir != "" {
		native, err = c.compileToFile(ctx, c.metered.Binary, filepath.Join(dir, nativeDir))
	}
	if dir == "" || err != nil {
		return false, c.compile(ctx, c.metered.Binary, "") // in case the disk was the trouble
	}
	const interpretedPerByte = 20
	record := codeRecord{Outline: c.outline, Metered: *c.metered, EngineSize: interpretedPerByte * int64(len(c.metered.Binary))}
	record.Metered.Shell = nil
	if info, err := os.Stat(native); err == nil {
		record.EngineSize = info.Size()
		if len(c.metered.Binary) > shellFrom {
			if c.fileUnderShell(ctx, native, filepath.Join(dir, nativeDir)) != nil {
				return false, nil
			}
			record.Metered.Binary = c.metered.Shell
		}
	}
	return store(dir, record, initial) == nil, nil
}

// compileToFile returns the file of the module's native code, or "" if the engine interprets.
// The engine names it in a way of its own, and the imports may have files beside it.
func (c *code) compileToFile(ctx context.Context, metered []byte, cacheDir string) (native string, err error) {
	if err := c.startEngine(ctx, cacheDir); err != nil {
		return "", err
	}
	before := filesIn(cacheDir)
	if err := c.compileModule(ctx, metered); err != nil {
		return "", err
	}
	added := slices.DeleteFunc(filesIn(cacheDir), func(path string) bool { return slices.Contains(before, path) })
	if len(added) != 1 {
		return "", nil
	}
	return added[0], nil
}

func filesIn(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return nil // a file that cannot be listed is just not found
	})
	return paths
}

// shellFrom is the size of module from which fileUnderShell saves more than it costs.
const shellFrom = 32 << 10

// fileUnderShell makes the engine take the module's native code for that of
// its shell. Even with native code at hand, the engine validates every
// function and keeps a copy. Given the shell, it has next to nothing to do.
func (c *code) fileUnderShell(ctx context.Context, native, cacheDir string) error {
	shell := &code{key: c.key, outline: c.outline, isProgram: c.isProgram}
	defer shell.closeEngine()
	name, err := shell.compileToFile(ctx, c.metered.Shell, cacheDir)
	if err != nil {
		return err
	}
	return os.Rename(native, name)
}

// openCode loads what compileAndStore stored. Whatever goes wrong, the module just counts as new.
func (c *code) openCode(ctx context.Context, dir string) (ok bool) {
	var record codeRecord
	var err error
	if c.initial, err = open(dir, &record); err != nil {
		return false
	}
	c.metered, c.engineSize = &record.Metered, record.EngineSize
	c.setOutline(record.Outline)
	ok = c.compile(ctx, c.metered.Binary, filepath.Join(dir, nativeDir)) == nil && c.probe(ctx) == nil
	if !ok {
		c.unload()
	}
	return ok
}

// probe fails if the engine did not find the native code, and so compiled the shell itself.
func (c *code) probe(ctx context.Context) error {
	linear, err := newMemory(c.initial.Size(), c.initial.Size(), memory.Best())
	if err != nil {
		return err
	}
	defer linear.Free()
	sandboxed, err := c.newSandboxed(engineMemory{&Instance{memory: linear}})
	if err != nil {
		return err
	}
	defer func() { _ = sandboxed.Close(ctx) }()
	_, err = sandboxed.ExportedFunction(meter.ExportProbe).Call(ctx)
	return err
}

// storeState stores the image, whose memory is still that of the instance that ran start-up.
func (m *Image) storeState(dir string, first *Instance) error {
	return store(dir, m.state, first.memory.Bytes)
}

// openState loads what storeState stored.
func (m *Image) openState(dir string) (ok bool) {
	var state portableState
	image, err := open(dir, &state)
	if err == nil {
		m.state, m.memory = state, image
	}
	return err == nil
}

func store(dir string, record any, linear []byte) error {
	if dir == "" {
		return errNoRoom
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(record); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, recordFile), encoded.Bytes(), 0o600); err != nil {
		return err
	}
	return memory.Write(filepath.Join(dir, memoryFile), linear)
}

func open(dir string, record any) (*memory.Image, error) {
	if dir == "" {
		return nil, fs.ErrNotExist
	}
	encoded, err := os.ReadFile(filepath.Join(dir, recordFile))
	if err != nil {
		return nil, err
	}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(record); err != nil {
		return nil, err
	}
	return memory.Open(filepath.Join(dir, memoryFile))
}
