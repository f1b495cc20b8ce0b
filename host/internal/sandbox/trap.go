package sandbox

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

// trap is what an import panics with to end a move. The engine turns it into an error.
type trap string

func (t trap) Error() string { return string(t) }

// hostFailure ends a move for a reason that is not the bot's.
type hostFailure struct{ error }

const (
	maxFrames    = 16
	maxNameBytes = 200
)

// A metered module has no names, so the engine calls its functions "$index".
const engineFrame = "\n\t.$"

// explain turns the engine's error into a fault.
func (m *Module) explain(err error) *Fault {
	if failure, ok := errors.AsType[hostFailure](err); ok {
		return &Fault{Kind: FaultCancelled, Reason: failure.Error()}
	}
	message := err.Error()
	fault := &Fault{Kind: FaultTrap}
	if own, ok := errors.AsType[trap](err); ok {
		fault.Reason, message = string(own), strings.TrimPrefix(message, string(own))
	} else {
		first, _, _ := strings.Cut(message, "\n")
		fault.Reason = text.Printable(strings.TrimPrefix(first, "wasm error: "))
	}
	for _, frame := range strings.Split(message, engineFrame)[1:] {
		number, _, _ := strings.Cut(frame, "(")
		index, _ := strconv.ParseUint(number, 10, 32)
		if original, ok := m.metered.OriginalFunc(uint32(index)); ok && len(fault.Stack) < maxFrames {
			fault.Stack = append(fault.Stack, m.functionName(original))
		}
	}
	return fault
}

func (m *Module) functionName(index uint32) string {
	if name := m.names[index]; name != "" {
		return text.Shorten(text.Printable(demangle(text.Shorten(name, 4*maxNameBytes))), maxNameBytes)
	}
	return fmt.Sprint("function ", index)
}
