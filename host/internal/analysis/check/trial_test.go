package check

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/play"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/hostile"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/sandbox"
)

// loader is shared, so that each module is compiled once.
var loader play.Loader

func TestMain(m *testing.M) { testkit.RunWithPrivateCache(m) }

func division(game string) *contest.Division {
	return contest.NewDivision(testkit.Must(builtin.Find(game)))
}

func read(path string) contest.Bot { return testkit.Must(contest.ReadBot("", path)) }

// try returns the trial of a bot that must be admitted.
func try(t testing.TB, l *play.Loader, bot contest.Bot, options Options, d *contest.Division) (*Report, Trial) {
	t.Helper()
	report := testkit.Must(Run(t.Context(), l, bot, options, d))
	if !report.Admitted || len(report.Trials) != 1 {
		t.Fatal(report.Text())
	}
	return report, report.Trials[0]
}

func TestFiguresAreThoseOfTheMatchesThatPlayTells(t *testing.T) {
	const matches = 12
	bot := read("../../play/testdata/chatty.wasm")
	_, got := try(t, &loader, bot, Options{Matches: matches}, division("weakest-link"))

	var moves, fuel, moveFuel, matchFuel int64
	faults := map[string]int64{}
	firsts := map[string]Incident{}
	for seed := range strings.FieldsSeq("1 2 3 4 5 6 7 8 9 10 11 12") {
		d := division("weakest-link")
		d.Bots = []contest.Bot{bot}
		lineup := testkit.Must(d.FillSeats(seed, true))
		recorded := testkit.Must(testkit.Must(loader.Field(t.Context(), d, seed)).Record(t.Context(), 0, lineup))
		here := Incident{Seed: seed, Seat: slices.Index(lineup, 0)}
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
	want.FuelPerMove = Usage{float64(fuel) / float64(moves), Peak{moveFuel, float64(moveFuel) / 10e6}}
	want.FuelPerMatch = Usage{float64(fuel) / matches, Peak{matchFuel, float64(matchFuel) / 1e9}}
	want.Memory = Peak{64 << 10, 1.0 / 1024}
	want.Incidents = []Incident{firsts["illegal"], firsts["trap"]}
	want.Incidents[0].Count, want.Incidents[1].Count = faults["illegal"], faults["trap"]
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestHouseBotsPassAtEveryGame(t *testing.T) {
	for _, g := range builtin.All() {
		bot := contest.HouseBots(g.Info().Name)[0]
		report, got := try(t, &loader, bot, Options{}, contest.NewDivision(g))
		if report.HasFaults() || got.CutShort || got.Disqualified || got.Matches < 10 {
			t.Error(report.Text())
		}
	}
}

func TestAFaultInAnyOneSeatIsFound(t *testing.T) {
	s := newSession(&loader, division("weakest-link"), contest.HouseBots("weakest-link")[0], nil, Options{})
	seats := map[int]bool{}
	for number := range mostMatches {
		_, _, seat, err := s.fillSeats(t.Context(), seedOf(number))
		if err != nil {
			t.Fatal(err)
		}
		seats[seat] = true
	}
	if len(seats) != 9 {
		t.Errorf("the bot holds only seats %v", seats)
	}

	d := division("weakest-link")
	dunce := read("../../play/testdata/dunce.wasm")
	if report, got := try(t, &loader, dunce, Options{}, d); got.Faults.Trap == 0 || got.Disqualified || got.Incidents[0].Seat != 0 {
		t.Error(report.Text())
	}
	d.Limits.MaxFaultRate = 0.01
	if report, got := try(t, &loader, dunce, Options{}, d); !got.Disqualified {
		t.Error(report.Text())
	}
}

func TestEveryHostileModuleGetsAVerdictWithinTheBudget(t *testing.T) {
	for _, module := range hostile.All(t) {
		t.Run(module.Name, func(t *testing.T) {
			defer loader.Retain(func(hash string) bool { return hash != contest.Hash(module.Binary) })
			d, bot := division("weakest-link"), contest.NewBot(module.Name, module.Binary)
			report := testkit.Must(Run(t.Context(), &loader, bot, Options{}, d))
			explanation := report.Text()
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
			got := report.Trials[0]
			if fuel := got.FuelPerMatch.Mean * float64(got.Matches); fuel > float64(workBudget+d.Limits.FuelPerMove) {
				t.Errorf("the trial burnt %.0f fuel", fuel)
			}
			if module.Outcome != "reply" && !strings.Contains(explanation, "Fault ("+module.Outcome+"): "+module.Detail) {
				t.Errorf("want %s: %s in:\n%s", module.Outcome, module.Detail, explanation)
			}
		})
	}
}

func TestTrialStopsInMidMatch(t *testing.T) {
	d, bot := division("water-balloon"), read("testdata/ponderer.wasm")
	report, got := try(t, &loader, bot, Options{}, d)
	if got.Matches != 1 || !got.CutShort || got.Faults.Crashes() > 0 || !strings.Contains(report.Text(), "--matches") {
		t.Error(report.Text())
	}
	if spent := got.FuelPerMatch.Max; spent < workBudget*9/10 || spent > workBudget+got.FuelPerMove.Max {
		t.Errorf("the trial spent %d fuel, in moves of %d", spent, got.FuelPerMove.Max)
	}

	if err := d.SetRules([]string{"steps=6"}); err != nil {
		t.Fatal(err)
	}
	if report, got := try(t, &loader, bot, Options{Matches: 1}, d); got.CutShort || got.Moves != 7 || got.FuelPerMatch.Max <= workBudget {
		t.Errorf("a match that was asked for was not played to its end:\n%s", report.Text())
	}
}

func TestFillingMemoryCountsAsWork(t *testing.T) {
	report, got := try(t, &loader, read("../../play/testdata/hoarder.wasm"), Options{}, division("weakest-link"))
	if got.Memory != (Peak{64 << 20, 1}) || got.Matches > workBudget/(64<<20/bytesPerWork) {
		t.Error(report.Text())
	}
}

func TestModulesOfNoGame(t *testing.T) {
	for reason, wasm := range map[string][]byte{
		"plays no game: it must export one of weakest_link_v1, water_balloon_v1, gladiators_v1": read("testdata/no-game.wasm").Wasm,
		"is not WebAssembly": []byte("#!/bin/sh\n"),
	} {
		if found := Games(wasm); len(found) > 0 {
			t.Errorf("found the games %v", found)
		}
		report := testkit.Must(Run(t.Context(), &loader, contest.NewBot("fox", wasm), Options{}))
		if report.Admitted || !strings.HasPrefix(report.Text(), "Refused: fox "+reason) {
			t.Error(report.Text())
		}
	}
}

func TestCancellingIsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := Run(ctx, &loader, contest.HouseBots("gladiators")[0], Options{}, division("gladiators"))
	if report != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestEnginesGiveOneReport(t *testing.T) {
	interpreting := play.Loader{Engine: sandbox.Interpreter}
	defer interpreting.Close()
	bot := read("../../play/testdata/chatty.wasm")
	compiled, _ := try(t, &loader, bot, Options{}, division("weakest-link"))
	interpreted, _ := try(t, &interpreting, bot, Options{}, division("weakest-link"))
	if !reflect.DeepEqual(compiled, interpreted) {
		t.Errorf("compiled:\n%s\ninterpreted:\n%s", compiled.Text(), interpreted.Text())
	}
}

// The fixture was written by the first release, and must never change.
func TestStoredReportsOpen(t *testing.T) {
	stored := testkit.Must(os.ReadFile("testdata/report-format-1.json"))
	report := testkit.Must(Decode(stored))
	if again := append(testkit.Must(json.MarshalIndent(report, "", "  ")), '\n'); string(again) != string(stored) {
		t.Errorf("the report lost something:\n%s", again)
	}
	if !strings.Contains(report.Text(), "Fault (trap): unreachable") {
		t.Error(report.Text())
	}
	if _, err := Decode([]byte(`{"format": 2}`)); !errors.As(err, new(*results.VersionError)) {
		t.Errorf("a later format gave %v", err)
	}
}

// BenchmarkVerdict times uploads that the machine has not seen, admission included.
func BenchmarkVerdict(b *testing.B) {
	for _, test := range []struct {
		name, game string
		wasm       []byte
	}{
		{"weakest-link", "weakest-link", testkit.Must(contest.HouseBot("weakest-link", "sniper")).Wasm},
		{"water-balloon", "water-balloon", testkit.Must(contest.HouseBot("water-balloon", "spiker")).Wasm},
		{"gladiators", "gladiators", testkit.Must(contest.HouseBot("gladiators", "a-star")).Wasm},
		{"ponderer", "water-balloon", read("testdata/ponderer.wasm").Wasm},
		{"endless-loop", "weakest-link", hostile.Named(b, "endless-loop").Binary},
		{"hoarder", "weakest-link", read("../../play/testdata/hoarder.wasm").Wasm},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				b.Setenv("LUDUS_CACHE_DIR", b.TempDir())
				var fresh play.Loader
				try(b, &fresh, contest.NewBot("upload", test.wasm), Options{}, division(test.game))
				fresh.Close()
			}
		})
	}
}
