package meter_test

import (
	"crypto/sha256"
	"errors"
	"slices"
	"testing"

	"ludus/host/internal/testkit/enginetest"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox"
)

// addFunction appends a function, and exports it.
func addFunction(m *wasm.Module, name, signature string, instrs ...wasm.Instr) {
	var code []byte
	for _, in := range append(instrs, op(wasm.End)) {
		code = wasm.AppendInstr(code, in, nil)
	}
	m.Exports = append(m.Exports, wasm.Export{Name: name, Index: uint32(len(m.Funcs))})
	m.Funcs = append(m.Funcs, wasm.Func{Type: uint32(len(m.Types)), Body: wasm.EncodeBody(nil, code)})
	m.Types = append(m.Types, wasm.ParseSignature(signature))
}

// showAll is a move that then calls every reference there is, and stores the sizes. What it calls shows in its fuel.
func showAll() []wasm.Instr {
	instrs := []wasm.Instr{i32(0), op(wasm.Call, 1), op(wasm.Drop), i32(100), op(wasm.MemorySize), op(stores[0])}
	callEntry := func(table, entry int) {
		instrs = append(instrs, op(wasm.TableSize, table), i32(entry), op(wasm.I32GtU), wasm.Opening(wasm.If),
			i32(entry), op(wasm.TableGet, table), op(wasm.RefIsNull), op(wasm.I32Eqz), wasm.Opening(wasm.If),
			i32(200+100*table+4*entry), i32(0), i32(entry), op(wasm.CallIndirect, 0, table), i32(1), op(wasm.I32Add), op(stores[0]),
			op(wasm.End), op(wasm.End))
	}
	for table := range 2 {
		instrs = append(instrs, i32(104+4*table), op(wasm.TableSize, table), op(stores[0]))
		for entry := range 12 {
			callEntry(table, entry)
		}
	}
	instrs = append(instrs, i32(0), op(wasm.GlobalGet, globalRef), op(wasm.TableSet, 0))
	callEntry(0, 0)
	return append(instrs, i32(replySize))
}

// A module plays its first move in start-up, and its next ones on instances made
// from the image. A copy plays them all on one instance, which never leaves its state.
func TestInstancesFromImagesOfGeneratedModules(t *testing.T) {
	t.Parallel()
	const modules = 120
	started := 0
	for seed := range uint64(modules) {
		plain, _ := newGenerator(seed, false).modules(func(g *generator) {
			for range 2 {
				g.bulk(1)
				g.query(1)
				g.emit(op(wasm.Drop))
			}
			g.construct(void, 2)
		})
		m, err := wasm.Decode(plain)
		if err != nil {
			t.Fatal(err)
		}
		addFunction(m, "show", "i>i", showAll()...)
		spec := sandbox.Spec{
			Prices: 1 + int(seed%2), Engine: sandbox.Engine(seed / 2 % 2), Limits: sandbox.DefaultLimits(), Export: "show", BufferSize: replySize, Trusted: true,
		}
		want := playSeats(t, m.Encode(), spec, 1, 3)[0]

		addFunction(m, "_initialize", ">", i32(0), op(wasm.Call, functions), op(wasm.Drop))
		seats := playSeats(t, m.Encode(), spec, 2, 2)
		if (seats == nil) != (want[0].Trap != "") {
			t.Fatalf("seed %d: start-up and the first move end differently: %v", seed, want)
		}
		for _, got := range seats {
			if started++; !slices.Equal(got, want[1:]) {
				t.Fatalf("seed %d:\n%v\n%v", seed, got, want[1:])
			}
		}
	}
	if started < modules*2 {
		t.Errorf("only %d matches were played; too many modules trap in start-up", started)
	}
}

// playSeats plays two matches in each of some seats that are filled at once. It returns nil for a refused module.
func playSeats(t *testing.T, binary []byte, spec sandbox.Spec, seats, moves int) (matches [][]move) {
	image, err := sandbox.Load(t.Context(), binary, spec)
	if _, refused := errors.AsType[*sandbox.Refusal](err); refused {
		return nil
	} else if err != nil {
		t.Fatal(err)
	}
	defer image.Close()
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	for range 2 {
		var seated []*sandbox.Instance
		for range seats {
			instance, err := pool.Acquire(image, nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			var match []move
			for range moves {
				reply, fuel, fault := instance.Move(nil)
				if fault != nil {
					match = append(match, move{Trap: fault.Reason, Fuel: fuel})
					break
				}
				match = append(match, move{Memory: sha256.Sum256(reply), Fuel: fuel})
			}
			seated, matches = append(seated, instance), append(matches, match)
		}
		for _, instance := range seated {
			pool.Release(instance)
		}
	}
	return matches
}

// Only a function that cannot recur may have a larger frame for its marks, and so the stack's limit stays the counted one.
func TestMarksLeaveRecursiveFramesWithinTheirEstimates(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		plain, _ := newGenerator(seed, true).modules(func(g *generator) {
			g.randomMove()
			g.mayRepeat()
			g.emit(wasm.Opening(wasm.If), i32(0), op(wasm.Call, 1), op(wasm.Drop), op(wasm.End))
		})
		m, _ := wasm.Decode(plain)
		metered, err := meter.Rewrite(m, meter.Options{Prices: meter.PriceTable(2), MaxPages: 4, Marks: true})
		if err != nil {
			t.Fatal(err)
		}
		if native, estimate := enginetest.Frames(t, metered.Binary)[1], meter.Frames(m)[1]; native > estimate {
			t.Errorf("seed %d: the move takes %d bytes, and counts for %d", seed, native, estimate)
		}
	}
}
