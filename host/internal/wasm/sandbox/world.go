package sandbox

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// World is what a module finds around it. It exists from price table 2 on.
type World struct {
	Args, Env []string
	// Params are what the import ludus.param gives.
	Params map[string]float64
	// Files can be read under "/", which is also the working folder. Paths have no leading slash.
	Files map[string][]byte
	// Messages describes the game's messages to a launcher, which may then ask for them in binary.
	Messages []byte
	// Launcher is set if the module is an interpreter that runs the Files.
	Launcher *Launcher
}

// Launcher is what an interpreter brings. Such a module also has the devices in launcher.go.
type Launcher struct {
	// Files lie over the World's. They are in no folder's listing, and in no traceback.
	Files map[string][]byte
	// Library lies over them too, and is listed, since a stock interpreter may search its folders.
	Library map[string][]byte
	// Memory is laid over the module's own before start-up. Bots whose Specs point to one Launcher share it.
	Memory Snapshot
	// ModuleHash, if set, is the blob.Hash of the interpreter's module, which saves each bot working that out.
	ModuleHash string
}

// Snapshot is the contents of a linear memory.
type Snapshot struct {
	Size int64 // in bytes
	// Pieces holds, by address, what is not zero.
	Pieces map[int64][]byte
}

// hasWorld reports whether programs, files and the answers that go with them exist.
func (s *Spec) hasWorld() bool { return s.priceTable().Number >= 2 }

func (w *World) isEmpty() bool { return len(w.Args)+len(w.Env)+len(w.Files) == 0 && w.Launcher == nil }

// hash leaves out the launcher and the parameters, since no start that has either is cached.
func (w *World) hash() []byte {
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%q %q", w.Args, w.Env) // a hash takes every write
	for _, name := range slices.Sorted(maps.Keys(w.Files)) {
		_, _ = fmt.Fprintf(h, "%q %d:", name, len(w.Files[name]))
		h.Write(w.Files[name])
	}
	return h.Sum(nil)
}
