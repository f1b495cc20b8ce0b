package sandbox

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/cache"
)

// Image is an admitted bot, ready to be seated. Goroutines may share it.
type Image struct {
	spec     Spec
	metered  *meter.Output
	imports  []wasm.Import
	names    map[uint32]string
	minPages uint32
	startUp  StartUp

	// Each module has its own runtime, so that closing it leaves nothing behind.
	runtime  wazero.Runtime
	cache    wazero.CompilationCache
	compiled wazero.CompiledModule
}

// StartUp is what a bot used before its first match: fuel, and bytes of memory.
type StartUp struct{ Fuel, Memory int64 }

// Load checks, meters, compiles and starts a module. One that this machine has
// not seen goes through all that in a child process first.
func Load(ctx context.Context, binary []byte, spec Spec) (*Image, error) {
	m, err := prepare(binary, spec)
	if err != nil {
		return nil, err
	}
	var dir string
	if !spec.Trusted {
		entry, err := cache.Get(m.cacheKey(), func(dir string) error { return admit(ctx, admission{binary, spec, dir}) })
		if err != nil {
			return nil, err
		}
		defer entry.Release()
		dir = entry.Dir
	}
	if err := m.compileAndStart(ctx, dir); err != nil {
		return nil, err
	}
	return m, nil
}

// prepare does the steps whose time and memory the static limits bound.
func prepare(binary []byte, spec Spec) (*Image, error) {
	if spec.priceTable() == nil {
		return nil, fmt.Errorf("cannot be metered: this program has no price table %d", spec.Prices)
	}
	source, err := wasm.Decode(binary)
	if err != nil {
		return nil, refuse(err)
	}
	if err := checkContract(source, spec.Export); err != nil {
		return nil, refuse(err)
	}
	options := meter.Options{Prices: spec.priceTable(), MaxPages: uint32(min(spec.Limits.Memory, MaxMemory) / wasm.PageSize), Profile: spec.Profile, MeasuredFrame: spec.MeasuredFrame}
	metered, err := meter.Rewrite(source, options)
	if err != nil {
		return nil, refuse(err)
	}
	m := &Image{spec: spec, metered: metered, names: source.Names, minPages: source.Memories[0].Min}
	for _, i := range source.Imports() {
		m.imports = append(m.imports, *i)
	}
	for _, e := range source.Exports {
		if _, named := m.names[e.Index]; e.Kind == wasm.KindFunc && !named {
			m.names[e.Index] = e.Name
		}
	}
	return m, nil
}

func (m *Image) cacheKey() cache.Key {
	return cache.NewKey(fmt.Sprint(m.spec.Engine), m.metered.Binary)
}

// firstRuntime is made alone, because wazero then fills in a global with no lock.
var firstRuntime = sync.OnceFunc(func() { _ = wazero.NewRuntime(context.Background()).Close(context.Background()) })

// compileAndStart keeps native code in cacheDir, unless that is empty.
func (m *Image) compileAndStart(ctx context.Context, cacheDir string) (err error) {
	defer func() {
		if err != nil {
			m.Close()
		}
	}()
	firstRuntime()
	config := wazero.NewRuntimeConfig()
	if m.spec.Engine == Interpreter {
		config = wazero.NewRuntimeConfigInterpreter()
	} else if cacheDir != "" {
		if m.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return fmt.Errorf("cannot use the compilation cache: %w", err)
		}
		config = config.WithCompilationCache(m.cache)
	}
	m.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if err := provideImports(ctx, m.runtime, m.imports); err != nil {
		return fmt.Errorf("cannot set up the imports: %w", err)
	}
	const mostWorkers = 2 // each may hold the largest function's working memory
	compiling := experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), mostWorkers))
	if m.compiled, err = m.runtime.CompileModule(compiling, m.metered.Binary); err != nil {
		return fmt.Errorf("cannot be compiled: %w", err)
	}
	m.metered.Binary = nil

	const keptLines = 40
	var lines []string
	first, err := m.instantiate(ctx, func(line string) { lines = append(lines[max(0, len(lines)-keptLines+1):], line) })
	if refusal, ok := err.(*Refusal); ok { //nolint:errorlint // made just now, never wrapped
		refusal.Log = lines
	}
	if err != nil {
		return err
	}
	m.startUp = first.startUp
	first.close()
	return nil
}

// StartUp returns what the module's start-up used.
func (m *Image) StartUp() StartUp { return m.startUp }

// Close frees the compiled code. No instance may be in a match.
func (m *Image) Close() {
	// Closing fails only for files and sockets, and a bot has none.
	if m.runtime != nil {
		_ = m.runtime.Close(context.Background())
	}
	if m.cache != nil {
		_ = m.cache.Close(context.Background())
	}
}
