package meter_test

import (
	"fmt"
	"slices"
	"testing"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

// Each of these fails without its part of miscompiled.go, on amd64 or arm64 as that file says.

// checkAll generates a move that writes down many results, none of which may trap.
func checkAll(t *testing.T, seed uint64, crowded bool, write func(g *generator, record func(t wasm.Type, compute func()))) {
	trapped := checkGenerated(t, seed, crowded, func(g *generator) {
		address := 2 * localsAddress
		write(g, func(t wasm.Type, compute func()) {
			address += 16
			g.emit(i32(address))
			compute()
			g.emit(op(stores[slices.Index(valueTypes, t)]))
		})
	})
	if trapped {
		t.Errorf("seed %d trapped", seed)
	}
}

func integer(t wasm.Type, n int64) wasm.Instr {
	if t == wasm.I32 {
		return i32(int(int32(n)))
	}
	return wasm.Instr{Op: wasm.I64Const, Bits: uint64(n)}
}

// hidden leaves an integer whose value the engine cannot know.
func (g *generator) hidden(t wasm.Type, n int64) {
	variable := slices.Index(valueTypes, t)
	g.emit(i32(1024), integer(t, n), op(stores[variable]), i32(1024), op(loads[variable]))
}

func TestRemainders(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		checkAll(t, seed, true, func(g *generator, record func(wasm.Type, func())) {
			for _, rem := range []wasm.Op{0x6f, 0x70, 0x81, 0x82} {
				t := rem.Signature().Results[0]
				for _, pair := range [][2]int64{{1007, 10}, {-1007, 10}, {1007, -10}, {1 << 31, -1}, {-1 << 63, -1}, {-1, 1 << 31}} {
					record(t, func() {
						g.keepAlive(func() { g.hidden(t, pair[0]); g.hidden(t, pair[1]); g.emit(op(rem)) })
					})
					record(t, func() { g.hidden(t, pair[0]); g.emit(integer(t, pair[1]), op(rem)) })
				}
			}
		})
	}
}

func TestSelectsOfFloatsAndVectors(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		checkAll(t, seed, true, func(g *generator, record func(wasm.Type, func())) {
			for local := range g.locals() {
				// The call empties the registers, and the other path has decided where each value must go back to.
				g.hidden(wasm.I32, 0)
				g.emit(wasm.Opening(wasm.If), op(wasm.Else), i32(0), op(wasm.Call, 0), op(wasm.Drop))
				variable := local % len(valueTypes)
				record(valueTypes[variable], func() {
					g.emit(op(wasm.LocalGet, local), g.variable(variable, wasm.LocalGet))
					g.hidden(wasm.I32, g.Int64N(4)/3)
					g.emit(op(wasm.Select))
				})
				g.emit(op(wasm.End))
			}
		})
	}
}

func TestBranchesOnComparingAnAndWithZero(t *testing.T) {
	t.Parallel()
	for variable, ops := range [][]wasm.Op{append(wasm.Span(0x46, 0x4f), 0x71, 0x74), append(wasm.Span(0x51, 0x5a), 0x83, 0x86)} {
		typ, comparisons, and, shift := valueTypes[variable], ops[:10], op(ops[10]), op(ops[11])
		zero, local := integer(typ, 0), op(wasm.LocalGet, variable)
		// The result of the and goes straight on, or through a local, or through a shift by nothing.
		for _, detour := range [][]wasm.Instr{nil, {op(wasm.LocalSet, variable), local}, {op(wasm.LocalTee, variable)}, {zero, shift}} {
			checkAll(t, 0, false, func(g *generator, record func(wasm.Type, func())) {
				for _, compare := range comparisons {
					for _, n := range []int64{-1, 0, 5} {
						for _, sides := range [][2][]wasm.Instr{{{zero}, nil}, {nil, {zero}}} {
							record(wasm.I32, func() {
								g.emit(sides[0]...)
								g.hidden(typ, n)
								g.emit(slices.Concat([]wasm.Instr{integer(typ, -2), and}, detour, sides[1])...)
								g.emit(op(compare), wasm.Instr{Op: wasm.If, Bits: 1<<64 - 1}, i32(1), op(wasm.Else), i32(2), op(wasm.End))
							})
						}
					}
				}
			})
		}
	}
}

// amongLiveValues uses an instruction many times, with operands that must be
// fetched back into full registers, and results that must be put aside.
func (g *generator) amongLiveValues(o wasm.Op, record func(wasm.Type, func())) {
	s := o.Signature()
	operand := func(i int, param wasm.Type) {
		switch divides, truncates := o >= 0x6d && o <= 0x70 || o >= 0x7f && o <= 0x82, o >= 0xa8 && o <= 0xb1; {
		case divides && i == 1:
			g.hidden(param, 7)
		case truncates && param == wasm.F32:
			g.emit(g.variable(0, wasm.LocalGet), i32(0xffff), op(wasm.I32And), op(0xb2))
		case truncates && param == wasm.F64:
			g.emit(g.variable(0, wasm.LocalGet), i32(0xffff), op(wasm.I32And), op(0xb7))
		case o.AccessesMemory() && i == 0:
			g.emit(g.variable(0, wasm.LocalGet), i32(0x1fff), op(wasm.I32And))
		default:
			g.emit(g.variable(slices.Index(valueTypes, param), wasm.LocalGet))
		}
	}
	for range 40 {
		g.hidden(wasm.I32, 0)
		if g.emit(wasm.Opening(wasm.If), op(wasm.Else)); g.IntN(2) == 0 {
			g.emit(i32(0), op(wasm.Call, 0), op(wasm.Drop))
		}
		times := 1 + g.IntN(3)
		for range times {
			for i, param := range s.Params {
				operand(i, param)
			}
			g.emit(op(o))
		}
		for _, result := range slices.Repeat(s.Results, times) {
			set := g.variable(slices.Index(valueTypes, result), wasm.LocalSet)
			g.emit(set)
			record(result, func() { g.emit(op(wasm.LocalGet, int(set.A))) })
		}
		g.emit(op(wasm.End))
	}
}

// Only CI tries every instruction. It takes a minute.
func TestInstructionsAmongManyLiveValues(t *testing.T) {
	t.Parallel()
	for _, result := range append(slices.Clone(valueTypes), void) {
		for _, o := range opsGiving[result] {
			if meter.Fragile[o] || testkit.InCI() {
				t.Run(fmt.Sprintf("%#x", o), func(t *testing.T) {
					checkAll(t, uint64(o), true, func(g *generator, record func(wasm.Type, func())) { g.amongLiveValues(o, record) })
				})
			}
		}
	}
}
