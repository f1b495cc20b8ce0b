package sandbox

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"ludus/abi"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

// instantiate returns a new instance that has run its start-up.
func (m *Image) instantiate(ctx context.Context, log Log) (*Instance, error) {
	linear, err := memory.New(int(m.minPages)*wasm.PageSize, int(m.metered.MaxPages)*wasm.PageSize)
	if err != nil {
		return nil, err
	}
	in := &Instance{module: m, ctx: ctx, memory: linear, random: rand.NewChaCha8([32]byte{})}
	in.callContext = &callContext{context.Background(), in}
	in.log.begin(log)

	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return engineMemory{in} })
	in.guest, err = m.runtime.InstantiateModule(experimental.WithMemoryAllocator(context.Background(), allocator),
		m.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		in.guest, err = nil, fmt.Errorf("cannot be instantiated: %w", err)
	} else if err = in.start(); err == nil {
		err = in.save()
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// engineMemory lends an instance's memory to the engine.
type engineMemory struct{ in *Instance }

func (e engineMemory) Reallocate(size uint64) []byte {
	if !e.in.startState.shrinking {
		if err := e.in.memory.Resize(int(size)); err != nil {
			// Telling the bot that it cannot grow would let the machine change a result.
			panic(hostFailure{err})
		}
	}
	return e.in.memory.Bytes
}

func (engineMemory) Free() {} // Instance.close does it, even if instantiation fails

func (in *Instance) start() error {
	spec := in.module.spec
	in.fuelCounter = in.guest.ExportedGlobal(meter.ExportFuel).(api.MutableGlobal)
	in.stackCounter = in.guest.ExportedGlobal(meter.ExportStack).(api.MutableGlobal)
	in.move = in.guest.ExportedFunction(spec.Export)
	in.allowance = spec.Limits.FuelAtStart

	for _, step := range []struct{ export, title string }{
		{meter.ExportStart, "its start section"}, {abi.ExportInitialize, abi.ExportInitialize}, {abi.ExportBuffer, abi.ExportBuffer},
	} {
		function := in.guest.ExportedFunction(step.export)
		if function == nil {
			continue
		}
		in.arguments[0] = uint64(spec.BufferSize)
		switch _, fault := in.call(function, in.allowance); {
		case fault == nil:
		case fault.Kind == FaultFuel:
			return &Refusal{Reason: fmt.Sprintf("ran out of fuel in %s: start-up may use %d (fuel_at_start)", step.title, spec.Limits.FuelAtStart), Stack: fault.Stack}
		case fault.Kind == FaultTrap:
			return &Refusal{Reason: fmt.Sprintf("trapped in %s: %s", step.title, fault.Reason), Stack: fault.Stack}
		case in.ctx.Err() != nil:
			return in.ctx.Err()
		default:
			return errors.New(fault.Reason)
		}
	}

	address := uint32(in.arguments[0])
	if int64(address)+int64(spec.BufferSize) > in.MemorySize() {
		return &Refusal{Reason: fmt.Sprintf("returned a bad address from %s: %d bytes at %#x do not fit its memory of %d",
			abi.ExportBuffer, spec.BufferSize, address, in.MemorySize())}
	}
	in.buffer = int(address)
	in.startUp = StartUp{Fuel: spec.Limits.FuelAtStart - in.allowance, Memory: in.MemorySize()}
	return nil
}
