package check_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/analysis/check"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/contesttest"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm"
	"ludus/host/internal/wasm/sandbox"
)

// loader is shared, so that each module is compiled once.
var loader = play.Loader{Games: builtin.Games()}

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func entered(game string) *contest.Division {
	return contesttest.Game(game)
}

func read(path string) contest.Bot { return contesttest.Bot(path) }

// try returns the trial of a bot that must be admitted.
func try(t testing.TB, l *play.Loader, bot contest.Bot, options check.Options, d *contest.Division) (*check.Report, check.Trial) {
	t.Helper()
	report := testkit.Must(check.Run(t.Context(), l, bot, options, d))
	if !report.Admitted || len(report.Games) != 1 {
		t.Fatal(findings.Check(report))
	}
	return report, report.Games[0]
}

func TestFiguresAreThoseOfTheMatchesThatPlayTells(t *testing.T) {
	const matches = 12
	bot := read("../../play/testdata/chatty.wasm")
	_, got := try(t, &loader, bot, check.Options{Matches: matches}, entered("weakest-link"))

	var moves, fuel, moveFuel, matchFuel int64
	faults := map[string]int64{}
	firsts := map[string]check.Incident{}
	for seed := range strings.FieldsSeq("1 2 3 4 5 6 7 8 9 10 11 12") {
		d := entered("weakest-link")
		d.Bots = []contest.Bot{bot}
		seated, lineup, _ := d.SingleMatch(seed, true)
		recorded := testkit.Must(loader.Record(t.Context(), d, seed, 0, seated))
		here := check.Incident{Seed: seed, Seat: slices.Index(lineup, 0)}
		before := fuel
		for _, entry := range recorded.Events {
			for _, move := range entry.Moves {
				if move.Seat != here.Seat {
					continue
				}
				moves, fuel, moveFuel = moves+1, fuel+move.Fuel, max(moveFuel, move.Fuel)
				here.Move, here.Log = here.Move+1, slices.Concat(here.Log, move.Logs)
				if f := move.Fault; f != nil {
					if faults[f.Kind]++; faults[f.Kind] == 1 {
						here.Kind, here.Reason, here.Stack = f.Kind, f.Reason, f.Stack
						firsts[f.Kind] = here
					}
				}
			}
		}
		matchFuel = max(matchFuel, fuel-before)
	}

	want := got
	want.Matches, want.Moves, want.Faults = matches, moves, results.Faults{Trap: faults["trap"], Illegal: faults["illegal"]}
	want.FuelPerMove = check.Usage{Mean: float64(fuel) / float64(moves), Peak: check.Peak{Max: moveFuel, Share: float64(moveFuel) / 10e6}}
	want.FuelPerMatch = check.Usage{Mean: float64(fuel) / matches, Peak: check.Peak{Max: matchFuel, Share: float64(matchFuel) / 1e9}}
	want.Memory = check.Peak{Max: 64 << 10, Share: 1.0 / 1024}
	want.Incidents = []check.Incident{firsts["illegal"], firsts["trap"]}
	want.Incidents[0].Count, want.Incidents[1].Count = faults["illegal"], faults["trap"]
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestHouseBotsPassAtEveryGame(t *testing.T) {
	for _, g := range builtin.Games().Latest() {
		bot := contesttest.House(g.Info().Name)[0]
		report, got := try(t, &loader, bot, check.Options{}, contest.NewDivision(g))
		if report.HasFaults() || got.CutShort || got.Disqualified || got.Matches < 10 {
			t.Error(findings.Check(report))
		}
	}
}

func TestAFaultInAnyOneSeatIsFound(t *testing.T) {
	alone, seats := contesttest.Game("weakest-link", contesttest.Bot("house:spy")), map[int]bool{}
	for number := range check.MostMatches {
		_, order, _ := alone.SingleMatch(fmt.Sprint(number+1), true)
		seats[slices.Index(order, 0)] = true
	}
	if len(seats) != 9 {
		t.Errorf("the bot holds only seats %v", seats)
	}

	d := entered("weakest-link")
	dunce := read("../../play/testdata/dunce.wasm")
	if report, got := try(t, &loader, dunce, check.Options{}, d); got.Faults.Trap == 0 || got.Disqualified || got.Incidents[0].Seat != 0 {
		t.Error(findings.Check(report))
	}
	d.Limits.MaxFaultRate = 0.01
	if report, got := try(t, &loader, dunce, check.Options{}, d); !got.Disqualified {
		t.Error(findings.Check(report))
	}
}

func TestEveryHostileModuleGetsAVerdictWithinTheBudget(t *testing.T) {
	for _, module := range hostile.All(t) {
		t.Run(module.Name, func(t *testing.T) {
			if module.Outcome == "fuel" || strings.HasPrefix(module.Name, "endless") {
				testkit.OnlyInCI(t)
			}
			defer loader.Close()
			d, bot := entered("weakest-link"), contest.NewBot(module.Name, module.Binary)
			d.Limits.FuelBank = 0 // some are made to overdraw one move's fuel
			report := testkit.Must(check.Run(t.Context(), &loader, bot, check.Options{}, d))
			explanation := findings.Check(report)
			for line := range strings.SplitSeq(explanation, "\n") {
				if line != text.Printable(line) {
					t.Errorf("the line %q could steer a terminal", line)
				}
			}
			if len(explanation) > 64<<10 {
				t.Errorf("the explanation has %d bytes", len(explanation))
			}
			if refused := module.Outcome == "refused"; report.Admitted == refused {
				t.Fatalf("want %s, got:\n%s", module.Outcome, explanation)
			} else if refused {
				if !strings.Contains(explanation, module.Name+" "+module.Detail) {
					t.Errorf("want %q in:\n%s", module.Detail, explanation)
				}
				return
			}
			got := report.Games[0]
			if fuel := got.FuelPerMatch.Mean * float64(got.Matches); fuel > float64(check.WorkBudget+d.Limits.FuelPerMove) {
				t.Errorf("the trial burnt %.0f fuel", fuel)
			}
			if module.Outcome != "reply" && !strings.Contains(explanation, "Fault ("+module.Outcome+"): "+module.Detail) {
				t.Errorf("want %s: %s in:\n%s", module.Outcome, module.Detail, explanation)
			}
		})
	}
}

func TestTrialStopsInMidMatch(t *testing.T) {
	d, bot := entered("water-balloon"), read("testdata/ponderer.wasm")
	report, got := try(t, &loader, bot, check.Options{}, d)
	if got.Matches != 1 || !got.CutShort || got.Faults.Crashes() > 0 || !strings.Contains(findings.Check(report), "--matches") {
		t.Error(findings.Check(report))
	}
	if spent := got.FuelPerMatch.Max; spent < check.WorkBudget*9/10 || spent > check.WorkBudget+got.FuelPerMove.Max {
		t.Errorf("the trial spent %d fuel, in moves of %d", spent, got.FuelPerMove.Max)
	}

	if err := contestfile.SetRules(d, []string{"steps=6"}); err != nil {
		t.Fatal(err)
	}
	if report, got := try(t, &loader, bot, check.Options{Matches: 1}, d); got.CutShort || got.Moves != 7 || got.FuelPerMatch.Max <= check.WorkBudget {
		t.Errorf("a match that was asked for was not played to its end:\n%s", findings.Check(report))
	}
}

func TestFillingMemoryCountsAsWork(t *testing.T) {
	report, got := try(t, &loader, read("../../play/testdata/hoarder.wasm"), check.Options{}, entered("weakest-link"))
	if got.Memory != (check.Peak{Max: 64 << 20, Share: 1}) || got.Matches > check.WorkBudget/(64<<20/check.BytesPerWork) {
		t.Error(findings.Check(report))
	}
}

func TestModulesOfNoGame(t *testing.T) {
	for reason, wasm := range map[string][]byte{
		"plays no game: it must export one of weakest_link_v1, water_balloon_v1, gladiators_v1": contesttest.File(read("testdata/no-game.wasm")),
		"is not valid WebAssembly": exportedTwice(),
		"is not WebAssembly":       []byte("#!/bin/sh\n"),
	} {
		report := testkit.Must(check.RunAll(t.Context(), &loader, contest.NewBot("fox", wasm), check.Options{}, nil))
		if report.Admitted || !strings.HasPrefix(findings.Check(report), "Refused: fox "+reason) {
			t.Error(findings.Check(report))
		}
	}
}

// exportedTwice returns a module whose two exports are both the move of Weakest Link.
func exportedTwice() []byte {
	module := testkit.Must(wasm.Decode(contesttest.File(read("testdata/two-games.wasm"))))
	module.Exports[len(module.Exports)-1].Name = "weakest_link_v1"
	return module.Encode()
}

func TestCancellingIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := check.Run(ctx, &loader, contesttest.House("gladiators")[0], check.Options{}, entered("gladiators"))
	if report != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestEnginesGiveOneReport(t *testing.T) {
	interpreting := play.Loader{Engine: sandbox.Interpreter}
	defer interpreting.Close()
	bot := read("../../play/testdata/chatty.wasm")
	compiled, _ := try(t, &loader, bot, check.Options{}, entered("weakest-link"))
	interpreted, _ := try(t, &interpreting, bot, check.Options{}, entered("weakest-link"))
	if !reflect.DeepEqual(compiled, interpreted) {
		t.Errorf("compiled:\n%s\ninterpreted:\n%s", findings.Check(compiled), findings.Check(interpreted))
	}
}

// The fixture was written by the first release, and must never change.
func TestTheReportsJSONKeepsItsFields(t *testing.T) {
	stored, report := testkit.Must(os.ReadFile("testdata/report-format-1.json")), new(check.Report)
	if err := json.Unmarshal(stored, report); err != nil {
		t.Fatal(err)
	}
	if again := append(testkit.Must(json.MarshalIndent(report, "", "  ")), '\n'); string(again) != string(stored) {
		t.Errorf("the report lost something:\n%s", again)
	}
}

// BenchmarkVerdict times uploads that the machine has not seen, admission included.
func BenchmarkVerdict(b *testing.B) {
	for _, test := range []struct {
		name, game string
		wasm       []byte
	}{
		{"weakest-link", "weakest-link", contesttest.File(contesttest.Bot("house:sniper"))},
		{"water-balloon", "water-balloon", contesttest.File(contesttest.Bot("house:spiker"))},
		{"gladiators", "gladiators", contesttest.File(contesttest.Bot("house:a-star"))},
		{"ponderer", "water-balloon", contesttest.File(read("testdata/ponderer.wasm"))},
		{"endless-loop", "weakest-link", hostile.Named(b, "endless-loop").Binary},
		{"hoarder", "weakest-link", contesttest.File(read("../../play/testdata/hoarder.wasm"))},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				b.Setenv("LUDUS_CACHE_DIR", b.TempDir())
				var fresh play.Loader
				try(b, &fresh, contest.NewBot("upload", test.wasm), check.Options{}, entered(test.game))
				fresh.Close()
			}
		})
	}
}
