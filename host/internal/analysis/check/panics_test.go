package check_test

import (
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit/sdktest"
)

// The recursion makes Go's trace far longer than the lines that are kept.
const goPanic = `package main

import "ludus/abi/sdk/go/weakestlink"

func init() { weakestlink.Play(func(turn *weakestlink.Turn) int32 { return choose(turn.Opponents(), 30) }) }

//go:noinline
func choose(opponents []int32, depth int) int32 {
	if depth > 0 {
		return choose(opponents, depth-1)
	}
	return opponents[12]
}

func main() {}
`

const rustPanic = `use ludus::weakest_link::{Bot, Player, Turn};

ludus::play_weakest_link!(Strategy);

#[derive(Default)]
struct Strategy {}

#[inline(never)]
fn choose(opponents: &[Player]) -> Player {
    opponents[12]
}

impl Bot for Strategy {
    fn vote(&mut self, turn: &Turn) -> Player {
        choose(&turn.opponents().collect::<Vec<_>>())
    }
}
`

func TestPanicsAreExplainedAndProfiled(t *testing.T) {
	for _, test := range []struct{ language, source, message, function string }{
		{"go", goPanic, "| panic: runtime error: index out of range [12] with length 8", "main.choose"},
		{"rust", rustPanic, "| index out of bounds: the len is 8 but the index is 12", "bot::choose"},
	} {
		t.Run(test.language, func(t *testing.T) {
			profiling := play.Loader{Profile: true}
			defer profiling.Close()
			bot := contest.NewBot("fox", sdktest.Bot(t, test.language, test.source))
			report, got := try(t, &profiling, bot, check.Options{Matches: 2}, entered("weakest-link"))
			if got.Faults.Trap != 2 || len(got.Incidents) != 1 || !got.Disqualified {
				t.Fatal(findings.Check(report))
			}
			if explanation := findings.Check(report); !strings.Contains(explanation, test.message) || !slices.Contains(got.Incidents[0].Stack, test.function) {
				t.Errorf("want %q and the call of %s in:\n%s", test.message, test.function, explanation)
			}
			if functionOf(got.Profile, test.function).Cumulative == 0 {
				t.Errorf("the profile lacks %s:\n%s", test.function, findings.Check(report))
			}
		})
	}
}
