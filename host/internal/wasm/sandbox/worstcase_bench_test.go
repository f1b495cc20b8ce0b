package sandbox

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm"
)

// mix is one way to burn fuel: a move function of testdata/worst.wat, or a bot of its own.
type mix struct {
	name   string
	binary []byte
	export string
	// perMatch times a whole match, its reset included, against all that it paid.
	perMatch bool
	prices   int // the only table that it suits, if there is one
}

func worstMixes(b *testing.B) (mixes []mix) {
	worst := fixture(b, "worst")
	exports, _ := Exports(worst)
	for _, export := range exports {
		if export != "ludus_buffer" && export != "_initialize" {
			mixes = append(mixes, mix{name: export, binary: worst, export: export})
		}
	}
	for _, name := range []string{"dirty-pages", "dirty-growth"} {
		mixes = append(mixes, mix{name: name, binary: fixture(b, name), export: "weakest_link_v1", perMatch: true})
	}
	for _, name := range []string{"call-tree", "fill-loop", "copy-loop", "table-fill-loop", "ref-func-loop", "log-flood", "log-flood-empty", "write-flood", "random-flood", "poll-flood"} {
		mixes = append(mixes, mix{name: name, binary: hostile.Named(b, name).Binary, export: "weakest_link_v1", perMatch: true})
	}
	for _, h := range hostile.All(b) {
		if strings.HasPrefix(h.Name, "exceptions-") && h.Outcome == "fuel" {
			mixes = append(mixes, mix{name: "exceptions", binary: h.Binary, export: "weakest_link_v1", perMatch: true, prices: 2})
		}
	}
	for name, function := range hostFunctions {
		if name.Name == "proc_exit" || name.Name == "abort" {
			continue
		}
		call := "\x03\x40"
		for _, param := range function.signature.Params {
			call += map[wasm.Type]string{wasm.I32: "\x41\x01", wasm.I64: "\x42\x01", wasm.F64: "\x41\x01\xb7"}[param]
		}
		call += "\x10\x00" + strings.Repeat("\x1a", len(function.signature.Results)) + "\x0c\x00\x0b"
		for prices := 1; KnownPrices(prices); prices++ {
			spec := specUnder(prices, Compiler)
			if _, offered := spec.offered(name); offered {
				bot := importing(hostile.Bot(nil, call), name)
				bot.Data = []wasm.Data{{Offset: wasm.Instr{Op: wasm.I32Const, Bits: 1}, Bytes: []byte("a")}} // a parameter's name
				mixes = append(mixes, mix{name: "imports", binary: bot.Encode(), export: "weakest_link_v1", prices: prices})
			}
		}
	}
	return slices.Concat(mixes, coldCode(), chains(), merges(), recursions())
}

// coldCode jumps from place to place in more machine code than the processor's
// caches hold. The price of that depends on the module's size, so it tries several.
func coldCode() (mixes []mix) {
	// These few bytes of conversions become hundreds, which are jumped over.
	skipped := "\x20\x00" + strings.Repeat("\xb3\xaf\xb5\xa9", 2) + "\x1a"
	for _, way := range []struct{ name, jump string }{{"cold-branches", "\x41\x01\x0d\x00"}, {"cold-branch-tables", "\x02\x40\x20\x00\x0e\x02\x00\x01\x00\x0b"}} {
		hops := wasm.Func{Body: []byte("\x00" + strings.Repeat("\x02\x40"+way.jump+skipped+"\x0b", 500) + "\x20\x00\x0b")}
		for _, functions := range []int{1, 2, 4, 8, 16, 32, 64, 128} {
			mixes = append(mixes, mix{name: way.name, binary: callingAll(hops, functions), export: "weakest_link_v1"})
		}
	}
	returnsAtOnce := wasm.Func{Body: []byte("\x00\x20\x00\x20\x00\x0d\x00" + skipped + "\x0b")}
	for _, functions := range []int{500, 1000, 2000, 4000, 8000, 16000, 32000} {
		mixes = append(mixes, mix{name: "cold-calls", binary: callingAll(returnsAtOnce, functions), export: "weakest_link_v1"})
	}
	return mixes
}

// callingAll returns a bot that calls copies of a function for ever, in an order that no prefetcher follows.
func callingAll(function wasm.Func, copies int) []byte {
	code := []byte("\x03\x40\x41\x01")
	for _, i := range rand.New(seatStream()).Perm(copies) {
		code = wasm.AppendInstr(code, wasm.Instr{Op: wasm.Call, A: uint32(2 + i)}, nil)
	}
	bot := hostile.Bot(nil, string(code)+"\x0c\x00\x0b")
	bot.Funcs = append(bot.Funcs, slices.Repeat([]wasm.Func{function}, copies)...)
	return bot.Encode()
}

