package meter_test

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox"
)

// move is what one call showed: the whole first page of memory, or the trap.
type move struct {
	Memory [sha256.Size]byte
	Trap   string
	Fuel   int64
	Calls  int64 // that only the reference counts
}

// byTable2 converts the reference's fuel. In a module with few locals, only their price differs between the tables.
func (m move) byTable2() int64 { return m.Fuel - m.Calls*int64(len(valueTypes)-1) }

const movesPerMatch = 3

func playUnmetered(t *testing.T, binary []byte) (moves []move) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), engineConfig(true))
	defer func() { _ = runtime.Close(t.Context()) }()
	instance, err := runtime.Instantiate(t.Context(), binary)
	if err != nil {
		t.Fatal(err)
	}
	for counted := int64(0); len(moves) < movesPerMatch; {
		if _, err := instance.ExportedFunction("move").Call(t.Context(), 0); err != nil {
			reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
			return append(moves, move{Trap: reason})
		}
		memory, _ := instance.Memory().Read(0, replySize)
		more := int64(instance.ExportedGlobal("counted").Get()) - counted
		moves, counted = append(moves, move{Memory: sha256.Sum256(memory), Fuel: more % oneCall, Calls: more / oneCall}), counted+more
	}
	return moves
}

// playMetered plays two matches on one instance, which must go alike.
func playMetered(t *testing.T, binary []byte, prices int, engine sandbox.Engine, profile bool) []move {
	spec := sandbox.Spec{Prices: prices, Engine: engine, Limits: sandbox.DefaultLimits(), Export: "move", BufferSize: replySize, Trusted: true, Profile: profile}
	module, err := sandbox.Load(t.Context(), binary, spec)
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close()
	pool := sandbox.NewPool(t.Context())
	defer pool.Close()
	match := func() (moves []move) {
		instance, err := pool.Acquire(module, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer pool.Release(instance)
		for range movesPerMatch {
			reply, fuel, fault := instance.Move(nil)
			if fault != nil {
				return append(moves, move{Trap: fault.Reason, Fuel: fuel})
			}
			moves = append(moves, move{Memory: sha256.Sum256(reply), Fuel: fuel})
		}
		return moves
	}
	first := match()
	if second := match(); !slices.Equal(first, second) {
		t.Fatalf("the second match differs:\n%v\n%v", first, second)
	}
	return first
}

func withoutFuel(moves []move) []move {
	moves = slices.Clone(moves)
	for i := range moves {
		moves[i].Fuel, moves[i].Calls = 0, 0
	}
	return moves
}

func checkGenerated(t *testing.T, seed uint64, crowded bool, writeMove func(*generator)) (trapped bool) {
	plain, reference := newGenerator(seed, crowded).modules(writeMove)
	want := playUnmetered(t, reference)
	var byTable [3][]move
	for prices := 1; prices <= 2; prices++ {
		compiled := playMetered(t, plain, prices, sandbox.Compiler, false)
		if interpreted := playMetered(t, plain, prices, sandbox.Interpreter, seed%2 == 0); !slices.Equal(compiled, interpreted) {
			t.Fatalf("seed %d, table %d: the engines differ:\n%v\n%v", seed, prices, compiled, interpreted)
		}
		if !slices.Equal(withoutFuel(compiled), withoutFuel(want)) {
			t.Fatalf("seed %d, table %d: metered and unmetered differ:\n%v\n%v", seed, prices, compiled, want)
		}
		byTable[prices] = compiled
	}
	// The reference does not count what jumps cost in a large module, or among many locals.
	m, _ := wasm.Decode(plain)
	counted := !crowded && meter.LandingPrice(m) == 0
	for i, w := range want {
		first, second := byTable[1][i].Fuel, byTable[2][i].Fuel
		// At a trap, table 1 has charged for the whole run of code.
		if second > first || counted && w.Trap == "" && (first != w.Fuel || second != w.byTable2()) {
			t.Fatalf("seed %d: move %d costs %d by table 1, %d by table 2, and %d by the reference", seed, i, first, second, w.Fuel)
		}
	}
	return want[len(want)-1].Trap != ""
}

// sample is how many modules a test generates.
func sample(usually uint64) uint64 {
	if testkit.InCI() {
		return 4 * usually
	}
	return usually
}

func TestGeneratedModules(t *testing.T) {
	for name, crowded := range map[string]bool{"few locals": false, "many live values": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			modules, traps := sample(60), uint64(0)
			for seed := range modules {
				if checkGenerated(t, seed, crowded, (*generator).randomMove) {
					traps++
				}
			}
			if traps < modules/10 || traps > modules*3/4 {
				t.Errorf("%d of %d modules trapped; the generator should cover both endings well", traps, modules)
			}
		})
	}
}

// The meter leaves a NaN alone if the next instruction cannot tell. Try every pair.
func TestNoInstructionSeesAMachineNaN(t *testing.T) {
	t.Parallel()
	oddNaNs := map[wasm.Type]wasm.Instr{
		wasm.I32: i32(1), wasm.I64: op(wasm.I64Const),
		wasm.F32:  {Op: wasm.F32Const, Bits: 0xffe0_1234},
		wasm.F64:  {Op: wasm.F64Const, Bits: 0xfffc_1234_ffe0_1234},
		wasm.V128: {Op: wasm.V128Const, Bits: 0xfffc_1234_ffe0_1234, A: 0xffe0_1234, B: 0xfffc_1234}, // NaN in either shape
	}
	pushAll := func(g *generator, types []wasm.Type) {
		for _, t := range types {
			g.emit(oddNaNs[t])
		}
	}
	for first := range wasm.Op(wasm.OpCount) {
		if meter.CanonicaliseAlways(first, 0) == nil {
			continue
		}
		trapped := checkGenerated(t, uint64(first), false, func(g *generator) {
			address := 1024
			for i, result := range valueTypes {
				for _, second := range opsGiving[result] {
					params, trapsOnNaN := second.Signature().Params, second >= 0xa8 && second <= 0xb1
					if len(params) == 0 || params[0] != first.Signature().Results[0] || trapsOnNaN {
						continue
					}
					address += 16
					g.emit(i32(address))
					pushAll(g, first.Signature().Params)
					g.emit(op(first))
					pushAll(g, params[1:])
					g.emit(op(second), op(stores[i]))
				}
			}
		})
		if trapped {
			t.Errorf("the pairs of %#x trapped before their end", first)
		}
	}
}

func FuzzGeneratedModules(f *testing.F) {
	f.Add(uint64(1)<<40, true)
	f.Fuzz(func(t *testing.T, seed uint64, crowded bool) {
		checkGenerated(t, seed, crowded, (*generator).randomMove)
	})
}
