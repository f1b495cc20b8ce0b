package gamecheck_test

import (
	"strings"
	"testing"

	abi "ludus/abi/weakestlink"

	"ludus/host/internal/analysis/gamecheck"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/contestfile"
	"ludus/host/internal/game"
	"ludus/host/internal/game/builtin"
	"ludus/host/internal/game/weakestlink"
	"ludus/host/internal/play"
	"ludus/host/internal/render/findings"
	"ludus/host/internal/testkit"
	"ludus/host/internal/testkit/sandboxtest"
)

var loader play.Loader

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func TestTheBuiltInGamesPass(t *testing.T) {
	shorter := map[string][]string{"water-balloon": {"steps=50", "players=8"}, "gladiators": {"max_iterations=4"}}
	for _, chosen := range builtin.Games() {
		g := contest.NewDivision(chosen)
		testkit.Must(0, contestfile.SetRules(g, shorter[g.Name()]))
		report := testkit.Must(gamecheck.Run(t.Context(), &loader, g))
		// The least smart seat of Weakest Link hardly ever wins.
		if told := findings.GameCheck(report); !report.Passed || g.Name() == "weakest-link" && !strings.Contains(told, "has an advantage over seat 1.") {
			t.Error(told)
		}
	}
}

// flawed is Weakest Link with something done after each match.
type flawed struct{ after flaw }

type flaw func(r *flawedReferee, m *game.Match)

type flawedRules struct {
	weakestlink.Rules
	after flaw
}

type flawedReferee struct {
	game.Referee
	rules   *flawedRules
	matches int
}

func (flawed) Info() game.Info { return weakestlink.V1.Info() }

func (g flawed) DefaultRules() game.Rules {
	return &flawedRules{weakestlink.Rules{Tie: weakestlink.KeepSmarter}, g.after}
}

func (r *flawedRules) NewReferee(seats int) game.Referee {
	return &flawedReferee{Referee: r.Rules.NewReferee(seats), rules: r}
}

func (r *flawedReferee) Play(m *game.Match) {
	r.Referee.Play(m)
	r.rules.after(r, m)
	r.matches++
}

// askingAgain fails the match if a seat's answer to one more message is of some kind.
func askingAgain(breaks func(reply []byte, ok bool) bool) flaw {
	return func(_ *flawedReferee, m *game.Match) {
		message := make([]byte, abi.MessageSize)
		(&abi.Message{Smartness: 1, In: 0b11_1111_1110}).Encode(message)
		for _, seat := range m.Seats {
			if breaks(seat.Ask(message)) {
				m.Err = &game.Failure{Reason: "tripped"}
			}
		}
	}
}

func TestEachFlawIsFoundByItsTest(t *testing.T) {
	for want, after := range map[string]flaw{
		"house bots play without faults": func(_ *flawedReferee, m *game.Match) { m.Scores[0] = -1 },
		"a seed repeats":                 func(r *flawedReferee, m *game.Match) { m.Scores[0] = float64(r.matches) },
		"recording changes nothing": func(_ *flawedReferee, m *game.Match) {
			if m.Recorder != nil {
				m.Scores[0] = 1
			}
		},
		"absent replies do no harm":  askingAgain(func(_ []byte, ok bool) bool { return !ok }),
		"garbage replies do no harm": askingAgain(func(reply []byte, ok bool) bool { return ok && len(reply) != 4 }),
		"random replies do no harm":  askingAgain(func(reply []byte, _ bool) bool { return string(reply) == "\xff\xff\xff\x7f" }),
		"each setting works at its extremes": func(r *flawedReferee, m *game.Match) {
			if r.rules.Tie == weakestlink.RemoveSmarter {
				m.Scores[0] = 1000
			}
		},
	} {
		report := testkit.Must(gamecheck.Run(t.Context(), &loader, contest.NewDivision(flawed{after: after})))
		_, problems, _ := strings.Cut(findings.GameCheck(report), "Not so that ")
		if report.Passed || !strings.HasPrefix(problems, want) {
			t.Errorf("want a failure of %q first:\n%s", want, findings.GameCheck(report))
		}
	}
}
