package sandbox

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"ludus/host/internal/blob"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

// code is a module, metered and compiled. All the images that differ only in
// how they start share one, as every Python bot shares CPython.
type code struct {
	key   codeKey
	users int // guarded by sharedCode
	// loading is held while the rest is filled in. It is a channel so that a wait can be cancelled.
	loading chan struct{}

	outline   *wasm.Module // the source without its code and segments
	names     map[uint32]string
	isProgram bool
	metered   *meter.Output
	initial   *memory.Image // the data segments

	basesMu sync.Mutex
	bases   map[*Launcher]*base

	engineSize int64 // bytes, roughly
	held       usage

	// Each module has its own runtime, so that closing it leaves nothing behind.
	runtime  wazero.Runtime
	cache    wazero.CompilationCache
	compiled wazero.CompiledModule
}

// codeKey is all that code depends on, within one build of this program.
type codeKey struct {
	module  string // its hash
	engine  Engine
	dialect wasm.Dialect
	options meter.Options
	// comparesAll is set where the system cannot help to restore a memory.
	comparesAll bool
}

func (k codeKey) String() string {
	options := k.options
	options.Prices = nil // an address
	return fmt.Sprintf("%s %d %d %t %d %+v", k.module, k.engine, k.dialect, k.comparesAll, k.options.Prices.Number, options)
}

func (s *Spec) dialect() wasm.Dialect {
	if s.Format1 {
		return max(s.priceTable().Dialect(), wasm.NoExceptions)
	}
	return s.priceTable().Dialect()
}

func (s *Spec) meterOptions() meter.Options {
	return meter.Options{
		Prices: s.priceTable(), MaxPages: uint32(min(s.Limits.Memory, MaxMemory) / wasm.PageSize),
		Profile: s.Profile, MeasuredFrame: s.MeasuredFrame, Bulk: s.Bulk, ForImages: true,
	}
}

var sharedCode = struct {
	sync.Mutex
	byKey map[codeKey]*code
}{byKey: map[codeKey]*code{}}

// shareCode returns the process's one code for a module, which may not be loaded yet.
func shareCode(binary []byte, spec *Spec) *code {
	key := codeKey{"", spec.Engine, spec.dialect(), spec.meterOptions(), spec.memoryMethod() == memory.Compare}
	if launcher := spec.World.Launcher; launcher != nil && launcher.ModuleHash != "" {
		key.module = launcher.ModuleHash
	} else {
		key.module = blob.Hash(binary)
	}
	sharedCode.Lock()
	defer sharedCode.Unlock()
	c := sharedCode.byKey[key]
	if c == nil {
		c = &code{key: key, loading: make(chan struct{}, 1), bases: map[*Launcher]*base{}}
		sharedCode.byKey[key] = c
	}
	c.users++
	return c
}

// share counts one more user of code that has one.
func (c *code) share() *code {
	sharedCode.Lock()
	defer sharedCode.Unlock()
	c.users++
	return c
}

func (c *code) release() {
	sharedCode.Lock()
	c.users--
	last := c.users == 0
	if last {
		delete(sharedCode.byKey, c.key)
	}
	sharedCode.Unlock()
	if last {
		c.unload()
	}
}

func (c *code) unload() {
	c.closeEngine()
	if c.initial != nil {
		c.initial.Close()
	}
	process.letGo(c.held)
	c.outline, c.names, c.metered, c.initial, c.held = nil, nil, nil, nil, usage{}
}

func (c *code) closeEngine() {
	// Closing fails only for files and sockets, and a bot has none.
	if c.runtime != nil {
		_ = c.runtime.Close(context.Background())
	}
	if c.cache != nil {
		_ = c.cache.Close(context.Background())
	}
	c.runtime, c.cache, c.compiled = nil, nil, nil
}

// meter does the steps whose time and memory the static limits bound. It returns the initial memory.
func (c *code) meter(binary []byte, spec *Spec) (*memory.Memory, error) {
	if err := checkHeader(binary, spec); err != nil {
		return nil, refuse(err)
	}
	source, err := c.key.dialect.Decode(binary)
	if err != nil {
		return nil, refuse(err)
	}
	if err := checkContract(source, spec); err != nil {
		return nil, refuse(err)
	}
	options := c.key.options
	options.Marks = marksPay(source, c.key.comparesAll)
	if c.metered, err = meter.Rewrite(source, options); err != nil {
		return nil, refuse(err)
	}
	c.setOutline(outlineOf(source))

	size := int(source.Memories[0].Min) * wasm.PageSize
	initial, err := newMemory(size, size, memory.Best())
	if err != nil {
		return nil, err
	}
	for _, d := range source.Data {
		if d.Mode == wasm.Active {
			copy(initial.Bytes[uint32(d.Offset.Bits):], d.Bytes) // the meter has checked that it fits
		}
	}
	return initial, nil
}

