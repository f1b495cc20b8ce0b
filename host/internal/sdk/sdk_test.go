package sdk_test

import (
	"slices"
	"strings"
	"testing"

	wl "ludus/abi/weakestlink"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/game/dice"
	"ludus/host/internal/sdk"
	"ludus/host/internal/testkit/sdktest"
	"ludus/host/internal/wasm/sandbox"
)

func findLanguage(t *testing.T, name string) sdk.Language {
	t.Helper()
	language, err := sdk.FindLanguage(name)
	if err != nil {
		t.Fatal(err)
	}
	return language
}

func firstTurn(pot int32) *wl.Message {
	return &wl.Message{Smartness: 4, Pot: pot, In: 0b11111_11110}
}

// The probes' strategy depends on every helper, on its own state and on the seat's stream.
func TestOneStrategyVotesAlikeInEveryLanguage(t *testing.T) {
	t.Parallel()
	want := castVotes(t, loadProbe(t, findLanguage(t, "go"), wl.Export))
	if targets := slices.Compact(slices.Sorted(slices.Values(want))); len(targets) != wl.Players {
		t.Fatalf("the strategy only ever votes for %v", targets)
	}
	forEachLanguage(t, func(t *testing.T, language sdk.Language) {
		if got := castVotes(t, loadProbe(t, language, wl.Export)); !slices.Equal(got, want) {
			t.Errorf("votes differ from Go's:\n got %v\nwant %v", got, want)
		}
	})
}

// castVotes plays real matches against random voters, from every seat, and returns the bot's votes.
func castVotes(t *testing.T, module *sandbox.Image) (votes []int32) {
	weakestLink, err := builtin.Games().Find("weakest-link")
	if err != nil {
		t.Fatal(err)
	}
	table := weakestLink.DefaultRules().NewReferee(wl.Players)
	for number := range 10 * wl.Players {
		withSeat(t, module, number, func(s *seat) {
			source := dice.Source{Seed: "votes", Number: number}
			others := source.Stream("others", 0)
			seats := slices.Repeat([]game.Seat{voter{t, func(m *wl.Message) int32 {
				for {
					if target := int32(1 + others.IntN(wl.Players)); m.IsIn(target) {
						return target
					}
				}
			}}}, wl.Players)
			seats[number%wl.Players] = voter{t, func(m *wl.Message) int32 {
				var reply wl.Reply
				s.ask(m, &reply)
				votes = append(votes, reply.Vote)
				return reply.Vote
			}}
			table.Play(&game.Match{Seats: seats, Dice: source, Scores: make([]float64, wl.Players)})
		})
	}
	return votes
}

type voter struct {
	t    *testing.T
	vote func(*wl.Message) int32
}

func (v voter) Ask(message []byte) ([]byte, bool) {
	var m wl.Message
	m.Decode(message)
	reply := make([]byte, wl.ReplySize)
	(&wl.Reply{Vote: v.vote(&m)}).Encode(reply)
	return reply, true
}

func (v voter) Illegal(reason string) { v.t.Errorf("illegal vote: %s", reason) }

func TestRandomNumbersAndFuelGauge(t *testing.T) {
	t.Parallel()
	forEachLanguage(t, func(t *testing.T, language sdk.Language) {
		module := loadProbe(t, language, wl.Export)
		var rolls, fractions []float64
		for match := range 40 {
			withSeat(t, module, match, func(s *seat) {
				s.ask(firstTurn(potServices), new(wl.Reply))
				log := s.numbers()
				log.expect("the stream's first number", stream(match).Uint64()>>32)
				rolls, fractions = append(rolls, log.rest[0]), append(fractions, log.rest[1])
				budget := float64(limitsFor(language).FuelPerMove)
				if before, after := log.rest[2], log.rest[3]; before >= budget || after >= before || after < budget/2 {
					t.Fatalf("the gauge read %v and then %v, of %v", before, after, budget)
				}
			})
		}
		if slices.Sort(rolls); !slices.Equal(slices.Compact(rolls), []float64{0, 1, 2, 3, 4, 5}) {
			t.Errorf("numbers below 6 were %v", rolls)
		}
		if low, high := slices.Min(fractions), slices.Max(fractions); low < 0 || low > 0.2 || high < 0.8 || high >= 1 {
			t.Errorf("fractions ran from %v to %v", low, high)
		}
	})
}

func TestPanicShowsItsMessageAndFunction(t *testing.T) {
	t.Parallel()
	function := map[string]string{
		"go": "main.giveUp", "rust": "bot::give_up", "c": "give_up", "zig": "bot.giveUp", "assemblyscript": "bot/vote",
		"python": "give_up", "javascript": "giveUp",
	}
	forEachLanguage(t, func(t *testing.T, language sdk.Language) {
		withSeat(t, loadProbe(t, language, wl.Export), 0, func(s *seat) {
			_, fault := s.try(firstTurn(potPanic))
			if fault == nil || fault.Kind != sandbox.FaultTrap {
				t.Fatalf("the fault is %v, want a trap", fault)
			}
			if log := strings.Join(s.log, "\n"); !strings.Contains(map[bool]string{false: log, true: fault.Reason}[language.IsScript], "no plan for seat 4") {
				t.Errorf("the message is missing:\n%s\nreason: %s", log, fault.Reason)
			}
			if !strings.Contains(strings.Join(fault.Stack, "\n"), function[language.Name]) {
				t.Errorf("the stack %q lacks %s", fault.Stack, function[language.Name])
			}
		})
	})
}

func TestAssemblyScriptNeedsNoJavaScript(t *testing.T) {
	t.Parallel()
	module := loadProbe(t, findLanguage(t, "assemblyscript"), wl.Export)
	var draws [2]string
	for match := range draws {
		withSeat(t, module, match, func(s *seat) {
			s.ask(firstTurn(potJavaScript), new(wl.Reply))
			if len(s.log) != 3 || s.log[0] != "through the console: π" || s.log[1] != "traced 1.5, 2.5" {
				t.Fatalf("the log is %q", s.log)
			}
			draws[match] = s.log[2]
		})
	}
	if draws[0] == draws[1] {
		t.Errorf("Math.random gave %s in both matches", draws[0])
	}
}

func TestGoBotThatPlaysFromMainIsToldWhy(t *testing.T) {
	t.Parallel()
	source := `package main
import "ludus/abi/sdk/go/weakestlink"
func main() { weakestlink.Play(func(*weakestlink.Turn) int32 { return 1 }) }`
	withSeat(t, load(t, sdktest.Bot(t, "go", source), spec(wl.Export)), 0, func(s *seat) {
		_, fault := s.try(firstTurn(45))
		if log := strings.Join(s.log, "\n"); fault == nil || !strings.Contains(log, "call it from init") {
			t.Errorf("the fault is %v, and the log:\n%s", fault, log)
		}
	})
}
