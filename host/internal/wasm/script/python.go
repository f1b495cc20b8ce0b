package script

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"maps"
	"sync"

	"ludus/host/internal/blob"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// pythonKind is one of Python's two runtimes. It is also the name that a Store keeps
// its build under, so that a new release can make the runtime again with no download.
type pythonKind string

const (
	full  pythonKind = "python-full.zip"
	quick pythonKind = "python.wasm"
)

// pythonKinds has the preferred one first.
var pythonKinds = []pythonKind{full, quick}

// cpython is a build that a runtime is made from.
type cpython struct {
	kind            pythonKind
	file            []byte // that it came from
	title           string
	module          *wasm.Module
	runSimpleString uint32 // the function PyRun_SimpleStringFlags
	stackTop        int    // of a bot's stack. The commands lie above it, and the boot's calls in progress elsewhere
	notices         []byte // go wherever the runtime is handed on
	library         map[string][]byte
	bulk            []byte // see meter.Bulk
	afterBoot       func(memory []byte)
}

// Starting CPython takes a third of a second, so that is done once, when the runtime
// is built. It is stopped inside the launcher's boot(), and its memory goes into the
// runtime. A bot's _start then calls the launcher's run() from there, as a C function would.
const (
	bootCommand   = "__import__('sys').path.append('/.ludus'); %s__import__('_ludus_launcher').boot()"
	numPyCommand  = "__import__('_ludus_numpy').preload(); "
	runCommand    = "__import__('_ludus_launcher').run()"
	locateCommand = "__import__('_ludus_launcher').locate()"
	commandsSize  = 256 // half for each of the last two
)

// pythonSteps is to be raised with any change to what buildPython does, so that installed runtimes are built again.
const pythonSteps = 7

//go:embed launchers/*.py
var pythonLauncher embed.FS

// pythonSources are the files that the boot reads.
func pythonSources() (map[string][]byte, error) {
	sdk, err := sdkFiles("sdk/python/ludus", ".py")
	files := map[string][]byte{}
	parts, _ := pythonLauncher.ReadDir("launchers") // what is embedded can be read
	for _, part := range parts {
		files[".ludus/"+part.Name()], _ = pythonLauncher.ReadFile("launchers/" + part.Name())
	}
	for name, source := range sdk {
		files[".ludus/ludus/"+name] = source
	}
	if err != nil {
		return nil, err
	}
	return files, pack.CleanScripts(files)
}

var pythonSourcesHash = sync.OnceValues(func() (string, error) {
	files, err := pythonSources()
	return blob.Hash(pack.Zip(files)), err
})

// recipe names what this release's runtime of a kind is built from.
func (k pythonKind) recipe() (string, error) {
	sources, err := pythonSourcesHash()
	return blob.Hash(fmt.Append(nil, sources, k, pythonSteps))[:16], err
}

// build makes the same runtime on every machine.
func (c *cpython) build(ctx context.Context) (*Runtime, error) {
	module, blank := c.program()
	recipe, err := c.kind.recipe()
	if err != nil {
		return nil, err
	}
	a := about{Language: pack.Python, Title: c.title, Recipe: recipe}
	parts := map[string][]byte{moduleFile: module, bulkFile: c.bulk}
	if c.notices != nil {
		parts[noticesFile] = c.notices
	}
	for name, data := range c.library {
		parts[filesFolder+name] = data
	}
	keep := func(folder, first string) (size int64, err error) {
		memory, err := c.boot(ctx, module, blank, first)
		for address, piece := range inPieces(memory).Pieces {
			parts[fmt.Sprint(folder, address)] = piece
		}
		return int64(len(memory)), err
	}
	if a.MemorySize, err = keep(memoryFolder, ""); err == nil && c.kind == full {
		a.NumPyMemorySize, err = keep(numPyFolder, numPyCommand)
	}
	if err != nil {
		return nil, fmt.Errorf("could not be started: %w", err)
	}
	return assemble(a, parts)
}

// boot returns the memory that bots begin from. First is Python code to run before the launcher's.
func (c *cpython) boot(ctx context.Context, module, blank []byte, first string) ([]byte, error) {
	sources, err := pythonSources()
	if err != nil {
		return nil, err
	}
	maps.Copy(sources, c.library)
	const bootPrices, bootFuel = 2, 1e12
	spec := sandbox.Spec{Prices: bootPrices, MeasuredFrame: pythonFrame, Limits: sandbox.DefaultLimits(), World: sandbox.World{
		Args: []string{"python", "-B", "-X", "utf8", "-c", fmt.Sprintf(bootCommand, first)}, Files: sources, Launcher: &sandbox.Launcher{Memory: inPieces(blank)},
	}}
	spec.Limits.FuelAtStart = bootFuel
	spec.Bulk = meter.Bulk{Factor: float64(DefaultFuelFactor(pack.Python)), Shares: string(c.bulk)} // so that bots find the code compiled
	memory, err := sandbox.MemoryAtExit(ctx, module, spec)
	if err != nil {
		return nil, err
	}
	c.afterBoot(memory)
	copy(memory[c.stackTop:], runCommand)
	copy(memory[c.stackTop+commandsSize/2:], locateCommand)
	return memory, nil
}

// inPieces leaves out the pages that are all zero.
func inPieces(memory []byte) sandbox.Snapshot {
	pieces, zeros := map[int64][]byte{}, make([]byte, wasm.PageSize)
	start := 0
	for end := 0; end <= len(memory); end += wasm.PageSize {
		if end == len(memory) || bytes.Equal(memory[end:end+wasm.PageSize], zeros) {
			if start < end {
				pieces[int64(start)] = memory[start:end]
			}
			start = end + wasm.PageSize
		}
	}
	return sandbox.Snapshot{Size: int64(len(memory)), Pieces: pieces}
}

// program parts the build into code and memory. The code is the same for the boot and
// for every bot, whatever the launcher and the SDK.
func (c *cpython) program() (module, memory []byte) {
	m := c.module
	memory = make([]byte, int(m.Memories[0].Min)*wasm.PageSize)
	for _, segment := range m.Data {
		copy(memory[segment.Offset.Bits:], segment.Bytes)
	}
	m.Data = nil

	stockStart, _ := m.Export("_start", wasm.KindFunc)
	start := addFunction(m, ">", 0,
		i32(c.stackTop), load(0), op(wasm.I32Eqz), when, call(stockStart), op(wasm.Return), end,
		i32(c.stackTop), setStack,
		i32(c.stackTop), i32(0), call(c.runSimpleString), drop)
	locate := addFunction(m, ">", 0, i32(c.stackTop+commandsSize/2), i32(0), call(c.runSimpleString), drop)
	return asLauncher(m, start, locate), memory
}
