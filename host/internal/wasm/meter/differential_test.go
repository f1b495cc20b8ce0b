package meter_test

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox"
)

// move is what one call showed: the whole first page of memory, or the trap.
type move struct {
	Memory [sha256.Size]byte
	Trap   string
	Fuel   int64
}

const movesPerMatch = 3

func playUnmetered(t *testing.T, binary []byte) (moves []move) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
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
		fuel := int64(instance.ExportedGlobal("counted").Get()) - counted
		moves, counted = append(moves, move{Memory: sha256.Sum256(memory), Fuel: fuel}), counted+fuel
	}
	return moves
}

// playMetered plays two matches on one instance, which must go alike.
func playMetered(t *testing.T, binary []byte, engine sandbox.Engine, profile bool) []move {
	spec := sandbox.Spec{Engine: engine, Limits: sandbox.DefaultLimits(), Export: "move", BufferSize: replySize, Trusted: true, Profile: profile}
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

func checkGenerated(t *testing.T, seed uint64, writeMove func(*generator)) (trapped bool) {
	plain, reference := generateModules(seed, writeMove)
	compiled := playMetered(t, plain, sandbox.Compiler, false)
	if interpreted := playMetered(t, plain, sandbox.Interpreter, seed%2 == 0); !slices.Equal(compiled, interpreted) {
		t.Fatalf("seed %d: the engines differ:\n%v\n%v", seed, compiled, interpreted)
	}
	last := &compiled[len(compiled)-1]
	if last.Trap != "" {
		last.Fuel = 0 // the meter has charged for the whole run of code, the reference up to the trap
	}
	want := playUnmetered(t, reference)
	if m, _ := wasm.Decode(plain); meter.LandingPrice(m) > 0 {
		for i := range min(len(want), len(compiled)) {
			want[i].Fuel = compiled[i].Fuel // the reference does not count what jumps cost in a large module
		}
	}
	if !slices.Equal(compiled, want) {
		t.Fatalf("seed %d: metered and unmetered differ:\n%v\n%v", seed, compiled, want)
	}
	return last.Trap != ""
}

func TestGeneratedModules(t *testing.T) {
	t.Parallel()
	const modules = 400
	traps := 0
	for seed := range uint64(modules) {
		if checkGenerated(t, seed, (*generator).randomMove) {
			traps++
		}
	}
	if traps < modules/10 || traps > modules*3/4 {
		t.Errorf("%d of %d modules trapped; the generator should cover both endings well", traps, modules)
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
		trapped := checkGenerated(t, uint64(first), func(g *generator) {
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
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) { checkGenerated(t, seed, (*generator).randomMove) })
}
