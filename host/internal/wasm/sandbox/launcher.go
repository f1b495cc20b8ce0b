package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
	// deviceGenerator takes what noteGenerator describes, during start-up.
	deviceGenerator
	// deviceBinary takes anything, during start-up, as a request for messages in binary. Replies stay JSON.
	// "arrays" and the names of fields, each after a space, asks for just those.
	deviceBinary
	// deviceLog is what a file is that is opened for writing. It has no path.
	deviceLog
)

// deviceFiles are in the order of their inodes.
func deviceFiles(w *World) []node {
	file := func(name string, d device) node { return node{path: ".ludus/" + name, kind: typeDevice, device: d} }
	return []node{
		file("fuel", deviceFuel), file("random", deviceRandom), file("reseed", deviceReseed), file("fault", deviceFault), file("param", deviceParam),
		// The environment has a zero byte between variables. It is for an interpreter that started before there was one.
		{path: ".ludus/environ", kind: typeRegular, data: []byte(strings.Join(w.Env, "\x00"))},
		file("generator", deviceGenerator), file("binary", deviceBinary), {path: ".ludus/messages", kind: typeRegular, data: w.Messages},
	}
}

// exportLocate is called after a fault that came with no report. It is to report where the script was.
const exportLocate = "ludus_locate"

func (in *Instance) readDevice(d device, stack []uint64) errno {
	var word [8]byte
	switch d {
	case deviceFuel:
		le.PutUint64(word[:], in.gauge())
	case deviceRandom:
		le.PutUint64(word[:], in.random.Uint64())
	default:
		return errnoBadFile
	}
	_, result := in.scatter(word[:], stack[1], stack[2], stack[3])
	return result
}

func (in *Instance) writeDevice(d device, data []byte) {
	const mostSpans, longestReport, longestNames = 32, 32 << 10, 1 << 10
	switch p := in.program; {
	case d == deviceFault && len(data) > 0:
		panic(&report{string(data[:min(len(data), longestReport)])})
	case d == deviceParam && len(data) >= 8:
		in.askForParam(data[8:], math.Float64frombits(le.Uint64(data)))
	case d == deviceLog:
		in.log.write(data)
	case p == nil || p.started():
	case d == deviceBinary && bytes.HasPrefix(data, []byte("arrays ")):
		p.first.arrays = strings.Split(string(data[:min(len(data), longestNames)]), " ")[1:]
	case d == deviceBinary:
		p.first.binary = true
	case d == deviceGenerator:
		in.noteGenerator(data)
	case d == deviceReseed && len(data) == 8 && len(p.first.generators) < mostSpans:
		p.first.generators = append(p.first.generators, generator{address: le.Uint32(data), length: le.Uint32(data[4:]), unseeded: true})
		in.dates.Read[wallClock] = false // the interpreter read it for this generator's seed, and the script is yet to run
	}
}

// report is a launcher's account of a failure. Its first line is the reason.
// Each other is a call, innermost first: file, line and function, with tabs between.
// The file is empty if the interpreter knows only the function. After a zero byte
// comes the report of what caused this failure, in the same form.
type report struct{ lines string }

func (r *report) Error() string { return "the launcher reported a failure" }

// read returns the script's own calls, and the reason with where the innermost of them stands. Causes follow in both.
// A reason that is not empty stands in place of the launcher's.
func (r *report) read(files map[string][]byte, reason string) (told string, stack []string) {
	const mostCauses = 3
	for i, part := range strings.SplitN(r.lines, "\n\x00", 1+mostCauses) {
		what, lines, _ := strings.Cut(part, "\n")
		what = presentable([]byte(what))
		if i == 0 {
			told = cmp.Or(reason, what)
		} else {
			told, stack = told+"; caused by "+what, append(stack, "caused by "+what)
		}
		calls, place := ownCalls(lines, files)
		if stack = append(stack, calls...); place != "" {
			told += ", at " + place
		}
	}
	return told, stack
}

func ownCalls(calls string, files map[string][]byte) (stack []string, place string) {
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
	return stack, place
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
	reason := fault.Reason
	if reported {
		reason = ""
	}
	if reason, fault.Stack = r.read(world.Files, reason); fault.Kind == FaultTrap {
		fault.Reason = reason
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
	} else if err := m.findBase(); err != nil {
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
