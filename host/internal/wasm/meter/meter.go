// Package meter rewrites a WebAssembly module so that it counts its own fuel
// and stack, gives only canonical NaNs, has no exceptions, and can be put back to an earlier state.
//
// A metered module keeps two i64 counters in globals. When it finds either
// below zero it calls ImportRefuel, and the host tops them up or traps. So the
// host can hand out a budget in slices, and no figure depends on their size.
package meter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/wasm"
)

// reservedPrefix begins every name that the meter adds. No bot may use it.
const reservedPrefix = "ludus:"

// What a metered module imports, after its own functions.
const (
	ImportModule = reservedPrefix + "meter"
	ImportRefuel = "refuel" // ()
	ImportEnter  = "enter"  // (function: i32), with Options.Profile
	ImportLeave  = "leave"  // (), with Options.Profile
)

// What a metered module exports, besides its own.
const (
	// ExportFuel and ExportStack are the counters. Both start at zero.
	ExportFuel  = reservedPrefix + "fuel"
	ExportStack = reservedPrefix + "stack"
	// ExportStart is the start function, if there is one. It no longer runs by itself.
	ExportStart = reservedPrefix + "start"
	// ExportSave and ExportRestore exist if there is any state besides memory.
	// Save is called once. It returns how many table entries it has put aside,
	// and then the values that Restore takes as its arguments.
	ExportSave    = reservedPrefix + "save"
	ExportRestore = reservedPrefix + "restore"
)

// Options are what a metered module depends on besides the original.
type Options struct {
	Prices *Table
	// MaxPages is where memory.grow fails. The declared maximum becomes one
	// page more, so that the host can always make the engine ask for a new buffer.
	MaxPages uint32
	// Profile reports every function's entry and exit. Fuel figures stay the same.
	Profile bool
	// MeasuredFrame, if set, is the most that table 2 counts for one call, in bytes. Estimates
	// are far too high for an interpreter's main function. It is only for a module that a
	// test has shown to have no larger frame on any processor, and never for a stranger's.
	MeasuredFrame int64
	Bulk          Bulk
	// ForImages prepares the module for a host that starts it once, and makes
	// further instances from that state. See Output.Shell and ExportGather.
	// Active data segments are left out: the host writes them.
	ForImages bool
	// Marks has every write to memory recorded in ExportMarks. Fuel figures stay the same.
	Marks bool
}

// Output is a metered module.
type Output struct {
	Binary []byte
	// MaxPages is the most memory that it can ever have.
	MaxPages uint32
	// InstanceSize estimates from above the bytes of an instance's tables, segments and globals.
	InstanceSize int64
	// Shell, with Options.ForImages, is Binary with a trap in place of every function's code.
	Shell []byte

	// These are for OriginalFunc. Every field is exported so that an Output can be stored.
	FirstDefined, EndDefined, Shift uint32
}

// OriginalFunc maps a function index of the metered module back to the
// original. It fails for imports and for the meter's own functions.
func (o *Output) OriginalFunc(index uint32) (original uint32, ok bool) {
	original = index - o.Shift
	return original, index >= o.FirstDefined+o.Shift && original < o.EndDefined
}

// rewriter builds the metered module. Code is validated against the source,
// never against out, so that no index can reach what the meter adds.
type rewriter struct {
	builder
	source  *wasm.Module
	options Options

	imported, shift uint32 // functions that the source imports, and that the meter does
	fuel, stack     uint32 // globals
	shadows         []shadow
	maxPages        uint32
	grows           bool

	references map[uint32]uint32 // for a function, the global that refers to it
	helpers
	marking
	effort effort

	// Reused from function to function.
	function uint32
	body     wasm.Body
	plan     plan
}

// Rewrite validates a module's code and returns the metered module. An error
// reads on from the file's name, as those of wasm.Decode do.
func Rewrite(source *wasm.Module, options Options) (*Output, error) {
	if err := checkReservedNames(source); err != nil {
		return nil, err
	}
	// The engine would skip such an element segment in silence.
	if err := source.CheckSegments(); err != nil {
		return nil, err
	}
	if !source.UsesExceptions {
		if output, err := newRewriter(source, options).rewrite(nil); !errors.Is(err, errHasExceptions) {
			return output, err
		}
	}
	l, err := lower(source)
	if err != nil {
		return nil, err
	}
	options.Marks = options.Marks && l.out.CodeSize() <= MaxMarkedCode
	r := newRewriter(l.out, options)
	r.export(ExportThrown, wasm.KindGlobal, l.thrown)
	return r.rewrite(l.added)
}

