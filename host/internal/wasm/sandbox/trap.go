package sandbox

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ludus/host/internal/text"
	"ludus/host/internal/wasm/meter"
)

// trap is what an import panics with to end a move. The engine turns it into an error.
type trap string

func (t trap) Error() string { return string(t) }

// hostFailure ends a move for a reason that is not the bot's.
type hostFailure struct{ error }

const reasonTooDeep = "calls nest deeper than this engine can follow (the interpreter stops at 2,000); use the compiler"

const (
	maxFrames    = 16
	maxNameBytes = 200
)

// A metered module has no names, so the engine calls its functions "$index".
const engineFrame = "\n\t.$"

// explain turns the engine's error into a fault.
func (m *Image) explain(err error) *Fault {
	if failure, ok := errors.AsType[hostFailure](err); ok {
		return &Fault{Kind: FaultCancelled, Reason: failure.Error()}
	}
	reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
	if own, ok := errors.AsType[trap](err); ok {
		reason = string(own)
	} else if code, ok := errors.AsType[exit](err); ok {
		reason = code.Error()
	} else if reason == "stack overflow" && m.spec.priceTable().Number >= 2 {
		// The engine's own limit is no result, since the other engine would have gone on.
		return &Fault{Kind: FaultCancelled, Reason: reasonTooDeep}
	}
	return &Fault{Kind: FaultTrap, Reason: text.Printable(reason), Stack: m.stackOf(err)}
}

// takeThrown returns the exception that was on its way when a call ended, or 0.
func (in *Instance) takeThrown() uint32 {
	if in.thrown == nil {
		return 0
	}
	thrown := uint32(in.thrown.Get())
	in.thrown.Set(0)
	return thrown
}

func (m *Image) explainThrown(thrown uint32, err error) *Fault {
	reason, thrower, named := meter.ReadThrown(thrown)
	if !named {
		return &Fault{Kind: FaultTrap, Reason: reason, Stack: m.stackOf(err)}
	}
	name := m.functionName(thrower)
	return &Fault{Kind: FaultTrap, Reason: reason + ", thrown in " + name, Stack: []string{name}}
}

// stackOf returns the bot's functions that were running when a call failed, if it did.
// A bot cannot forge a frame, since the text that it gives a trap has no line breaks.
func (m *Image) stackOf(err error) (stack []string) {
	if err == nil {
		return nil
	}
	for _, frame := range strings.Split(err.Error(), engineFrame)[1:] {
		number, _, _ := strings.Cut(frame, "(")
		index, _ := strconv.ParseUint(number, 10, 32)
		if original, ok := m.metered.OriginalFunc(uint32(index)); ok && len(stack) < maxFrames {
			stack = append(stack, m.functionName(original))
		}
	}
	return stack
}

func (m *Image) functionName(index uint32) string {
	if name := m.names[index]; name != "" {
		return text.Shorten(text.Printable(demangle(text.Shorten(name, 4*maxNameBytes))), maxNameBytes)
	}
	return fmt.Sprint("function ", index)
}
