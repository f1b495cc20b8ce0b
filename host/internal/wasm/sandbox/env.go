package sandbox

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"
)

// toolchainFunctions are what AssemblyScript and Emscripten import from "env" unasked. They exist from price table 2 on.
var toolchainFunctions = map[string]hostFunction{
	"emscripten_notify_memory_growth": define("i>", func(*Instance, []uint64) {}),

	"Date.now":        define(">F", func(in *Instance, stack []uint64) { stack[0] = math.Float64bits(float64(in.now(wallClock) / 1e6)) }),
	"performance.now": define(">F", func(in *Instance, stack []uint64) { stack[0] = math.Float64bits(float64(in.clock+in.spent()) / 1e6) }),
	"seed":            define(">F", func(in *Instance, stack []uint64) { stack[0] = math.Float64bits(float64(in.random.Uint64() >> 11)) }),
	"trace":           define("iiFFFFF>", func(in *Instance, stack []uint64) { in.trace(stack[0], stack[2:2+min(uint32(stack[1]), 5)]) }),
	"console.log":     consoleFunction,
	"console.debug":   consoleFunction,
	"console.info":    consoleFunction,
	"console.warn":    consoleFunction,
	"console.error":   consoleFunction,
}

var consoleFunction = define("i>", func(in *Instance, stack []uint64) { in.trace(stack[0], nil) })

// trace logs an AssemblyScript string, and numbers after it.
func (in *Instance) trace(address uint64, numbers []uint64) {
	const bytePrices, itemsPerNumber = 8, 8 // converting costs more than copying
	line := []byte(in.assemblyScriptString(uint32(address)))
	in.pay(int64(len(line))*bytePrices*in.prices().PerByte + int64(1+len(numbers)*itemsPerNumber)*in.prices().PerItem)
	for _, bits := range numbers {
		line = strconv.AppendFloat(append(line, ' '), math.Float64frombits(bits), 'g', -1, 64)
	}
	in.log.writeLine(line)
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
	units := make([]uint16, min(int64(le.Uint32(in.memory.Bytes[address-4:])), int64(len(rest)), longest)/2)
	for i := range units {
		units[i] = le.Uint16(rest[2*i:])
	}
	return string(utf16.Decode(units))
}