// marksPay guesses whether marking every store costs a bot less than comparing its memory after
// every match. It is a variable so that a benchmark can measure both sides.
var marksPay = func(source *wasm.Module, comparesAll bool) bool {
	if int64(source.Memories[0].Min)*wasm.PageSize <= memory.SmallSize {
		const littleCode = 2 << 10 // which suggests quick moves
		return source.CodeSize() <= littleCode
	}
	return comparesAll && source.CodeSize() <= meter.MaxMarkedCode
}

// outlineOf keeps what the contract and stack traces need, and no part of the binary.
func outlineOf(source *wasm.Module) *wasm.Module {
	outline := &wasm.Module{
		Types: source.Types, Funcs: slices.Clone(source.Funcs), Tables: source.Tables, Memories: source.Memories,
		Tags: source.Tags, Globals: source.Globals, Exports: source.Exports, Start: source.Start, Names: source.Names,
	}
	for i := range outline.Funcs {
		outline.Funcs[i].Body = nil
	}
	for _, e := range source.Exports {
		if _, named := outline.Names[e.Index]; e.Kind == wasm.KindFunc && !named {
			outline.Names[e.Index] = e.Name
		}
	}
	return outline
}

func (c *code) setOutline(outline *wasm.Module) {
	c.outline, c.names, c.isProgram = outline, outline.Names, isCommand(outline)
}

// build meters and compiles a module in this process, with no cache.
func (c *code) build(ctx context.Context, binary []byte, spec *Spec) error {
	initial, err := c.meter(binary, spec)
	if err != nil {
		return err
	}
	c.initial = memory.Capture(initial.Bytes)
	initial.Free()
	const nativePerByte = 5 // and the engine keeps the binary
	c.engineSize = (nativePerByte + 1) * int64(len(c.metered.Binary))
	return c.compile(ctx, c.metered.Binary, "")
}

// account ends loading.
func (c *code) account() error {
	const runtimeSize, runtimeMappings, perFunction = 256 << 10, 8, 256
	c.metered.Binary, c.metered.Shell = nil, nil
	c.initial.CloseFile() // only start-up reads it
	size := c.engineSize + runtimeSize + perFunction*int64(len(c.outline.Funcs))
	c.held = usage{bytes: size, addresses: size, mappings: runtimeMappings}.plus(usageOf(c.initial))
	return process.hold(c.held)
}

// firstRuntime is made alone, because wazero then fills in a global with no lock.
var firstRuntime = sync.OnceFunc(func() { _ = wazero.NewRuntime(context.Background()).Close(context.Background()) })

// compile has the engine keep native code in cacheDir, and look for it there, unless that is empty.
func (c *code) compile(ctx context.Context, metered []byte, cacheDir string) error {
	if err := c.startEngine(ctx, cacheDir); err != nil {
		return err
	}
	return c.compileModule(ctx, metered)
}

func (c *code) startEngine(ctx context.Context, cacheDir string) (err error) {
	firstRuntime()
	c.closeEngine()
	config := wazero.NewRuntimeConfig()
	if c.key.engine == Interpreter {
		config = wazero.NewRuntimeConfigInterpreter()
	} else if cacheDir != "" {
		if c.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return fmt.Errorf("cannot use the compilation cache: %w", err)
		}
		config = config.WithCompilationCache(c.cache)
	}
	c.runtime = wazero.NewRuntimeWithConfig(ctx, config.WithCoreFeatures(api.CoreFeaturesV2|experimental.CoreFeaturesTailCall))
	var imports []wasm.Import
	for _, i := range c.outline.Imports() {
		imports = append(imports, *i)
	}
	if err := provideImports(ctx, c.runtime, imports, c.isProgram); err != nil {
		return fmt.Errorf("cannot set up the imports: %w", err)
	}
	return nil
}

func (c *code) compileModule(ctx context.Context, metered []byte) (err error) {
	// Each worker may hold the largest function's working memory, and takes longer to set up than a small module to compile.
	const bytesPerWorker = 64 << 10
	mostWorkers := 2
	if c.key.options.MeasuredFrame > 0 {
		mostWorkers = 8 // our own interpreters hold no surprises, and someone is waiting for their first script to play
	}
	compiling := experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), mostWorkers, 1+len(metered)/bytesPerWorker))
	if c.compiled, err = c.runtime.CompileModule(compiling, metered); err != nil {
		return fmt.Errorf("cannot be compiled: %w", err)
	}
	return nil
}
