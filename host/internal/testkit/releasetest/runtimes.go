package releasetest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	quickjs "github.com/aperturerobotics/go-quickjs-wasi-reactor"
	"github.com/klauspost/compress/zstd"

	"ludus/host/internal/blob"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/scripttest"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// The interpreters are others' work, so a fixture keeps only our part of a runtime.
// This file is the rest of the release's recipe, which must not follow today's.
const (
	patchFile  = "module.patch"
	bootFolder = "boot/" // what CPython read before its memory was saved
)

var assembled = struct {
	sync.Mutex
	byHash map[string][]byte
}{byHash: map[string][]byte{}}

// runtime returns the very file that the release stored.
func (r Release) runtime(t testing.TB, hash string) []byte {
	t.Helper()
	assembled.Lock()
	defer assembled.Unlock()
	if file, ok := assembled.byHash[hash]; ok {
		return file
	}
	parts := testkit.Must(pack.Unzip(r.Read(t, "runtimes/"+hash+".zip")))
	if bytes.Contains(parts["runtime.json"], []byte(`"python"`)) {
		addPython(t, parts)
	} else {
		addModule(parts, testkit.Must(wasm.Decode(quickjs.QuickJSWASM)))
	}
	file := pack.Zip(parts)
	if got := blob.Hash(file); got != hash {
		t.Fatalf("the runtime %s of %s was put together as %s: the interpreter has changed, or starts differently in this sandbox", hash, r, got)
	}
	assembled.byHash[hash] = file
	return file
}

func addModule(parts map[string][]byte, stock *wasm.Module) {
	patcher := testkit.Must(zstd.NewReader(nil, zstd.WithDecoderDictRaw(0, stock.Encode())))
	defer patcher.Close()
	parts["module.wasm"] = testkit.Must(patcher.DecodeAll(parts[patchFile], nil))
	delete(parts, patchFile)
}

// addPython starts CPython as the release did, and adds the memory that this leaves.
func addPython(t testing.TB, parts map[string][]byte) {
	t.Helper()
	const (
		memorySize  = 22 << 20
		cCallsLeft  = 4060376 // an address
		runCommand  = memorySize - 256
		bootCommand = "__import__('sys').path.append('/.ludus'); __import__('_ludus_launcher').boot()"
	)
	stock, memory := testkit.Must(wasm.Decode(stockPython(t))), make([]byte, memorySize)
	for _, segment := range stock.Data {
		copy(memory[segment.Offset.Bits:], segment.Bytes)
	}
	stock.Data = nil
	addModule(parts, stock)

	read := map[string][]byte{}
	for name, source := range maps.Clone(parts) {
		if path, ok := strings.CutPrefix(name, bootFolder); ok {
			read[path] = source
			delete(parts, name)
		}
	}
	memory = testkit.Must(sandbox.MemoryAtExit(t.Context(), parts["module.wasm"], sandbox.Spec{
		Prices: 2, Format1: true, MeasuredFrame: 16 << 10,
		Limits: sandbox.Limits{FuelPerMove: 1e7, FuelPerMatch: 1e9, FuelAtStart: 1e12, Memory: 64 << 20},
		World: sandbox.World{
			Args: []string{"python", "-B", "-X", "utf8", "-c", bootCommand}, Files: read,
			Launcher: &sandbox.Launcher{Memory: sandbox.Snapshot{Size: memorySize, Pieces: map[int64][]byte{0: memory}}},
		},
	}))
	binary.LittleEndian.PutUint32(memory[cCallsLeft:], 2850)
	copy(memory[runCommand:], "__import__('_ludus_launcher').run()")
	copy(memory[runCommand+128:], "__import__('_ludus_launcher').locate()")

	// Each run of pages that are not all zero is one file.
	zeros, start := make([]byte, wasm.PageSize), 0
	for at := 0; at < len(memory); at += wasm.PageSize {
		if end := at + wasm.PageSize; bytes.Equal(memory[at:end], zeros) {
			start = end
		} else {
			parts[fmt.Sprint("memory/", start)] = memory[start:end]
		}
	}
}

// stockPython returns the build of CPython 3.12.0 that "ludus runtime install python" keeps.
func stockPython(t testing.TB) []byte {
	t.Helper()
	stock, err := os.ReadFile(filepath.Join(scripttest.Store.Dirs[0], "python.wasm"))
	if err != nil {
		testkit.Missing(t, "npm's build of CPython (go run ./host/cmd/ludus runtime install python)")
	}
	return stock
}
