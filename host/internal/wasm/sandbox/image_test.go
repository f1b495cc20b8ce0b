package sandbox

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/wasm/meter"
	"ludus/host/internal/wasm/sandbox/memory"
)

var methodNames = [...]string{memory.Scan: "scan", memory.Remap: "remap", memory.Compare: "compare"}

// forEachMethod runs a test as on new Linux, on other Unix systems and on Windows.
func forEachMethod(t *testing.T, spec Spec, test func(*testing.T, Spec)) {
	for spec.method = memory.Best(); spec.method <= memory.Compare; spec.method++ {
		t.Run(methodNames[spec.method], func(t *testing.T) { test(t, spec) })
	}
}

// seen is all that can be seen of a match of two moves.
type seen struct {
	Before, After    [sha256.Size]byte
	Replies          [][]byte
	Fuel             []int64
	Faults           []*Fault
	Clock, Allowance int64
}

func watchMatch(in *Instance) (s seen) {
	s.Before = sha256.Sum256(in.memory.Bytes)
	for range 2 {
		reply, fuel, fault := in.Move(vote(0, 5))
		s.Replies, s.Fuel, s.Faults = append(s.Replies, slices.Clone(reply)), append(s.Fuel, fuel), append(s.Faults, fault)
	}
	s.After, s.Clock, s.Allowance = sha256.Sum256(in.memory.Bytes), in.clock, in.allowance
	return s
}

// ownStartUp plays on an instance that ran start-up itself, and has never met the image's memory or state.
func ownStartUp(t *testing.T, m *Image) seen {
	in, err := m.blank(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer in.close()
	if err := in.startFromScratch(); err != nil {
		t.Fatal(err)
	}
	in.seat(seatStream(), nil)
	return watchMatch(in)
}

func TestInstanceFromAnImageIsLikeOneThatStarted(t *testing.T) {
	large := hostile.Bot(nil, "\x41\x80\x80\x20\x41\x01\x36\x02\x00\x41\x01\x40\x00\x1a") // stores at 512 KiB, and grows
	large.Memories[0].Min = 20
	probes := map[string][]byte{"stateful": hostile.Named(t, "stateful").Binary, "start-up": fixture(t, "start-up"), "large": large.Encode()}
	forEachEngine(t, func(t *testing.T, spec Spec) {
		forEachMethod(t, spec, func(t *testing.T, spec Spec) {
			for name, binary := range probes {
				// Started here; by a child; and found in the cache.
				for _, spec.Trusted = range []bool{true, false, false} {
					t.Run(name, func(t *testing.T) { expectLikeOwnStartUp(t, load(t, binary, spec)) })
				}
			}
		})
	})
}

func expectLikeOwnStartUp(t *testing.T, m *Image) {
	want := ownStartUp(t, m)
	if want.Faults[0] != nil {
		t.Fatal(want.Faults[0])
	}
	for seat, s := range []*table{sitAt(t, m), sitAt(t, m)} {
		for match := range 2 {
			if got := watchMatch(s.Instance); !reflect.DeepEqual(got, want) {
				t.Errorf("seat %d, match %d:\n%v\n%v", seat, match, got, want)
			}
			s.nextMatch()
		}
	}
}

func heavySpec(spec Spec) Spec {
	spec.Limits.FuelAtStart = 40_000_000
	return spec
}

func TestLargeImageIsSharedThroughAFile(t *testing.T) {
	forEachMethod(t, heavySpec(testSpec()), func(t *testing.T, spec Spec) {
		m := load(t, fixture(t, "heavy"), spec)
		expectLikeOwnStartUp(t, m)
		if !m.memory.InFile() || m.held.bytes != 0 {
			t.Errorf("the image holds %d bytes of RAM", m.held.bytes)
		}
		for _, in := range m.instances {
			if shares := in.footprint() < 1<<20; shares != (spec.method != memory.Compare) {
				t.Errorf("an instance holds %d bytes", in.footprint())
			}
		}
	})
}

func TestLargeMemoryIsMarkedOnlyWhereTheSystemCannotHelp(t *testing.T) {
	bot := hostile.Bot(nil, "\x41\xfe\xff\xff\x02\x41\x7f\x36\x02\x00") // stores across the boundary at 6 MiB
	bot.Memories[0].Min = 128
	forEachMethod(t, testSpec(), func(t *testing.T, spec Spec) {
		m := load(t, bot.Encode(), spec)
		if expectLikeOwnStartUp(t, m); (m.instances[0].marks != nil) != (spec.method == memory.Compare) {
			t.Error("the wrong code is marked")
		}
	})
}

func TestEveryKindOfWriteIsMarked(t *testing.T) {
	forEachEngine(t, func(t *testing.T, spec Spec) {
		s, random := sit(t, fixture(t, "scribbler"), spec), rand.New(rand.NewPCG(3, 4))
		if s.marks == nil {
			t.Fatal("so small a bot should keep marks")
		}
		start, partial := slices.Clone(s.memory.Bytes), 0
		for i := range uint32(900) {
			at := uint32(random.IntN(128)*meter.MarkBytes + []int{0, 500, 1009, 1023}[random.IntN(4)])
			message := words(i%9, at, []uint32{0, 1, 2, 1024, 5000, 63 << 10, 64<<10 + 1}[random.IntN(7)])
			_, _, _ = s.Move(message) // some writes are out of bounds
			if s.marks.Get() != memory.AllMarks {
				partial++
			}
			if s.nextMatch(); !bytes.Equal(s.memory.Bytes, start) {
				t.Fatalf("the write %x outlived its match", message)
			}
		}
		if partial < 800 {
			t.Errorf("only %d matches were undone by their marks", partial)
		}
	})
}

func TestImagesShareCodeUntilTheLastCloses(t *testing.T) {
	binary, spec := fixture(t, "scribbler"), testSpec()
	first := load(t, binary, spec)
	spec.Limits.FuelAtStart--
	second := load(t, binary, spec)
	shared := first.code
	if second.code != shared {
		t.Fatal("a module was compiled twice")
	}
	for name, change := range map[string]func(*Spec){
		"prices": func(s *Spec) { s.Prices = 1 }, "engine": func(s *Spec) { s.Engine = Interpreter },
		"memory": func(s *Spec) { s.Limits.Memory /= 2 }, "profile": func(s *Spec) { s.Profile = true },
	} {
		other := spec
		change(&other)
		if m := load(t, binary, other); m.code == shared || m.codeEntry() == first.codeEntry() {
			t.Errorf("code is shared across a change of %s", name)
		}
	}
	spec.Export = "gladiators_v1"
	if _, err := Load(t.Context(), binary, spec); !errors.As(err, new(*Refusal)) {
		t.Errorf("shared code let a module into another game: %v", err)
	}

	first.Close()
	t.Run("still plays", func(t *testing.T) { sitAt(t, second).reply(words(0, 0, 0)) })
	if second.Close(); shared.compiled != nil {
		t.Error("the code outlived its images")
	}
}

func TestMessageLongerThanTheBufferIsNotTheBotsFault(t *testing.T) {
	spec := testSpec()
	_, fuel, fault := sit(t, fixture(t, "start-up"), spec).Move(make([]byte, spec.BufferSize+1))
	if fault == nil || fault.Kind != FaultCancelled || fuel != 0 || !strings.Contains(fault.Reason, fmt.Sprint(spec.BufferSize+1, " bytes")) {
		t.Errorf("got %+v", fault)
	}
}
