package meter_test

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"

	"ludus/host/internal/testkit"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/meter"
)

func seedModules(t testing.TB) (modules [][]byte) {
	for _, pattern := range []string{"bots/*/*.wasm", "host/internal/wasm/sandbox/testdata/hostile/*.wasm"} {
		paths, _ := filepath.Glob(testkit.Path(t, pattern))
		for _, path := range paths {
			modules = append(modules, readFile(t, path))
		}
	}
	for seed := range uint64(20) {
		plain, _ := newGenerator(seed, false).modules((*generator).randomMove)
		modules = append(modules, plain)
	}
	return modules
}

// checkBytes holds for any input: the meter refuses it, or else writes a module
// that the engine accepts, and that decodes and encodes to the same bytes again.
func checkBytes(t *testing.T, binary []byte) (accepted bool) {
	metered, err := rewrite(binary, meter.PriceTable(2)) // whose plan begins as table 1's
	if err != nil {
		return false
	}
	runtime := wazero.NewRuntimeWithConfig(t.Context(), engineConfig(true))
	defer func() { _ = runtime.Close(t.Context()) }()
	if _, err := runtime.CompileModule(t.Context(), metered.Binary); err != nil && !hasUnnamedImport(binary) {
		t.Fatalf("the engine refuses what the meter wrote: %v\n%x", err, binary)
	}
	if again, err := wasm.Decode(metered.Binary); err == nil && !bytes.Equal(again.Encode(), metered.Binary) {
		t.Fatalf("encoding is not stable\n%x", binary)
	}
	return true
}

// hasUnnamedImport finds the one valid thing that the engine refuses. The sandbox refuses it first.
func hasUnnamedImport(binary []byte) bool {
	m, _ := wasm.Decode(binary)
	for _, i := range m.Imports() {
		if i.Module == "" {
			return true
		}
	}
	return false
}

func TestMutatedModules(t *testing.T) {
	t.Parallel()
	const rounds = 20_000
	modules, random, accepted := seedModules(t), rand.New(rand.NewPCG(1, 1)), 0
	for range rounds {
		binary := bytes.Clone(modules[random.IntN(len(modules))])
		for range 1 + random.IntN(3) {
			binary[random.IntN(len(binary))] += byte(1 << random.IntN(8))
		}
		if checkBytes(t, binary) {
			accepted++
		}
	}
	if accepted < rounds/50 || accepted > rounds/2 {
		t.Errorf("%d of %d mutants were accepted; both paths should be covered", accepted, rounds)
	}
}

func FuzzRewrite(f *testing.F) {
	for _, binary := range seedModules(f) {
		f.Add(binary)
	}
	f.Fuzz(func(t *testing.T, binary []byte) { checkBytes(t, binary) })
}
