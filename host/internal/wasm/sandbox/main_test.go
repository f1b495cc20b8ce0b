package sandbox

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"ludus/host/internal/testkit"
)

func TestMain(m *testing.M) {
	ServeAdmission()
	testkit.RunWithPrivateCache(m)
}

var engines = map[string]Engine{"compiler": Compiler, "interpreter": Interpreter}

func forEachEngine(t *testing.T, test func(*testing.T, Spec)) {
	for name, engine := range engines {
		for prices := 1; KnownPrices(prices); prices++ {
			t.Run(fmt.Sprint(name, " ", prices), func(t *testing.T) { test(t, specUnder(prices, engine)) })
		}
	}
}

func testSpec() Spec {
	return Spec{Prices: DefaultPrices, Limits: DefaultLimits(), Export: "weakest_link_v1", BufferSize: 80, Trusted: true}
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	binary, err := os.ReadFile("testdata/" + name + ".wasm")
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func load(t testing.TB, binary []byte, spec Spec) *Image {
	t.Helper()
	m, err := Load(t.Context(), binary, spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// table plays matches of one bot, each on the instance that the last one used.
type table struct {
	t      testing.TB
	module *Image
	pool   *Pool
	*Instance
	lines []string
}

func sit(t testing.TB, binary []byte, spec Spec) *table {
	t.Helper()
	return sitAt(t, load(t, binary, spec))
}

func sitAt(t testing.TB, m *Image) *table {
	t.Helper()
	s := &table{t: t, module: m, pool: NewPool(t.Context())}
	s.nextMatch()
	t.Cleanup(func() {
		s.pool.Release(s.Instance)
		s.pool.Close()
	})
	return s
}

func (s *table) nextMatch() {
	s.t.Helper()
	last := s.Instance
	if last != nil {
		s.pool.Release(last)
	}
	s.lines = nil
	var err error
	if s.Instance, err = s.pool.Acquire(s.module, seatStream(), func(line string) { s.lines = append(s.lines, line) }); err != nil {
		s.t.Fatal(err)
	}
	if last != nil && last != s.Instance {
		s.t.Fatal("the pool made a new instance")
	}
}

func seatStream() *rand.PCG { return rand.NewPCG(1, 2) }

// words is a message of 32-bit numbers.
func words(values ...uint32) []byte {
	var message []byte
	for _, v := range values {
		message = binary.LittleEndian.AppendUint32(message, v)
	}
	return message
}

// vote is a Weakest Link message with all nine players in.
func vote(turn, smartness uint32) []byte {
	return append(words(turn, smartness, 45, 0x3fe), make([]byte, 64)...)
}

// reply makes a move that must succeed.
func (s *table) reply(message []byte) ([]byte, int64) {
	s.t.Helper()
	reply, fuel, fault := s.Move(message)
	if fault != nil {
		s.t.Fatalf("fault %+v; log %q", fault, s.lines)
	}
	return reply, fuel
}
