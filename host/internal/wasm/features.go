package wasm

// Dialect is what a decoder accepts. The older ones also keep their words of refusal, since stored results hold them.
type Dialect byte

// The dialects, newest first.
const (
	Current Dialect = iota
	// NoExceptions is for results in format 1.
	NoExceptions
	// Version2 is for price table 1. It refuses tail calls and extended constants too.
	Version2
)

// feature is something newer than WebAssembly 2.0 that a module can be refused for.
type feature struct {
	name   string
	remedy string
	// Version2 knows no name for it, and finds the module invalid.
	recent bool
}

var (
	featureComponents  = feature{name: "the component model", remedy: "build for wasm32-wasip1"}
	featureGC          = feature{name: "garbage collection (WasmGC) or typed references", remedy: "if wasm-opt added them, give it --disable-gc, or leave out -all"}
	featureMemory64    = feature{name: "64-bit memory (memory64)", remedy: "build for wasm32"}
	featureMultiMemory = feature{name: "multiple memories", remedy: "build with one, or give wasm-opt --multi-memory-lowering"}
	featureRelaxedSIMD = feature{name: "relaxed SIMD", remedy: "build without -mrelaxed-simd or +relaxed-simd"}
	featureThreads     = feature{name: "threads (shared memory and atomics)", remedy: "build without -pthread, -matomics or +atomics"}

	featureCompactImports = feature{"compact imports", "give wasm-opt --disable-compact-imports, or leave out -all", true}
	featureHalfFloats     = feature{"16-bit floats", "build without -mfp16", true}
	featurePageSizes      = feature{"custom page sizes", "link without --page-size", true}
	featureStackSwitching = feature{"stack switching", "build without continuations", true}
	featureWideArithmetic = feature{"wide arithmetic", "build without -mwide-arithmetic or +wide-arithmetic", true}

	// Only the older dialects refuse these.
	featureExceptions = feature{name: "exception handling", remedy: "build with -fno-exceptions and no -fwasm-exceptions, or with panic=abort in Rust"}
	featureConstants  = feature{name: "extended constant expressions"}
	featureTailCalls  = feature{name: "tail calls"}
)

const garbageCollected = "uses garbage collection (WasmGC) or typed references, and Ludus can neither limit nor reset objects outside linear memory. " +
	"Kotlin, Dart and Java compile to that, so enter their JavaScript output as a script instead: Kotlin/JS, dart compile js, or TeaVM's JavaScript target. " +
	"If wasm-opt added them, give it --disable-gc, or leave out -all"

// rejectFeature returns only where the caller should go on to find the module invalid.
func (r *reader) rejectFeature(f feature) {
	const refusal = "uses %s, which is not part of WebAssembly 2.0"
	switch {
	case f == featureGC && r.dialect == Current:
		reject(garbageCollected)
	case r.dialect != Version2:
		reject(refusal+"; %s", f.name, f.remedy)
	case !f.recent:
		reject(refusal, f.name)
	}
}

// useExceptions comes before anything that only a module with exceptions has.
func (r *reader) useExceptions() {
	if r.dialect != Current {
		r.rejectFeature(featureExceptions)
	}
	r.usesExceptions = true
}
