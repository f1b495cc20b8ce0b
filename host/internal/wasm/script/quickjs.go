package script

import (
	"slices"

	quickjs "github.com/aperturerobotics/go-quickjs-wasi-reactor"

	"ludus/host/internal/wasm"
)

// Where this build of QuickJS keeps things. Tests of recursion and of Math.random fail if an upgrade moves them.
const (
	contextRuntime    = 16  // JSContext.rt
	contextRandom     = 288 // JSContext.random_state
	runtimeStackLimit = 128 // JSRuntime.stack_limit
)

// The stock stack is 64 KiB, and its guard is off: some 240 calls overwrite the interpreter's data.
const (
	quickJSStack = 1 << 20
	stackMargin  = 128 << 10 // for C code that does not look at the guard
)

// quickJS is the stock build, while our glue is added to it.
type quickJS struct {
	*wasm.Module
	*names
	constants wasm.Data
}

// quickJSProgram turns the stock build, which is a library, into a program that runs our launcher.
func quickJSProgram() (module, bulk []byte, err error) {
	m, err := wasm.Decode(quickjs.QuickJSWASM)
	if err != nil {
		return nil, nil, err
	}
	q := &quickJS{Module: m, names: functionNames(m)}
	// Our constants go at the far end of the stock stack, which only the first steps use.
	const stockStack = 64 << 10
	q.constants.Offset = i32(int(m.Globals[stackPointer].Init.Bits) - stockStack)[0]
	q.markStatements()

	const stack, asScript, asModule = 0, 0, 1
	runtime := slices.Concat(q.context(), load(contextRuntime))
	q.countBytes(runtime)
	start := addFunction(m, ">", 1,
		q.call("_initialize"),
		i32(quickJSStack), q.call("malloc"), set(stack),
		get(stack), i32(quickJSStack), add, setStack,
		i32(0), i32(0), q.call("qjs_init_argv"), drop,
		runtime, get(stack), i32(stackMargin), add, store(runtimeStackLimit),
		runtime, pointerTo(m, q.rejectionTracker()), i32(0), q.call("JS_SetHostPromiseRejectionTracker"),
		q.setGlobal("readline", q.context(), pointerTo(m, q.readline()), q.constant("readline"), i32(0), i32(0), i32(0), q.call("JS_NewCFunction2")),
		q.setGlobal("ludusRandomState", q.context(), i32(contextRandom), add, asJSInteger),
		q.eval(`import "/.ludus/launcher.js"`, asModule),
		q.context(), q.call("js_std_loop"), drop,
		q.eval("ludusHost.end()", asScript))
	locate := addFunction(m, ">", 0, runtime, i32(0), store(runtimeStackLimit), q.eval("ludusHost.locate()", asScript))
	m.Data = append(m.Data, q.constants)
	bulk = q.bulk().bytes(m)
	return asLauncher(m, start, locate), bulk, q.err
}

// asJSInteger makes an i32 a JSValue, whose upper half is then the tag of an integer.
var asJSInteger = op(wasm.I64ExtendU)

func (q *quickJS) call(name string) code { return call(q.find(name)) }

func (q *quickJS) context() code { return q.call("qjs_get_context") }

// constant gives the address of a C string.
func (q *quickJS) constant(s string) code {
	address := int(q.constants.Offset.Bits) + len(q.constants.Bytes)
	q.constants.Bytes = append(q.constants.Bytes, s+"\x00"...)
	return i32(address)
}

func (q *quickJS) eval(source string, flags int) code {
	return slices.Concat(q.context(), q.constant(source), i32(len(source)), q.constant("/.ludus/start"), i32(flags), q.call("JS_Eval"), drop)
}

func (q *quickJS) setGlobal(name string, value ...code) code {
	return slices.Concat(q.context(), q.context(), q.call("JS_GetGlobalObject"), q.constant(name), slices.Concat(value...), q.call("JS_SetPropertyStr"), drop)
}

// rejectionTracker leaves the last rejected promise's reason for the launcher. The stock one would print it, and exit.
func (q *quickJS) rejectionTracker() uint32 {
	const reason, handled = 2, 3
	return addFunction(q.Module, "iIIii>", 0,
		q.setGlobal("ludusRejection", q.context(), get(reason), q.call("JS_DupValue")),
		q.setGlobal("ludusRejectionHandled", get(handled), asJSInteger))
}

// readline takes a line in one read, where the stock getline takes a call for each byte.
// The host gives one line at a time, so a read never passes a line's end.
func (q *quickJS) readline() uint32 {
	const context, line, length, piece, stdin = 0, 4, 5, 16 << 10, 0
	const loadByte = 0x2d // i32.load8_u
	last := slices.Concat(get(length), i32(-1), add)
	return addFunction(q.Module, "iIii>I", 2,
		loop,
		get(line), get(length), i32(piece), add, q.call("realloc"), set(line),
		get(line), op(wasm.I32Eqz), when, get(context), q.call("JS_ThrowOutOfMemory"), op(wasm.Return), end,
		i32(stdin), get(line), get(length), add, i32(piece), q.call("read"), get(length), add, set(length),
		get(line), last, add, op(loadByte), i32('\n'), op(wasm.I32Ne), op(wasm.BrIf),
		end,
		get(context), get(line), last, q.call("JS_NewStringLen"),
		get(line), q.call("free"))
}

// markStatements has the parser note where each statement begins. Unaided, it
// notes only some, and blames an error in a "return" or a "const" on an earlier line.
func (q *quickJS) markStatements() {
	wrap(q.Module, q.find("js_parse_statement_or_decl"), "ii>i", 0, func(inner code) []code {
		return []code{get(0), q.call("emit_source_loc"), get(0), get(1), inner}
	})
}

// countBytes tells QuickJS the sizes of its blocks, which it knows on other systems. It then collects when they have grown by half.
func (q *quickJS) countBytes(runtime code) {
	wrap(q.Module, q.find("js__malloc_usable_size"), "i>i", 0, func(code) []code {
		return []code{get(0), when, sizeOf(0), i32(4), sub, op(wasm.Return), end, i32(0)}
	})
	collectWhenFull(q.Module, q.find("dlmalloc"), slices.Concat(runtime, q.call("JS_RunGC")), nil)
}
