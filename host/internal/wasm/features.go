package wasm

// feature is something newer than WebAssembly 2.0 that a module can be refused for.
type feature struct {
	name   string
	remedy string
	// DecodeVersion2 knows no name for it, and finds the module invalid. Stored results hold its words.
	recent bool
}

var (
	featureComponents  = feature{name: "the component model", remedy: "build for wasm32-wasip1"}
	featureExceptions  = feature{name: "exception handling", remedy: "build with -fno-exceptions and no -fwasm-exceptions, or with panic=abort in Rust"}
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

	// Only DecodeVersion2 refuses these.
	featureConstants = feature{name: "extended constant expressions"}
	featureTailCalls = feature{name: "tail calls"}
)

// rejectFeature returns only where the caller should go on to find the module invalid.
func (r *reader) rejectFeature(f feature) {
	const refusal = "uses %s, which is not part of WebAssembly 2.0"
	switch {
	case !r.version2:
		reject(refusal+"; %s", f.name, f.remedy)
	case !f.recent:
		reject(refusal, f.name)
	}
}
