package sandbox

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"ludus/abi"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

// instantiate returns a new instance in the image's state.
func (m *Image) instantiate(ctx context.Context) (*Instance, error) {
	in, err := m.blank(ctx)
	if err != nil {
		return nil, err
	}
	if !m.isProgram {
		err = in.resume()
	} else if err = in.startFromScratch(); err == nil {
		// A native stack is not portable. Start-up repeats exactly, so its memory can still be shared.
		err = in.settle()
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// runStartUp fills in the image's state, and returns the instance that holds its memory.
func (m *Image) runStartUp(ctx context.Context) (*Instance, error) {
	in, err := m.blank(ctx)
	if err != nil {
		return nil, err
	}
	const keptLines = 40
	var lines []string
	in.log.begin(func(line string) { lines = append(lines[max(0, len(lines)-keptLines+1):], line) })

	references := in.gatherReferences()
	if err = in.startFromScratch(); err == nil {
		m.state, err = references.capture()
	}
	if refusal, ok := err.(*Refusal); ok { //nolint:errorlint // made just now, never wrapped
		refusal.Log = lines
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// startFromScratch runs start-up on a blank instance, and saves what it leaves outside memory.
func (in *Instance) startFromScratch() error {
	if !in.onLoan {
		if err := in.adopt(in.module.initial); err != nil {
			return err
		}
	} else if err := errors.Join(in.memory.Resize(in.module.base.image.Size()), in.tellEngineOfMemory()); err != nil {
		return err
	}
	in.descriptors = in.module.files.firstDescriptors()
	if err := in.start(); err != nil {
		return err
	}
	return in.save()
}

// blank returns an instance that has run no code, and whose memory is all zeros or else the base.
func (m *Image) blank(ctx context.Context) (in *Instance, err error) {
	in = &Instance{module: m, ctx: ctx, random: startStream(), onLoan: m.base != nil}
	if in.onLoan {
		in.memory, err = m.base.lend()
	} else {
		in.memory, err = newMemory(m.initial.Size(), int(m.metered.MaxPages)*wasm.PageSize, m.spec.memoryMethod())
	}
	if err != nil {
		return nil, err
	}
	in.callContext = &callContext{context.Background(), in}
	if in.sandboxed, err = m.newSandboxed(engineMemory{in}); err != nil {
		in.freeMemory()
		return nil, err
	}
	in.fuelCounter = in.sandboxed.ExportedGlobal(meter.ExportFuel).(api.MutableGlobal)
	in.stackCounter = in.sandboxed.ExportedGlobal(meter.ExportStack).(api.MutableGlobal)
	in.marks, _ = in.sandboxed.ExportedGlobal(meter.ExportMarks).(api.MutableGlobal)
	in.thrown, _ = in.sandboxed.ExportedGlobal(meter.ExportThrown).(api.MutableGlobal)
	in.move = in.sandboxed.ExportedFunction(m.spec.Export)
	return in, nil
}

func (c *code) newSandboxed(linear experimental.LinearMemory) (api.Module, error) {
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return linear })
	sandboxed, err := c.runtime.InstantiateModule(experimental.WithMemoryAllocator(context.Background(), allocator),
		c.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, fmt.Errorf("cannot be instantiated: %w", err)
	}
	return sandboxed, nil
}

func newMemory(size, limit int, method memory.Method) (linear *memory.Memory, err error) {
	err = process.retry(func() (err error) {
		linear, err = memory.New(size, limit, method)
		return err
	})
	return linear, err
}

// engineMemory lends an instance's memory to the engine.
type engineMemory struct{ in *Instance }

func (e engineMemory) Reallocate(size uint64) []byte {
	if !e.in.startState.resized {
		if err := process.retry(func() error { return e.in.memory.Resize(int(size)) }); err != nil {
			// Telling the bot that it cannot grow would let the machine change a result.
			panic(hostFailure{err})
		}
	}
	return e.in.memory.Bytes
}

func (engineMemory) Free() {} // Instance.close does it

func (in *Instance) start() error {
	spec := in.module.spec
	in.allowance = spec.Limits.FuelAtStart
	if spec.otherStart {
		in.random, in.dates.Shift = rand.NewChaCha8([32]byte{1}), [2]int64{otherDate, otherDate}
	}
	if in.module.isProgram {
		return in.startProgram()
	}
	for _, step := range []struct{ export, title string }{
		{meter.ExportStart, startSection}, {abi.ExportInitialize, abi.ExportInitialize}, {abi.ExportBuffer, abi.ExportBuffer},
	} {
		if function := in.sandboxed.ExportedFunction(step.export); function != nil {
			in.arguments[0] = uint64(spec.BufferSize)
			if err := in.startStep(function, step.title); err != nil {
				return err
			}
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

const startSection = "its start section"

func (in *Instance) startStep(function callable, title string) error {
	switch _, fault := in.call(function, in.allowance); {
	case fault == nil:
		return nil
	case fault.Kind == FaultFuel:
		limit := in.module.spec.Limits.FuelAtStart
		return &Refusal{Reason: fmt.Sprintf("ran out of fuel in %s: start-up may use %d (fuel_at_start)", title, limit), Stack: fault.Stack}
	case fault.Kind == FaultTrap && in.module.spec.World.Launcher != nil:
		return &Refusal{Reason: "cannot start: " + fault.Reason, Stack: fault.Stack}
	case fault.Kind == FaultTrap && strings.HasSuffix(fault.Reason, keepReading):
		// A linker drops a command's other exports, so this may have been meant as a bot with a move function.
		return &Refusal{Reason: fmt.Sprintf("trapped in %s: %s. Has it a move function instead? %s", title, fault.Reason, reactorFlags), Stack: fault.Stack}
	case fault.Kind == FaultTrap:
		return &Refusal{Reason: fmt.Sprintf("trapped in %s: %s", title, fault.Reason), Stack: fault.Stack}
	case in.ctx.Err() != nil:
		return in.ctx.Err()
	default:
		return errors.New(fault.Reason)
	}
}