// rewrite takes the functions, at the end of the source's, that lowering has added.
func (r *rewriter) rewrite(added []flatFunction) (*Output, error) {
	if err := r.limitMemory(); err != nil {
		return nil, err
	}
	source, options, own := r.source, r.options, uint32(len(r.source.Funcs)-len(added))
	landing := landingPrice(source)
	for index := r.imported; index < own; index++ {
		if err := source.ReadBody(index, &r.body); err != nil {
			return nil, err
		} else if r.body.UsesExceptions {
			return nil, errHasExceptions
		}
		weight := options.Bulk.weight(index - r.imported)
		r.plan.landing = landing / weight // a compiled bot would not be as large as an interpreter
		r.plan.make(source, index, &r.body)
		if err := r.effort.addFunction(index, &r.body, &r.plan); err != nil {
			return nil, err
		}
		if options.Prices.Number >= 2 {
			r.plan.refine(source, index, &r.body, options.MeasuredFrame)
		}
		r.plan.weigh(weight)
		r.function = index
		body := r.rewriteFunction(index)
		r.out.Funcs[r.moved(index)].Body = body
		if len(r.helperOrder) > maxHelpers {
			return nil, fmt.Errorf("has more than %d different table and bulk memory instructions, which is the limit", maxHelpers)
		}
	}
	for i, f := range added {
		c := new(code)
		r.pay(c, run{cost: f.price, check: f.price > maxUncheckedLeaf})
		c.bytes = append(c.bytes, f.code...)
		r.out.Funcs[r.moved(own)+uint32(i)].Body = c.finish()
	}
	r.writeHelpers()
	r.addSaveAndRestore()
	if options.Marks {
		r.effort.total -= int64(len(r.out.Funcs)) // what its global adds, which must not refuse a module
	}
	if err := r.effort.checkTotal(r.out); err != nil {
		return nil, err
	}

	output := &Output{FirstDefined: r.imported, EndDefined: own, Shift: r.shift}
	if options.ForImages { // after the check, so that no module is refused for what this adds
		r.prepareForImages()
		output.Shell = r.shell()
	}
	output.Binary = r.out.Encode()
	output.InstanceSize = r.instanceSize()
	if r.grows {
		output.MaxPages = r.maxPages
	} else if len(source.Memories) > 0 {
		output.MaxPages = source.Memories[0].Min
	}
	return output, nil
}

func (r *rewriter) instanceSize() int64 {
	const perEntry, perObject = 16, 64 // an entry may have a shadow
	size := perObject * int64(len(r.out.Globals)+len(r.out.Data))
	for _, e := range r.out.Elements {
		size += perObject * int64(1+len(e.Items))
	}
	for i, t := range r.source.Tables {
		if _, grows := r.slack[uint32(i)]; grows {
			t.Min = r.tableLimit(uint32(i))
		}
		size += perEntry * int64(t.Min)
	}
	return size
}

func checkReservedNames(m *wasm.Module) error {
	var names []string
	for _, e := range m.Exports {
		names = append(names, e.Name)
	}
	for _, i := range m.Imports() {
		names = append(names, i.String())
	}
	for _, name := range names {
		if strings.HasPrefix(name, reservedPrefix) {
			return fmt.Errorf("uses the name %.100q; names that begin with %q are reserved", name, reservedPrefix)
		}
	}
	return nil
}

func newRewriter(source *wasm.Module, options Options) *rewriter {
	r := &rewriter{
		source: source, options: options, imported: uint32(source.ImportedFuncs()),
		references: map[uint32]uint32{}, helpers: newHelpers(),
		builder: builder{types: map[string]uint32{}, out: &wasm.Module{
			Types: slices.Clone(source.Types), Funcs: slices.Clone(source.Funcs), Tables: slices.Clone(source.Tables),
			Memories: slices.Clone(source.Memories), Globals: slices.Clone(source.Globals),
			Exports: slices.Clone(source.Exports), Elements: slices.Clone(source.Elements), Data: source.Data,
		}},
	}
	r.addImport(ImportRefuel, ">")
	if options.Profile {
		r.addImport(ImportEnter, "i>")
		r.addImport(ImportLeave, ">")
	}
	r.moveFunctionIndices()

	r.fuel, r.stack = r.addVariable(wasm.I64), r.addVariable(wasm.I64)
	r.export(ExportFuel, wasm.KindGlobal, r.fuel)
	r.export(ExportStack, wasm.KindGlobal, r.stack)
	if source.Start != nil {
		r.export(ExportStart, wasm.KindFunc, r.moved(*source.Start))
	}
	r.effort.begin(source)
	r.addMarks()
	return r
}

// The meter's imports, in the order that newRewriter adds them.
func (r *rewriter) refuelFunc() uint32 { return r.imported }
func (r *rewriter) enterFunc() uint32  { return r.imported + 1 }
func (r *rewriter) leaveFunc() uint32  { return r.imported + 2 }

func (r *rewriter) addImport(name, signature string) {
	f := wasm.Func{Import: &wasm.Import{Module: ImportModule, Name: name}, Type: r.typeIndex(wasm.ParseSignature(signature))}
	r.out.Funcs = slices.Insert(r.out.Funcs, int(r.imported+r.shift), f)
	r.shift++
}

// moved returns where a function of the source is in the metered module.
func (r *rewriter) moved(function uint32) uint32 {
	if function < r.imported {
		return function
	}
	return function + r.shift
}

func (r *rewriter) moveFunctionIndices() {
	for i, e := range r.out.Elements {
		r.out.Elements[i].Items = slices.Clone(e.Items)
	}
	for in := range r.out.Constants {
		if in.Op == wasm.RefFunc {
			in.A = r.moved(in.A)
		}
	}
	for i, e := range r.out.Exports {
		if e.Kind == wasm.KindFunc {
			r.out.Exports[i].Index = r.moved(e.Index)
		}
	}
}

func (r *rewriter) limitMemory() error {
	r.maxPages = r.options.MaxPages
	if len(r.out.Memories) == 0 {
		return nil
	}
	memory := &r.out.Memories[0]
	if memory.Min > r.maxPages {
		return fmt.Errorf("starts with %s of memory; the limit is %s", pagesAsText(memory.Min), pagesAsText(r.maxPages))
	}
	if memory.HasMax {
		r.maxPages = min(r.maxPages, memory.Max)
	}
	if memory.Import == nil {
		memory.Max, memory.HasMax = r.maxPages+1, true
	}
	return nil
}

func pagesAsText(pages uint32) string {
	if pages%16 == 0 {
		return fmt.Sprintf("%d MiB", pages/16)
	}
	return fmt.Sprintf("%d KiB", pages*64)
}
