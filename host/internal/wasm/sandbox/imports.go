package sandbox

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"unicode/utf16"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"ludus/abi"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// hostFunction is something that a bot may import. It finds its arguments in
// stack, and leaves its result at the start.
type hostFunction struct {
	signature wasm.Signature
	run       func(in *Instance, stack []uint64)
}

func define(signature string, run func(*Instance, []uint64)) hostFunction {
	return hostFunction{wasm.ParseSignature(signature), run}
}

var hostFunctions = func() map[wasm.Import]hostFunction {
	all := map[wasm.Import]hostFunction{
		{Module: abi.ImportModule, Name: "random"}: define(">I", func(in *Instance, stack []uint64) { stack[0] = in.random.Uint64() }),
		{Module: abi.ImportModule, Name: "fuel"}:   define(">I", func(in *Instance, stack []uint64) { stack[0] = uint64(in.left()) }),
		{Module: abi.ImportModule, Name: "log"}:    define("ii>", (*Instance).logLine),
		{Module: "env", Name: "abort"}:             define("iiii>", (*Instance).abort),
	}
	for name, function := range wasiFunctions() {
		all[wasm.Import{Module: wasiModule, Name: name}] = function
	}
	return all
}()

// meterFunctions are the imports that the meter adds. They cost nothing.
var meterFunctions = map[string]hostFunction{
	meter.ImportRefuel: define(">", func(in *Instance, _ []uint64) { in.refuel() }),
	meter.ImportEnter:  define("i>", func(in *Instance, stack []uint64) { in.profile.enter(uint32(stack[0]), in.spent()) }),
	meter.ImportLeave:  define(">", func(in *Instance, _ []uint64) { in.profile.leave(in.spent()) }),
}

// provideImports gives a runtime just the functions that its module needs.
func provideImports(ctx context.Context, runtime wazero.Runtime, wanted []wasm.Import) error {
	builders := map[string]wazero.HostModuleBuilder{}
	provide := func(name wasm.Import, f hostFunction, paid bool) {
		if builders[name.Module] == nil {
			builders[name.Module] = runtime.NewHostModuleBuilder(name.Module)
		}
		builders[name.Module].NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
			in := ctx.(*callContext).instance
			if paid {
				in.pay(in.prices().PerImport)
			}
			f.run(in, stack)
		}), engineTypes(f.signature.Params), engineTypes(f.signature.Results)).Export(name.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(meterFunctions)) {
		provide(wasm.Import{Module: meter.ImportModule, Name: name}, meterFunctions[name], false)
	}
	for _, name := range wanted {
		provide(name, hostFunctions[name], true)
	}
	for _, builder := range builders {
		if _, err := builder.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

func engineTypes(types []wasm.Type) []api.ValueType {
	converted := make([]api.ValueType, len(types))
	for i, t := range types {
		converted[i] = api.ValueType(t)
	}
	return converted
}

// paidBytes returns the bytes that an address and a length point at, once they are paid for.
func (in *Instance) paidBytes(address, length uint32) []byte {
	bytes := in.bytes(address, uint64(length))
	in.pay(int64(length) * in.prices().PerByte)
	return bytes
}

func (in *Instance) logLine(stack []uint64) {
	in.log.writeLine(in.paidBytes(uint32(stack[0]), uint32(stack[1])))
}

// abort is how AssemblyScript fails: abort(message, file, line, column).
func (in *Instance) abort(stack []uint64) {
	reason := "abort"
	if message := in.assemblyScriptString(uint32(stack[0])); message != "" {
		reason += ": " + message
	}
	if file := in.assemblyScriptString(uint32(stack[1])); file != "" {
		reason += fmt.Sprintf(" at %s:%d:%d", file, uint32(stack[2]), uint32(stack[3]))
	}
	in.log.writeLine([]byte(reason))
	panic(trap(presentable([]byte(reason))))
}

// assemblyScriptString reads the start of UTF-16 text that follows its length in bytes. A bad pointer gives none.
func (in *Instance) assemblyScriptString(address uint32) string {
	const longest = 400
	if address < 4 || int64(address) > in.MemorySize() {
		return ""
	}
	rest := in.memory.Bytes[address:]
	units := make([]uint16, min(int64(binary.LittleEndian.Uint32(in.memory.Bytes[address-4:])), int64(len(rest)), longest)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(rest[2*i:])
	}
	return string(utf16.Decode(units))
}
