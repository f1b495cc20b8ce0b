package sandbox

import (
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/text"
)

type outcome struct {
	Kind, Detail string
	Fuel         int64
	Stack, Log   []string
}

func meet(t *testing.T, binary []byte, spec Spec) outcome {
	m, err := Load(t.Context(), binary, spec)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return outcome{"refused", refusal.Reason, 0, refusal.Stack, refusal.Log}
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	s := sitAt(t, m)
	play := func() outcome {
		reply, fuel, fault := s.Move(vote(0, 5))
		if fault != nil {
			return outcome{fault.Kind.String(), fault.Reason, fuel, fault.Stack, s.lines}
		}
		return outcome{"reply", hex.EncodeToString(reply), fuel, nil, s.lines}
	}
	first := play()
	if s.nextMatch(); !reflect.DeepEqual(play(), first) {
		t.Error("a second match went differently")
	}
	return first
}

func TestHostileModules(t *testing.T) {
	t.Run("table 1", func(t *testing.T) { meetAll(t, 1) })
	t.Run("table 2", func(t *testing.T) { meetAll(t, 2) })
}

func meetAll(t *testing.T, prices int) {
	for _, h := range hostile.All(t) {
		t.Run(h.Name, func(t *testing.T) {
			t.Parallel()
			spec := specUnder(prices, Compiler)
			spec.Trusted = prices != DefaultPrices // admission is slow, and the same for both
			spec.Limits.FuelAtStart = 10_000_000   // the interpreter is slow to burn the default
			got := meet(t, h.Binary, spec)

			if prices == 1 && strings.HasSuffix(h.Name, "tail-calls") {
				h.Outcome, h.Detail = "refused", "uses tail calls, which is not part of WebAssembly 2.0"
			} else if prices == 1 && strings.HasPrefix(h.Name, "exceptions-") {
				h.Outcome, h.Detail = "refused", "uses exception handling, which is not part of WebAssembly 2.0"
			}
			overflows := prices >= 2 && h.Detail == "stack limit reached" // and goes on to give the depth
			if got.Kind != h.Outcome || got.Detail != h.Detail && (got.Kind != "refused" && !overflows || !strings.HasPrefix(got.Detail, h.Detail)) {
				t.Errorf("got %s: %s\nwant %s: %s", got.Kind, got.Detail, h.Outcome, h.Detail)
			}
			if got.Kind == "fuel" && got.Fuel != spec.Limits.FuelPerMove {
				t.Errorf("an overdraft was recorded as %d fuel", got.Fuel)
			}
			for _, shown := range slices.Concat([]string{got.Detail}, got.Stack, got.Log) {
				if shown != text.Printable(shown) {
					t.Errorf("%q could steer a terminal", shown)
				}
			}
			if size := len(strings.Join(got.Log, "\n")); size > MaxLogBytes {
				t.Errorf("the log has %d bytes", size)
			}

			if spec.Trusted = true; got.Kind == "fuel" || strings.HasPrefix(got.Detail, "ran out of fuel") {
				spec.Limits.FuelPerMove, spec.Limits.FuelAtStart = 1_200_000, 1_200_000 // a few slices, which the interpreter burns soon
				got = meet(t, h.Binary, spec)
			}
			spec.Engine = Interpreter
			interpreted := meet(t, h.Binary, spec)
			if gaveUp := overflows && interpreted.Detail == reasonTooDeep; !gaveUp && !reflect.DeepEqual(interpreted, got) {
				t.Errorf("the engines differ:\ncompiler    %.200v\ninterpreter %.200v", got, interpreted)
			}
		})
	}
}
