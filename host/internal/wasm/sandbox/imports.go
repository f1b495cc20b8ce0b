package sandbox

import (
	"context"
	"maps"
	"slices"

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
		{Module: abi.ImportModule, Name: "fuel"}:   define(">I", func(in *Instance, stack []uint64) { stack[0] = in.gauge() }),
		{Module: abi.ImportModule, Name: "log"}:    define("ii>", (*Instance).logLine),
		paramImport:                                define("iiF>F", (*Instance).importParam),
		{Module: "env", Name: "abort"}:             define("iiii>", (*Instance).abort),
	}
	for name, function := range toolchainFunctions {
		all[wasm.Import{Module: "env", Name: name}] = function
	}
	addRefereeFunctions(all)
	for name, function := range wasiFunctions() {
		all[wasm.Import{Module: wasiModule, Name: name}] = function
	}
	return all
}()

// meterFunctions are the imports that the meter adds. They cost nothing.
var meterFunctions = map[string]hostFunction{
	meter.ImportRefuel: define(">", func(in *Instance, _ []uint64) {
		in.program.rewindIfAsked()
		in.refuel()
	}),
	meter.ImportEnter: define("i>", func(in *Instance, stack []uint64) { in.profile.enter(uint32(stack[0]), in.spent()) }),
	meter.ImportLeave: define(">", func(in *Instance, _ []uint64) { in.profile.leave(in.spent()) }),
}

// provideImports gives a runtime just the functions that its module needs.
func provideImports(ctx context.Context, runtime wazero.Runtime, wanted []wasm.Import, isProgram bool) error {
	builders := map[string]wazero.HostModuleBuilder{}
	export := func(name wasm.Import, signature wasm.Signature, f api.GoFunc) {
		if builders[name.Module] == nil {
			builders[name.Module] = runtime.NewHostModuleBuilder(name.Module)
		}
		builders[name.Module].NewFunctionBuilder().WithGoFunction(f, engineTypes(signature.Params), engineTypes(signature.Results)).Export(name.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(meterFunctions)) {
		f := meterFunctions[name]
		export(wasm.Import{Module: meter.ImportModule, Name: name}, f.signature, func(ctx context.Context, stack []uint64) { f.run(instanceOf(ctx), stack) })
	}
	var relayed []string
	for _, name := range wanted {
		f := hostFunctions[name]
		if isProgram && name.Module == wasiModule {
			name.Module, relayed = relayedModule, append(relayed, name.Name)
		}
		export(name, f.signature, func(ctx context.Context, stack []uint64) {
			in := instanceOf(ctx)
			in.pay(in.prices().PerImport)
			f.run(in, stack)
		})
	}
	if len(relayed) > 0 {
		export(wasm.Import{Module: relayedModule, Name: importWait}, wasm.ParseSignature("i>i"), func(ctx context.Context, stack []uint64) {
			instanceOf(ctx).wait(ctx, uint32(stack[0]))
			stack[0] = 0
		})
	}
	for _, builder := range builders {
		if _, err := builder.Instantiate(ctx); err != nil {
			return err
		}
	}
	if len(relayed) == 0 {
		return nil
	}
	slices.Sort(relayed)
	_, err := runtime.InstantiateWithConfig(ctx, relay(slices.Compact(relayed)), wazero.NewModuleConfig().WithName(wasiModule))
	return err
}

func instanceOf(ctx context.Context) *Instance {
	if direct, ok := ctx.(*callContext); ok {
		return direct.instance
	}
	return ctx.Value(instanceKey{}).(*Instance)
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
