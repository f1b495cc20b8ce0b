package meter_test

import (
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// bigSwitch is a loop around a br_table, in the shape that clang gives it at
// -O0: every value in every case has a local of its own.
func bigSwitch(cases, valuesEach uint32, readAfterLoop bool) *wasm.Module {
	var code []byte
	emit := func(op wasm.Op, index uint32) { code = wasm.AppendInstr(code, wasm.Instr{Op: op, A: index}, nil) }
	labels := make([]uint32, cases)
	for i := range labels {
		labels[i] = uint32(i)
	}
	code = append(code, "\x03\x40"+strings.Repeat("\x02\x40", int(cases)+1)+"\x20\x00"...)
	code = wasm.AppendInstr(code, wasm.Instr{Op: wasm.BrTable, B: cases}, labels)

	var locals []wasm.Type
	for c := range cases {
		emit(wasm.End, 0)
		emit(wasm.LocalGet, 0)
		for range valuesEach {
			locals = append(locals, wasm.I32)
			emit(wasm.LocalSet, uint32(len(locals)))
			emit(wasm.LocalGet, uint32(len(locals)))
			emit(wasm.I32Eqz, 0)
		}
		emit(wasm.BrIf, cases-c-1)
	}
	code = append(code, "\x0b\x20\x00\x0d\x00\x0b"...)
	if readAfterLoop {
		for i := range locals {
			emit(wasm.LocalGet, uint32(i+1))
			emit(wasm.Drop, 0)
		}
	}
	return hostile.Bot(locals, string(code))
}

func TestTemporariesAreEasyToCompileAndVariablesAreNot(t *testing.T) {
	options := meter.Options{Prices: meter.PriceTable(1), MaxPages: 1}
	if _, err := meter.Rewrite(bigSwitch(1000, 36, false), options); err != nil {
		t.Errorf("an unoptimised switch %v", err)
	}
	// Now each local has to be merged at the end of every later case.
	if _, err := meter.Rewrite(bigSwitch(1000, 36, true), options); err == nil || !strings.Contains(err.Error(), "build with optimisation") {
		t.Errorf("got %v", err)
	}
}
