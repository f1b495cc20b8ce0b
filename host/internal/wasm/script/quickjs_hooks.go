package script

import (
	"slices"

	"ludus/host/internal/wasm"
)

// This is the glue by which QuickJS and the launcher call each other. It frees no name of a module, since those are few.

// A JSValue is an i64 with its tag in the upper half.
const (
	tagObject   = -1 << 32
	jsUndefined = 3 << 32
	jsException = 6 << 32
)

const wrapI64, i64Equal, i64Or wasm.Op = 0xa7, 0x51, 0x84

func i64(n int64) code { return code{{Op: wasm.I64Const, Bits: uint64(n)}} }

func loadValue(offset uint32) code  { return code{{Op: 0x29, B: offset}} } // i64.load
func storeValue(offset uint32) code { return code{{Op: 0x37, B: offset}} } // i64.store

// The parameters of a function that scripts can call, of which the last points to its arguments.
const nativeSignature, nativeArguments, firstLocal = "iIii>I", 3, 4

func argument(i uint32) code { return slices.Concat(get(nativeArguments), loadValue(8*i)) }

func (q *quickJS) setFunction(object code, name string, arguments int, function uint32) code {
	return q.set(object, name, q.context(), pointerTo(q.Module, function), q.constant(name), i32(arguments), i32(0), i32(0), q.call("JS_NewCFunction2"))
}

// hook calls one of the launcher's functions, and gives its result.
func (q *quickJS) hook(name string, arguments ...code) (steps code) {
	for i, value := range arguments {
		steps = slices.Concat(steps, q.scratch, value, storeValue(uint32(8*i)))
	}
	return slices.Concat(steps, q.context(), q.context(), q.glue, q.constant(name), q.call("JS_GetPropertyStr"),
		i64(jsUndefined), i32(len(arguments)), q.scratch, q.call("JS_Call"))
}

func (q *quickJS) jsString(local uint32) code {
	return slices.Concat(q.context(), get(local), get(local), q.call("strlen"), q.call("JS_NewStringLen"))
}

// cString sets a local to a value as UTF-8, and leaves its length in scratch. If that fails, it returns the failure.
func (q *quickJS) cString(local uint32, value, failure code) code {
	return slices.Concat(q.context(), q.scratch, value, i32(0), q.call("JS_ToCStringLen2"), set(local),
		get(local), not, when, failure, op(wasm.Return), end)
}

func (q *quickJS) freeCString(local uint32) code {
	return slices.Concat(q.context(), get(local), q.call("JS_FreeCString"))
}

// evaluate is JS_Eval, which unlike std.evalScript takes a file's name.
func (q *quickJS) evaluate() uint32 {
	const file, source = firstLocal, firstLocal + 1
	return addFunction(q.Module, nativeSignature, 2,
		q.cString(file, argument(1), i64(jsException)), q.cString(source, argument(0), i64(jsException)),
		q.context(), get(source), q.scratch, load(0), get(file), argument(2), op(wrapI64), q.call("JS_Eval"),
		q.freeCString(source), q.freeCString(file))
}

// encode and decode turn a string into UTF-8 and back, which in JavaScript would cost a hundred times the fuel.
func (q *quickJS) encode() uint32 {
	const bytes = firstLocal
	return addFunction(q.Module, nativeSignature, 1,
		q.cString(bytes, argument(0), i64(jsException)),
		q.context(), get(bytes), q.scratch, load(0), q.call("JS_NewUint8ArrayCopy"), q.freeCString(bytes))
}

func (q *quickJS) decode() uint32 {
	const bytes = firstLocal
	return addFunction(q.Module, nativeSignature, 1,
		q.context(), q.scratch, argument(0), q.call("JS_GetUint8Array"), set(bytes),
		get(bytes), not, when, i64(jsException), op(wasm.Return), end,
		q.context(), get(bytes), q.scratch, load(0), q.call("JS_NewStringLen"))
}

// resolver gives QuickJS the launcher's name for an import. An exception has no string, and so is passed on.
func (q *quickJS) resolver() uint32 {
	const from, name, resolved = 1, 2, 4
	return addFunction(q.Module, "iiii>i", 1,
		q.cString(resolved, q.hook("resolve", q.jsString(from), q.jsString(name)), i32(0)),
		q.context(), get(resolved), q.call("js_strdup"))
}

// loader asks the launcher for a module, and has the stock loader read those that it leaves.
func (q *quickJS) loader() uint32 {
	const name, opaque, attributes, module = 1, 2, 3, 4
	answer := slices.Concat(q.scratch, loadValue(0))
	return addFunction(q.Module, "iiiI>i", 1,
		q.scratch, q.hook("load", q.jsString(name)), storeValue(0),
		answer, op(wrapI64), set(module), // which is 0 for an exception
		answer, i64(jsUndefined), op(i64Equal), when,
		q.context(), get(name), get(opaque), get(attributes), q.call("js_module_loader"), set(module),
		end,
		get(module), when,
		q.hook("describe", slices.Concat(q.context(), get(module), q.call("JS_GetImportMeta")), q.jsString(name)), drop,
		end,
		get(module))
}
