package findings

import (
	"slices"
	"strings"

	"ludus/host/internal/analysis/check"
)

// advice returns what to do about a fault whose cause lies in a language's runtime, where its author would not look.
func advice(n check.Incident) string {
	calls := func(prefixes ...string) bool {
		return slices.ContainsFunc(n.Stack, func(function string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
		})
	}
	logged := func(phrase string) bool {
		return slices.ContainsFunc(n.Log, func(line string) bool { return strings.Contains(line, phrase) })
	}
	switch isGo := calls("runtime.", "main.", "wasm_pc_f_loop"); {
	case n.Kind == "fuel" && calls("runtime.gcBgMarkWorker", "runtime.gcDrain", "runtime.gcAssistAlloc", "runtime.gcStart", "runtime.gcMark", "runtime.bgsweep"):
		return "Go's garbage collector was running, and its work grows with all that start-up built. Reuse buffers\n" +
			"instead of making new ones in each move. Or call debug.SetGCPercent(-1) in init, if one match's\n" +
			"garbage fits the memory limit: every match begins with the memory that start-up left."
	case n.Kind == "fuel" && isGo:
		return "If it waits for a timer or a context's deadline: those never fire while a loop is busy, since nothing\n" +
			"interrupts a goroutine here. Stop the search when ludus.Fuel() is low."
	case n.Kind == "trap" && logged("time not implemented on this platform"):
		return "Rust has no clock on wasm32-unknown-unknown. Stop the search when ludus::fuel() is low."
	case n.Reason == "out of bounds memory access" && !isGo:
		return "Besides a bad pointer, a full stack does this: a large local value, or deep recursion. A project from\n" +
			"'ludus new' has a stack of 64 KiB, or more if its game's messages are large. Raise it in\n" +
			".cargo/config.toml (Rust), compile_flags.txt (C) or build.zig (Zig), or keep large values on the heap."
	}
	return ""
}
