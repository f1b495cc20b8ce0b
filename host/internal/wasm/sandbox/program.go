package sandbox

import (
	"context"
	"errors"
	"iter"
	"reflect"

	"github.com/tetratelabs/wazero/experimental"

	"ludus/host/internal/wasm/meter"
)

// A program is a WASI command. Its _start never returns, so it runs in a
// coroutine, which hands control back whenever it waits for stdin. The native
// stack at its first wait is part of the state that every match begins from.

const exportStart = "_start"

// program is the part of an Instance that a plain module lacks.
type program struct {
	// resume runs the program until it waits, which gives nil, or until it ends.
	resume func() (error, bool)
	stop   func()
	yield  func(error) bool
	ended  error // how _start last ended
	active bool  // whether the code that is running is the coroutine's

	message, unread []byte
	arrays          []byte // to be read after unread
	output          []byte // kept up to one byte past maxOutput
	maxOutput       int

	first     firstWait
	moved     bool // since the first wait
	fresh     bool // in a match's first move, until its first read
	rewinding bool
	rewinds   int64
}

// firstWait is where start-up ended.
type firstWait struct {
	reached bool
	binary  bool     // see deviceBinary
	arrays  []string // the same
	// stack is good for one use. It is nil on an engine that cannot restore one.
	stack                 experimental.Snapshot
	stackSize, stackTaken int64
	stackBytes            int64    // what the engine holds for it
	calls                 []uint32 // the functions in progress, if it is profiled
	generators            []generator
}

// IsProgram reports whether the bot's moves are lines of text, and not binary messages.
func (m *Image) IsProgram() bool { return m.isProgram }

// TakesBinary reports whether a program has asked for its messages in binary.
func (in *Instance) TakesBinary() bool { return in.program.first.binary }

// TakesArrays returns the fields that a program has asked for as arrays. Its messages are then a line, and their bytes after it.
func (in *Instance) TakesArrays() []string { return in.program.first.arrays }

// started reports whether this is a program whose start-up is over.
func (p *program) started() bool { return p != nil && p.first.reached }

// instanceKey finds the instance in a program's context, which the engine wraps.
type instanceKey struct{}

func newProgram(in *Instance) *program {
	p, start := new(program), in.sandboxed.ExportedFunction(exportStart)
	ctx := context.WithValue(experimental.WithSnapshotter(context.Background()), instanceKey{}, in)
	p.resume, p.stop = iter.Pull(func(yield func(error) bool) {
		// A snapshot can be restored only within a call of the function that it came from.
		for p.yield = yield; ; {
			err := start.CallWithStack(ctx, nil)
			if err == nil {
				err = exit(0)
			}
			if !yield(err) {
				return
			}
		}
	})
	return p
}

// CallWithStack lets Instance.call treat a stretch between two waits as a function.
func (p *program) CallWithStack(context.Context, []uint64) error {
	p.active = true
	p.ended, _ = p.resume()
	p.active = false
	return p.ended
}

// startProgram runs a program up to its first wait.
func (in *Instance) startProgram() error {
	in.program = newProgram(in)
	if section := in.sandboxed.ExportedFunction(meter.ExportStart); section != nil {
		if err := in.startStep(section, startSection); err != nil {
			return err
		}
	}
	if in.module.spec.Profile {
		in.profile = newProfile()
	}
	if err := in.startStep(in.program, "the code before its first read of stdin"); err != nil {
		return err
	}
	if in.profile != nil {
		in.program.first.calls, in.profile = in.profile.calls(), nil
	}
	in.startUp = StartUp{Fuel: in.module.spec.Limits.FuelAtStart - in.allowance, Memory: in.MemorySize()}
	return nil
}

var errStopped = hostFailure{errors.New("the program was stopped")}

// wait comes before each fd_read of a program, and holds it until there is something to read.
func (in *Instance) wait(ctx context.Context, fd uint32) {
	p := in.program
	if fd != stdin || len(p.unread) > 0 {
		return
	} else if !p.active {
		panic(trap("read stdin outside " + exportStart))
	}
	if !p.first.reached {
		p.first.reached, p.first.stackSize, p.first.stackTaken = true, in.stackSize, in.stackTaken()
		p.first.stack = snapshotStack(ctx)
		p.first.stackBytes = sizeOf(p.first.stack, 2*in.stackSize)
	} else if p.rewinding {
		p.rewinding, p.first.stack = false, snapshotStack(ctx)
	}
	if !p.yield(nil) {
		panic(errStopped)
	}
	p.rewindIfAsked()
}

// snapshotStack returns nil on the interpreter, which keeps part of its state on Go's own stack.
func snapshotStack(ctx context.Context) experimental.Snapshot {
	if engine := experimental.GetSnapshotter(ctx); reflect.TypeOf(engine).String() == "*wazevo.callEngine" {
		return engine.Snapshot()
	}
	return nil
}

// sizeOf returns the bytes in a snapshot, or else the bound. An interpreter's stack is far smaller than the meter counts it.
func sizeOf(snapshot experimental.Snapshot, bound int64) int64 {
	if snapshot != nil {
		if stack := reflect.ValueOf(snapshot).Elem().FieldByName("stack"); stack.Kind() == reflect.Slice {
			return int64(stack.Len())
		}
	}
	return bound
}

// rewindIfAsked does not return if so: the program finds itself back in its first wait, and is told to wait again.
func (p *program) rewindIfAsked() {
	if p != nil && p.rewinding {
		p.first.stack.Restore([]uint64{waitAgain})
	}
}

var errRenew = errors.New("the program needs a new instance")

// rewind puts a program's native stack back. An error means that the instance is of no more use.
func (in *Instance) rewind() error {
	p := in.program
	if !p.moved {
		return nil
	}
	// The engine makes each copy of a stack 16 bytes longer than the last. Once
	// that has cost about as much as a start-up, a new instance is cheaper.
	const fuelPerByte, fuelPerInstance = 4, 1 << 22 // roughly, in time
	p.rewinds++
	if wasted := 8 * p.rewinds * p.rewinds; p.first.stack == nil || (wasted-in.startUp.Memory)*fuelPerByte > in.startUp.Fuel+fuelPerInstance {
		return errRenew
	}
	// After a fault _start is called anew, and with no fuel its first act is to ask the host for some.
	in.pour(-1)
	in.profile, p.unread, p.moved, p.rewinding = nil, nil, false, true
	if err := p.CallWithStack(in.callContext, nil); err != nil || p.rewinding {
		return errRenew
	}
	in.stackSize = p.first.stackSize // a larger one, from the match, is gone
	return nil
}

// stackUpkeep pays for the copy of the native stack that every match needs.
func (p *program) stackUpkeep() int64 {
	const bytesPerFuel = 8
	return p.first.stackSize / bytesPerFuel
}

// footprint is the bytes of an idle program's stack, its spare one, the coroutine and the buffers.
func (p *program) footprint() int64 {
	const coroutine = 16 << 10
	return 2*p.first.stackBytes + coroutine + int64(cap(p.message)+cap(p.output))
}

// seatProgram gives a program the counter and the profile that go with its native stack.
func (in *Instance) seatProgram() {
	first := &in.program.first
	in.setStackTaken(first.stackTaken)
	for _, function := range first.calls {
		in.profile.enter(function, 0)
	}
}
