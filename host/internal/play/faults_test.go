package play

import (
	"context"
	"errors"
	"slices"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/play/match"
)

func TestHostileBotsAreChargedAndTheContestCompletes(t *testing.T) {
	const matches = 18
	const everyMove = -1
	wanted := map[string]results.Faults{
		"endless-loop":    {Fuel: matches},
		"recursion-small": {Trap: matches},
		"trap":            {Trap: matches},
		"fill-memory":     {Trap: matches},
		"grow-memory":     {Illegal: everyMove}, // it is told -1, which is no fault, and then votes for 1,024
		"vote-nobody":     {Illegal: everyMove},
		"reply-too-long":  {Illegal: everyMove},
	}
	bots := []string{"house:sniper", "house:spy", "house:leech"}
	for name := range wanted {
		bots = append(bots, hostile(t, name))
	}
	d := entered("weakest-link", matches, bots...)
	g := play(t, "1", d)

	for _, s := range g.Standings {
		want := wanted[s.Bot]
		if want.Illegal == everyMove {
			want.Illegal = s.Moves
		}
		if s.Faults != want || s.Matches != matches || s.Moves < matches {
			t.Errorf("%s has %+v in %d matches and %d moves, want %+v", s.Bot, s.Faults, s.Matches, s.Moves, want)
		}
		if crashes := want.Crashes() > 0; s.Disqualified() != crashes || crashes && s.Moves != matches {
			t.Errorf("%s: disqualified is %v, after %d moves", s.Bot, s.Disqualified(), s.Moves)
		}
	}
	if first := slices.IndexFunc(g.Standings, results.Standing.Disqualified); first != 6 {
		t.Errorf("the four disqualified bots start in row %d of 10", first+1)
	}
	if fuel := standingOf(t, g, "endless-loop").Fuel; fuel.Max != (1+d.Limits.FuelBank)*d.Limits.FuelPerMove || fuel.Mean != float64(fuel.Max) {
		t.Errorf("a move that overdraws is recorded as %+v", fuel)
	}
}

// The bot votes for nobody if it finds any trace of an earlier match, and traps with smartness 9.
func TestTheThousandthMatchIsAsTheFirst(t *testing.T) {
	s := standingOf(t, play(t, "1", entered("weakest-link", 9*1000, hostile(t, "stateful"), "house:sniper")), "stateful")
	if want := (results.Faults{Trap: 1000}); s.Faults != want {
		t.Errorf("faults are %+v, want %+v", s.Faults, want)
	}
}

func TestDisqualificationLeavesTheOthersScores(t *testing.T) {
	d := entered("weakest-link", 45, "testdata/dunce.wasm", "house:sniper", "house:spy")
	d.Limits.MaxFaultRate = 1.0 / 9 // exactly the bot's own
	tolerated := play(t, "1", d)
	d.Limits.MaxFaultRate = 0.11
	strict := play(t, "1", d)

	if standingOf(t, tolerated, "dunce").Disqualified() {
		t.Error("a bot at the limit is disqualified")
	}
	if last := strict.Standings[2]; last.Bot != "dunce" || !last.Disqualified() || last.RankRange != nil || strict.Standings[1].CloseToNext {
		t.Errorf("over the limit, the last row is %+v", last)
	}
	for _, s := range strict.Standings {
		if s.Total != standingOf(t, tolerated, s.Bot).Total {
			t.Errorf("the score of %s changed", s.Bot)
		}
	}
}

func TestOneBlockHasNoInterval(t *testing.T) {
	for _, s := range play(t, "1", entered("weakest-link", 1, "house:sniper", "house:spy")).Standings {
		if s.Matches != 9 || s.CI95 != nil || *s.RankRange != [2]int{1, 2} {
			t.Errorf("%+v", s)
		}
	}
}

func TestAnAbandonedMatchHasNoOutcome(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job, seating := admit(t, &loader, "1", entered("water-balloon", 0)).Games[0].NewJob(ctx), admit(t, &loader, "1", entered("water-balloon", 0)).Games[0].Schedule.NewSeating()
	defer job.Close()
	moves := 0
	_, err := job.PlayMatch(0, seating.Lineup(0), match.Watch{Asked: func(int, []byte) {
		if moves++; moves == 100 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || moves != 100 {
		t.Errorf("after %d moves: %v", moves, err)
	}
}