// chains has a bot for each instruction that can feed itself, which it does, starting from denormals.
func chains() (mixes []mix) {
	loads := map[wasm.Type]wasm.Op{wasm.I32: 0x28, wasm.I64: 0x29, wasm.F32: 0x2a, wasm.F64: 0x2b, wasm.V128: wasm.SIMD}
	stores := map[wasm.Type]wasm.Op{wasm.I32: 0x36, wasm.I64: 0x37, wasm.F32: 0x38, wasm.F64: 0x39, wasm.V128: wasm.SIMD + 0x0b}
	encode := func(op wasm.Op) string { return string(wasm.AppendInstr(nil, wasm.Instr{Op: op}, nil)) }
	for op := range wasm.Op(wasm.OpCount) {
		s := op.Signature()
		if s == nil || op < wasm.I32Eqz || op.AccessesMemory() || len(s.Params) == 0 || !slices.Equal(s.Params[:1], s.Results) {
			continue
		}
		var setUp, step string
		for i, t := range s.Params {
			setUp += "\x41\x00" + encode(loads[t]) + "\x21" + string(byte(1+i))
			if i > 0 {
				step += "\x20" + string(byte(1+i))
			}
		}
		loop := "\x03\x40\x20\x01" + strings.Repeat(step+encode(op), 32) + "\x21\x01\x20\x00\x45\x0d\x00\x0b"
		bot := hostile.Bot(s.Params, setUp+loop+"\x41\x20\x20\x01"+encode(stores[s.Params[0]]))
		bot.Data = []wasm.Data{{Offset: wasm.Instr{Op: wasm.I32Const}, Bytes: words(77, 77, 77, 77)}}
		mixes = append(mixes, mix{name: "every-instruction", binary: bot.Encode(), export: "weakest_link_v1"})
	}
	return mixes
}

// merges has bots whose variables all change places in every round of a loop.
func merges() (mixes []mix) {
	local := func(op wasm.Op, index int) string {
		return string(wasm.AppendInstr(nil, wasm.Instr{Op: op, A: uint32(index)}, nil))
	}
	for _, variables := range []int{7, 15, 200} {
		var load, rotate, store string
		for i := 1; i <= variables; i++ {
			load += "\x41\x00\xfd\x00\x00\x00" + local(wasm.LocalSet, i)
			rotate += local(wasm.LocalGet, i%variables+1) + local(wasm.LocalSet, i)
			store += "\x41\x00" + local(wasm.LocalGet, i) + "\xfd\x0b\x00\x00"
		}
		bot := hostile.Bot(slices.Repeat([]wasm.Type{wasm.V128}, variables), load+"\x03\x40"+rotate+"\x20\x00\x45\x0d\x00\x0b"+store)
		mixes = append(mixes, mix{name: "merges", binary: bot.Encode(), export: "weakest_link_v1"})
	}
	return mixes
}

// recursions has bots that go down nearly the whole stack and back, for ever.
func recursions() (mixes []mix) {
	const descend = "\x00\x20\x00\x04\x40\x20\x00\x41\x01\x6b\x10\x02\x1a\x0b\x20\x00\x0b"
	for prices, depth := range map[int]uint64{1: 1500, 2: 100_000} {
		bot := hostile.Bot(nil, "\x03\x40"+string(wasm.AppendInstr(nil, wasm.Instr{Op: wasm.I32Const, Bits: depth}, nil))+"\x10\x02\x0c\x00\x0b")
		bot.Funcs = append(bot.Funcs, wasm.Func{Body: []byte(descend)})
		mixes = append(mixes, mix{name: "deep-recursion", binary: bot.Encode(), export: "weakest_link_v1", prices: prices})
	}
	return mixes
}

// burner returns a function that burns fuel in one way, and where it leaves the amount.
func burner(b *testing.B, m mix, prices int) (burn func(), paid *int64) {
	spec := specUnder(prices, Compiler)
	spec.Export, spec.Limits.FuelPerMatch = m.export, MaxFuel
	s, paid := sit(b, m.binary, spec), new(int64)
	return func() {
		if !m.perMatch {
			s.log.begin(nil)
		}
		var fault *Fault
		if _, *paid, fault = s.Move(nil); fault != nil && fault.Kind != FaultFuel {
			b.Fatal(m.name, fault)
		}
		if m.perMatch {
			*paid += s.startState.upkeep
			s.nextMatch()
		} else {
			s.setStackTaken(0)
		}
	}, paid
}

// BenchmarkFuelBoundsTime gives the time of a unit of fuel in the worst mix of each kind, under each table.
func BenchmarkFuelBoundsTime(b *testing.B) {
	mixes := worstMixes(b)
	var names []string
	for _, m := range mixes {
		names = append(names, m.name)
	}
	for _, name := range slices.Compact(names) {
		b.Run(name, func(b *testing.B) {
			var rivals []func()
			var fuels []*int64
			var tables []int
			for _, m := range mixes {
				for prices := 1; KnownPrices(prices); prices++ {
					if m.name == name && cmp.Or(m.prices, prices) == prices {
						burn, fuel := burner(b, m, prices)
						rivals, fuels, tables = append(rivals, burn), append(fuels, fuel), append(tables, prices)
					}
				}
			}
			worst := map[int]float64{}
			for i, time := range race(b, rivals...) {
				worst[tables[i]] = max(worst[tables[i]], time/float64(*fuels[i]))
			}
			for prices, time := range worst {
				b.ReportMetric(time, fmt.Sprint("ns/fuel-table", prices))
			}
		})
	}
}
