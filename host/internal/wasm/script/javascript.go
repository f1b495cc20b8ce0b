package script

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	quickjs "github.com/aperturerobotics/go-quickjs-wasi-reactor"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/pack"
)

//go:embed launchers/launcher.js
var javaScriptLauncher []byte

// javaScript is built when it is first wanted, which takes a few milliseconds.
var javaScript = sync.OnceValues(func() (*Runtime, error) {
	module, err := quickJSProgram()
	if err != nil {
		return nil, err
	}
	sdk, err := sdkFiles("sdk/javascript", ".js")
	if err != nil {
		return nil, err
	}
	parts := map[string][]byte{moduleFile: module, filesFolder + ".ludus/launcher.js": javaScriptLauncher}
	for name, source := range sdk {
		parts[filesFolder+".ludus/sdk/"+name] = source
		// QuickJS looks for a bare name, such as "ludus/gladiators", as a file in the working folder.
		bare := strings.TrimSuffix("ludus/"+strings.TrimSuffix(name, ".js"), "/index")
		parts[filesFolder+bare+aliasSuffix] = fmt.Appendf(nil,
			"import * as all from %[1]q;\nexport * from %[1]q;\nexport default all.default ?? all;\n", "/.ludus/sdk/"+name)
	}
	if err := pack.CleanScripts(parts); err != nil {
		return nil, err
	}
	return assemble(about{Language: pack.JavaScript, Title: "QuickJS-NG " + strings.TrimPrefix(quickjs.Version, "v")}, parts)
})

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

// quickJSProgram turns the stock build, which is a library, into a program that runs our launcher.
func quickJSProgram() ([]byte, error) {
	m, err := wasm.Decode(quickjs.QuickJSWASM)
	if err != nil {
		return nil, err
	}
	c := func(name string) code {
		index, found := m.Export(name, wasm.KindFunc)
		if !found {
			err = fmt.Errorf("QuickJS does not export %s", name)
		}
		return call(index)
	}

	markStatements(m)

	// Our constants go at the far end of the stock stack, which only the first steps use.
	const stockStack = 64 << 10
	constants := &wasm.Data{Offset: i32(int(m.Globals[stackPointer].Init.Bits) - stockStack)[0]}
	constant := func(s string) code {
		address := int(constants.Offset.Bits) + len(constants.Bytes)
		constants.Bytes = append(constants.Bytes, s+"\x00"...)
		return i32(address)
	}
	context := c("qjs_get_context")
	runtime := slices.Concat(context, load(contextRuntime))
	const asScript, asModule = 0, 1
	eval := func(source string, flags int) code {
		return slices.Concat(context, constant(source), i32(len(source)), constant("/.ludus/start"), i32(flags), c("JS_Eval"), drop)
	}
	setGlobal := func(name string, value ...code) code {
		return slices.Concat(context, context, c("JS_GetGlobalObject"), constant(name), slices.Concat(value...), c("JS_SetPropertyStr"), drop)
	}

	// The stock tracker would print a rejection that nobody handled, and exit. Ours leaves it for the launcher.
	const paramReason, paramHandled = 2, 3
	tracker := addFunction(m, "iIIii>",
		setGlobal("ludusRejection", context, get(paramReason), c("JS_DupValue")),
		setGlobal("ludusRejectionHandled", get(paramHandled), op(wasm.I64ExtendU)))
	table := &m.Tables[0]
	trackerPointer := i32(int(table.Min))
	m.Elements = append(m.Elements, wasm.Element{Type: wasm.FuncRef, Offset: trackerPointer[0], Items: code{{Op: wasm.RefFunc, A: tracker}}})
	table.Min, table.Max = table.Min+1, table.Max+1

	const stack = 0
	start := addFunction(m, ">",
		c("_initialize"),
		i32(quickJSStack), c("malloc"), set(stack),
		get(stack), i32(quickJSStack), op(wasm.I32Add), setStack,
		i32(0), i32(0), c("qjs_init_argv"), drop,
		runtime, get(stack), i32(stackMargin), op(wasm.I32Add), store(runtimeStackLimit),
		runtime, trackerPointer, i32(0), c("JS_SetHostPromiseRejectionTracker"),
		setGlobal("ludusRandomState", context, i32(contextRandom), op(wasm.I32Add), op(wasm.I64ExtendU)),
		eval(`import "/.ludus/launcher.js"`, asModule),
		context, c("js_std_loop"), drop,
		eval("ludusHost.end()", asScript))
	locate := addFunction(m, ">", runtime, i32(0), store(runtimeStackLimit), eval("ludusHost.locate()", asScript))
	m.Data = append(m.Data, *constants)
	return asLauncher(m, start, locate), err
}

// markStatements has the parser note where each statement begins. Unaided, it
// notes only some, and blames an error in a "return" or a "const" on an earlier line.
func markStatements(m *wasm.Module) {
	indices := map[string]uint32{}
	for index, name := range m.Names {
		indices[name] = index
	}
	parse := indices["js_parse_statement_or_decl"]
	wrapper := addFunction(m, "ii>i", get(0), call(indices["emit_source_loc"]), get(0), get(1), call(uint32(len(m.Funcs))))
	m.Funcs[parse], m.Funcs[wrapper] = m.Funcs[wrapper], m.Funcs[parse]
}
