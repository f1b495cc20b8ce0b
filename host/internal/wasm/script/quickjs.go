package script

import (
	"errors"
	"slices"

	quickjs "github.com/aperturerobotics/go-quickjs-wasi-reactor"

	"ludus/host/internal/wasm"
)

// Where this build of QuickJS keeps things. Tests of recursion, of errors and of Math.random fail if an upgrade moves them.
const (
	contextRuntime    = 16  // JSContext.rt
	contextBacktrace  = 184 // JSContext.error_back_trace
	frameCounter      = 28  // JSStackFrame.cur_pc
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
	glue      code // gives the object that the glue shares with the launcher, as native.js describes
	scratch   code // gives the address of room for two values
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
	q.scratch = q.constant(string(make([]byte, 16)))
	shared, setShared := addGlobal(m, 0)
	q.glue = slices.Concat(shared, asJSInteger, i64(tagObject), op(i64Or))
	q.markStatements()
	if err := errors.Join(q.markLoops(), q.keepBacktraces()); err != nil {
		return nil, nil, err
	}

	const stack, asScript, asModule = 0, 0, 1
	runtime := slices.Concat(q.context(), load(contextRuntime))
	global := slices.Concat(q.context(), q.call("JS_GetGlobalObject"))
	q.countBytes(runtime)
	start := addFunction(m, ">", 1,
		q.call("_initialize"),
		i32(quickJSStack), q.call("malloc"), set(stack),
		get(stack), i32(quickJSStack), add, setStack,
		i32(0), i32(0), q.call("qjs_init_argv"), drop,
		runtime, get(stack), i32(stackMargin), add, store(runtimeStackLimit),
		runtime, pointerTo(m, q.rejectionTracker()), i32(0), q.call("JS_SetHostPromiseRejectionTracker"),
		q.context(), q.call("JS_NewObject"), op(wrapI64), setShared,
		q.set(global, "ludusGlue", q.dup(q.glue)),
		q.setFunction(global, "readline", 0, q.readline()),
		q.setFunction(q.glue, "evaluate", 3, q.evaluate()),
		q.setFunction(q.glue, "encode", 1, q.encode()),
		q.setFunction(q.glue, "decode", 1, q.decode()),
		q.set(q.glue, "randomState", q.context(), i32(contextRandom), add, asJSInteger),
		q.eval(`import "/.ludus/launcher.js"`, asModule),
		runtime, pointerTo(m, q.resolver()), pointerTo(m, q.loader()), pointerTo(m, q.find("js_module_check_attributes")), i32(0), q.call("JS_SetModuleLoaderFunc2"),
		loop, q.context(), q.call("js_std_loop"), drop, q.hook("turn"), op(wrapI64), op(wasm.BrIf), end)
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

func (q *quickJS) set(object code, name string, value ...code) code {
	return slices.Concat(q.context(), object, q.constant(name), slices.Concat(value...), q.call("JS_SetPropertyStr"), drop)
}

func (q *quickJS) dup(value ...code) code {
	return slices.Concat(q.context(), slices.Concat(value...), q.call("JS_DupValue"))
}

// rejectionTracker leaves the last rejected promise's reason for the launcher. The stock one would print it, and exit.
func (q *quickJS) rejectionTracker() uint32 {
	const reason, handled = 2, 3
	return addFunction(q.Module, "iIIii>", 0,
		q.set(q.glue, "rejection", q.dup(get(reason))),
		q.set(q.glue, "rejectionHandled", get(handled), asJSInteger))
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

// markLoops has the interpreter note its place when it polls for interrupts, at every 10,000th jump, and so at no
// cost to the others. Unaided, it notes only calls. Each such poll is followed by a move to the jump's target.
func (q *quickJS) markLoops() error {
	const target, frame = 6, 15 // locals
	poll := q.find("__js_poll_interrupts")
	return insert(q.Module, q.find("JS_CallInternal"), func(rest code) code {
		if rest[0].Op == wasm.Call && rest[0].A == poll && rest[3].Op == wasm.LocalGet && rest[3].A == target {
			return slices.Concat(get(frame), get(target), i32(1), add, store(frameCounter))
		}
		return nil
	})
}

// keepBacktraces leaves the launcher the stack of what was last thrown, since only an Error carries its own.
func (q *quickJS) keepBacktraces() error {
	const context, thrown = 0, 1
	last, setLast := addGlobal(q.Module, 0)
	wrap(q.Module, q.find("build_backtrace"), "iIIiiii>", 0, func(inner code) []code {
		return []code{
			get(0), get(1), get(2), get(3), get(4), get(5), get(6), inner,
			q.set(q.glue, "thrown", q.dup(get(thrown))),
			q.set(q.glue, "thrownStack", q.dup(get(context), loadValue(contextBacktrace))),
			get(thrown), op(wrapI64), setLast,
		}
	})
	// The interpreter makes no stack while it has one, even that of an Error which was never thrown. It tests that one's tag.
	const ownContext, exception, loadHalf = 18, 11, 0x35 // its locals, and i64.load32_u
	return insert(q.Module, q.find("JS_CallInternal"), func(rest code) code {
		if len(rest) < 2 || rest[1].Op != loadHalf || rest[1].B != contextBacktrace+4 {
			return nil
		}
		return slices.Concat(get(exception), op(wrapI64), last, op(wasm.I32Ne), when,
			get(ownContext), get(ownContext), loadValue(contextBacktrace), q.call("JS_FreeValue"),
			get(ownContext), i64(jsUndefined), storeValue(contextBacktrace), end)
	})
}

// countBytes tells QuickJS the sizes of its blocks, which it knows on other systems. It then collects when they have grown by half.
func (q *quickJS) countBytes(runtime code) {
	wrap(q.Module, q.find("js__malloc_usable_size"), "i>i", 0, func(code) []code {
		return []code{get(0), when, sizeOf(0), i32(4), sub, op(wasm.Return), end, i32(0)}
	})
	collectWhenFull(q.Module, q.find("dlmalloc"), slices.Concat(runtime, q.call("JS_RunGC")), nil)
}
