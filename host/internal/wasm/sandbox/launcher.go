package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

// A stock interpreter imports only WASI, so its launcher reaches the host through
// files. Results name old launchers by hash: these formats can only be added to.
type device byte

const (
	// deviceFuel reads as the fuel left in the move, in 8 bytes.
	deviceFuel device = iota + 1
	// deviceRandom reads as the next 8 bytes of the seat's stream.
	deviceRandom
	// deviceReseed takes an address and a length, of 4 bytes each, during start-up.
	// That memory is filled from the seat's stream as each match begins.
	deviceReseed
	// deviceFault takes a report, and ends the call with it.
	deviceFault
	// deviceParam takes a parameter's default, as 8 bytes, and then its name, to note that the script read it.
	deviceParam
)

// environPath has the environment, with a zero byte between variables, for an interpreter that started before there was one.
const environPath = ".ludus/environ"

var devicePaths = [...]string{
	deviceFuel: ".ludus/fuel", deviceRandom: ".ludus/random", deviceReseed: ".ludus/reseed", deviceFault: ".ludus/fault",
	deviceParam: ".ludus/param",
}

// exportLocate is called after a fault that came with no report. It is to report where the script was.
const exportLocate = "ludus_locate"

type span struct{ address, length uint32 }

func (in *Instance) readDevice(d device, stack []uint64) errno {
	var word [8]byte
	switch d {
	case deviceFuel:
		le.PutUint64(word[:], uint64(in.left()))
	case deviceRandom:
		le.PutUint64(word[:], in.random.Uint64())
	default:
		return errnoBadFile
	}
	_, result := in.scatter(word[:], stack[1], stack[2], stack[3])
	return result
}

func (in *Instance) writeDevice(d device, data []byte) {
	const mostSpans, longestReport = 32, 32 << 10
	switch p := in.program; {
	case d == deviceFault && len(data) > 0:
		panic(&report{string(data[:min(len(data), longestReport)])})
	case d == deviceParam && len(data) >= 8:
		in.askForParam(data[8:], math.Float64frombits(le.Uint64(data)))
	case d == deviceReseed && len(data) == 8 && p != nil && !p.started() && len(p.first.reseeded) < mostSpans:
		p.first.reseeded = append(p.first.reseeded, span{le.Uint32(data), le.Uint32(data[4:])})
	}
}

// reseed expands the first number of the seat's stream, and puts it back, so
// that a script then draws the same numbers as a module in its seat would.
func (in *Instance) reseed() {
	if len(in.program.first.reseeded) == 0 {
		return
	}
	stream := &putBack{first: in.random.Uint64(), rest: in.random}
	var seed [32]byte
	le.PutUint64(seed[:], stream.first)
	in.random = rand.NewChaCha8(seed)
	for _, s := range in.program.first.reseeded {
		in.draw(in.bytes(s.address, uint64(s.length)))
	}
	in.random = stream
}

// putBack is a stream whose first number has been looked at.
type putBack struct {
	first uint64
	drawn bool
	rest  Random
}

func (p *putBack) Uint64() uint64 {
	if p.drawn {
		return p.rest.Uint64()
	}
	p.drawn = true
	return p.first
}

// report is a launcher's account of a failure. Its first line is the reason.
// Each other is a call, innermost first: file, line and function, with tabs between.
// The file is empty if the interpreter knows only the function.
type report struct{ lines string }

func (r *report) Error() string { return "the launcher reported a failure" }

// read returns the reason, the script's own calls, and where the innermost of them stands.
func (r *report) read(files map[string][]byte) (reason string, stack []string, place string) {
	reason, calls, _ := strings.Cut(r.lines, "\n")
	for call := range strings.Lines(calls) {
		fields := strings.SplitN(strings.TrimSuffix(call, "\n"), "\t", 3)
		name := strings.TrimPrefix(fields[0], "/")
		source, own := files[name]
		if len(fields) < 3 || len(stack) == maxFrames {
			continue
		}
		function := text.Shorten(text.Printable(fields[2]), maxNameBytes)
		if !own {
			if name == "" && function != "" {
				stack = append(stack, function)
			}
			continue
		}
		at := name
		if number, _ := strconv.Atoi(fields[1]); number > 0 {
			at += fmt.Sprintf(":%d", number)
			if line := sourceLine(source, number); line != "" {
				at += ": " + line
			}
		}
		if at = text.Printable(at); place == "" {
			place = at
		}
		if function != "" {
			at = function + " at " + at
		}
		stack = append(stack, at)
	}
	return presentable([]byte(reason)), stack, place
}

// sourceLine looks only at the start of a file, since no fuel pays for this.
func sourceLine(source []byte, number int) string {
	const farthest, longest = 256 << 10, 120
	for line := range bytes.Lines(source[:min(len(source), farthest)]) {
		if number--; number == 0 {
			return text.Shorten(string(bytes.TrimSpace(line)), longest)
		}
	}
	return ""
}

const keepReading = "; a program must keep reading stdin, and answer every line"

// retell puts a program's fault in its author's terms.
func (in *Instance) retell(fault *Fault, err error) {
	if code, exited := errors.AsType[exit](err); exited && fault.Kind == FaultTrap {
		fault.Reason = code.Error() + keepReading
	}
	world := &in.module.spec.World
	if world.Launcher == nil || fault.Kind == FaultCancelled {
		return
	}
	if strings.HasPrefix(fault.Reason, "stack limit reached") {
		fault.Reason = "stack limit reached (runaway recursion)" // its depth counts the interpreter's calls
	}
	r, reported := errors.AsType[*report](err)
	if !reported {
		if r, err = in.locate(); r == nil {
			if failure, ok := errors.AsType[hostFailure](err); ok {
				*fault = Fault{Kind: FaultCancelled, Reason: failure.Error()}
			}
			fault.Stack = nil
			return
		}
	}
	reason, stack, place := r.read(world.Files)
	if fault.Stack = stack; fault.Kind == FaultTrap {
		if reported {
			fault.Reason = reason
		}
		if place != "" {
			fault.Reason += ", at " + place
		}
	}
}

// locate asks an interpreter that was stopped at any point, so it may well fail. The fuel is free.
func (in *Instance) locate() (*report, error) {
	const fuel = 20_000_000
	function := in.sandboxed.ExportedFunction(exportLocate)
	if function == nil {
		return nil, nil
	}
	profile := in.profile
	in.profile = nil
	in.fill(fuel)
	in.setStackTaken(0)
	_, err := function.Call(in.callContext)
	in.profile = profile
	r, _ := errors.AsType[*report](err)
	return r, err
}

// MemoryAtExit runs a program that is to exit with code 0 before it reads stdin,
// and returns its memory. That can be a Launcher's Memory, to save every bot the work.
func MemoryAtExit(ctx context.Context, binary []byte, spec Spec) ([]byte, error) {
	m := newImage(binary, spec)
	defer m.Close()
	if err := m.loadCode(ctx, binary); err != nil {
		return nil, err
	}
	in, err := m.blank(ctx)
	if err != nil {
		return nil, err
	}
	defer in.close()
	var log []string
	in.log.begin(func(line string) { log = append(log, line) })
	if err = in.startFromScratch(); err == nil {
		return nil, errors.New("it did not exit")
	} else if in.program == nil || !errors.Is(in.program.ended, exit(0)) {
		return nil, errors.Join(err, errors.New(strings.Join(log, "\n")))
	}
	return bytes.Clone(in.memory.Bytes), nil
}
