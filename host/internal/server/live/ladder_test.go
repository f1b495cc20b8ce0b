package live_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/play"
	"ludus/host/internal/server/live"
	"ludus/host/internal/testkit"
)

const (
	quick  = 10 * time.Microsecond
	burner = 47 * time.Second
)

func TestAnUploadAmong200PlaysLittleButItsOwnMatches(t *testing.T) {
	for _, m := range []model{pot, duel, melee} {
		w := newWorld(t, 1, 2)
		g := w.addGame(m, 200)
		g.fill(200, quick)
		w.settle()
		for _, name := range []string{"new", "bot-7"} {
			before := g.played
			g.enter(w.newBot(name, quick))
			w.settle()
			own, cost := g.row(name).Matches, g.played-before
			t.Logf("%s: %s has %d matches, and cost %d", m.game.Info().Name, name, own, cost)
			if own < 100 || cost > 3*own {
				t.Errorf("%s: %s has %d matches, and cost %d", m.game.Info().Name, name, own, cost)
			}
		}
	}
}

func TestNothingIsPlayedTwice(t *testing.T) {
	w := newWorld(t, 1, 2)
	g := w.addGame(pot, 180)
	g.fill(12, quick)
	w.settle()
	first, original := g.standings(), g.entered[0]
	g.enter(w.newBot(original.Name, quick))
	w.settle()
	if reflect.DeepEqual(g.standings().Result, first.Result) {
		t.Fatal("a new version changed nothing")
	}

	played := g.played
	g.enter(original)
	if w.settle(); !reflect.DeepEqual(g.standings().Result, first.Result) || g.played != played {
		t.Errorf("the first version came back with %d matches played, to other standings", g.played-played)
	}

	changes := g.TakeChanges()
	saved := live.Saved{Paces: changes.Paces, Standings: first.Result.Standings, Draw: first.Draw}
	for _, r := range changes.Added {
		saved.Results = append(saved.Results, testkit.Must(live.DecodeResult(r.ID, r.Encode())))
	}
	g.Ladder = live.NewLadder(g.Config)
	w.Games[0] = g.Ladder
	g.Restore(saved)
	g.enter()
	if w.settle(); !reflect.DeepEqual(g.standings().Result, first.Result) || g.played != played {
		t.Errorf("a restart played %d matches, to other standings", g.played-played)
	}
}

func TestASlowBotDelaysOnlyItself(t *testing.T) {
	for cores := 1; cores <= 4; cores *= 2 {
		// Both worlds draw the same bots and seeds, but only one enters the slow bot.
		var figures [2][]results.Standing
		for i, isEntered := range []bool{false, true} {
			w := newWorld(t, 1, cores)
			games, heavy := []*simulatedGame{w.addGame(melee, 100), w.addGame(pot, 90)}, w.newBot("heavy", burner)
			for _, g := range games {
				g.fill(10, quick)
			}
			w.settle()
			for _, g := range games {
				if isEntered {
					g.enter(heavy)
				}
			}
			g := games[0]
			g.enter(w.newBot("alice", quick))
			if took := w.until("alice's figure", func() bool { return g.row("alice").Matches >= 100 }); took > 5*time.Second {
				t.Errorf("on %d cores, alice waited %s", cores, took)
			}
			w.run(5 * time.Second)
			figures[i] = g.standings().Result.Standings
			if !isEntered {
				continue
			}
			if notes := g.standings().Notes; !slices.Equal(notes.Slow, []string{"heavy"}) || !slices.Equal(notes.Measuring, notes.Slow) {
				t.Errorf("on %d cores, the notes are %+v", cores, notes)
			}
			// Its matches go on through changes of the field, which come faster than they end.
			for upload := 0; g.row("heavy").CI95 == nil; upload++ {
				if g.enter(w.newBot("alice", quick)); w.run(20*time.Second) || upload > 20 {
					t.Fatalf("on %d cores, the slow bot has %+v", cores, g.row("heavy"))
				}
			}
			if one, other := games[0].coreTime["heavy"], games[1].coreTime["heavy"]; max(one, other) > min(one, other)*5/4 {
				t.Errorf("on %d cores, the two games gave it %s and %s", cores, one, other)
			}
		}
		if !reflect.DeepEqual(figures[0], figures[1]) {
			t.Errorf("on %d cores, the slow bot changed the others' figures from\n%+v\nto\n%+v", cores, figures[0], figures[1])
		}
	}
}

func TestSlowBotsShareTimeAndNoneHasAllTheCores(t *testing.T) {
	for _, cores := range []int{1, 2} {
		w := newWorld(t, 1, cores)
		g := w.addGame(duel, 200)
		g.fill(6, quick)
		g.enter(w.newBot("heavy", burner))
		w.run(10 * time.Second)
		clear(g.coreTime)
		if w.run(time.Minute); g.coreTime["heavy"].Round(time.Second) != time.Minute {
			t.Errorf("with %d cores idle, one slow bot had %s in a minute", cores, g.coreTime["heavy"])
		}
		g.enter(w.newBot("python", 2*time.Second))
		if took := w.until("the lesser one's figure", func() bool { return g.row("python").Matches > 0 }); took > 10*time.Second {
			t.Errorf("on %d cores, a match of 2 s took %s beside one of 47 s", cores, took)
		}
		clear(g.coreTime)
		if w.run(time.Minute); (g.coreTime["heavy"] - g.coreTime["python"]).Abs() > 2*time.Second { // a match that ends wastes the rest of a simulated slice
			t.Errorf("on %d cores, the shares are %v", cores, g.coreTime)
		}
	}
}

func TestAClassOfSlowBotsIsStillAField(t *testing.T) {
	w := newWorld(t, 1, 2)
	g := w.addGame(duel, 20)
	g.enter(w.newBot("house-1", quick), w.newBot("house-2", quick))
	g.fill(10, 5*time.Second)
	if w.settle(); len(g.standings().Notes.Slow) > 0 || len(g.standings().Result.Standings) != 12 {
		t.Errorf("the notes are %+v", g.standings().Notes)
	}
}

func TestASlowBotIsTheOpponentOnlyIfThereIsNoOther(t *testing.T) {
	w := newWorld(t, 1, 1)
	g := w.addGame(duel, 20)
	g.enter(w.newBot("house", quick), w.newBot("heavy", burner))
	w.until("a figure", func() bool { return g.row("house").Matches > 0 })
	g.enter(w.newBot("alice", quick))
	if took := w.until("alice's figure", func() bool { return g.row("alice").Matches == 20 }); took > time.Second {
		t.Errorf("alice waited %s", took)
	}
}

func TestAHiccupOfTheMachineDoesNotKeepABotOut(t *testing.T) {
	w := newWorld(t, 1, 1)
	g := w.addGame(pot, 9000)
	g.fill(9, quick)
	turn, thought := w.Next(), make([]time.Duration, 9)
	thought[0] = 5 * time.Second
	w.Take(turn, live.Report{Played: map[int]play.Played{0: {GivenUp: true, Thought: thought}}, Ended: true})
	if w.run(time.Second / 4); len(g.standings().Notes.Slow) != 1 {
		t.Fatalf("after the hiccup, the notes are %+v", g.standings().Notes)
	}
	if w.settle(); len(g.standings().Notes.Slow) > 0 {
		t.Errorf("in the end, the notes are %+v", g.standings().Notes)
	}
}

func TestUploadsFasterThanMatchesStillGetFigures(t *testing.T) {
	w := newWorld(t, 1, 1)
	g := w.addGame(melee, 100)
	g.fill(10, 300*time.Millisecond)
	for upload := range 20 {
		g.enter(w.newBot(fmt.Sprint("new-", upload), 300*time.Millisecond))
		w.run(2 * time.Second)
	}
	if g.row("new-5").Matches == 0 {
		t.Errorf("after %d matches, the standings are %+v", g.played, g.standings())
	}
}

func TestSpareTimeGoesToUnsureRanksAndEnds(t *testing.T) {
	w := newWorld(t, 1, 2)
	g := w.addGame(duel, contest.MaxMatchesPerBot)
	for name, skill := range map[string]float64{"poor": 0, "fair": 0.4, "twin-1": 0.9, "twin-2": 0.9} {
		bot := contest.NewBot(name, []byte(name))
		w.bots[bot.SHA256] = simulatedBot{skill, quick}
		g.entered = append(g.entered, bot)
	}
	g.enter()
	w.settle()
	for _, row := range g.standings().Result.Standings {
		if isTwin := *row.RankRange == [2]int{1, 2}; isTwin != (*row.Rank <= 2) || isTwin != (row.Matches == 10_000) {
			t.Errorf("%s could rank %v, and has %d matches", row.Bot, *row.RankRange, row.Matches)
		}
	}
	if played, wanted := g.Progress(); played != wanted {
		t.Errorf("the progress is %d of %d", played, wanted)
	}
}

func TestRememberedMatchesAreBounded(t *testing.T) {
	w := newWorld(t, 1, 2)
	g := w.addGame(melee, 640)
	g.fill(64, time.Microsecond)
	stored := map[int64]bool{}
	for range 12 { // each changes every match
		g.enter(w.newBot("restless", time.Microsecond))
		w.settle()
		changes := g.TakeChanges()
		for _, r := range changes.Added {
			stored[r.ID] = true
		}
		for _, id := range changes.Dropped {
			delete(stored, id)
		}
	}
	const inUse, spare = 650, 250_000 / 64
	if len(stored) > inUse+spare || g.played <= inUse+spare || slices.Max(slices.Collect(maps.Keys(stored))) != int64(g.played) {
		t.Errorf("%d matches of %d are stored", len(stored), g.played)
	}
}

func TestADrawGivesEveryListedMatchAgain(t *testing.T) {
	for _, m := range []model{pot, duel, melee} {
		for _, bots := range []int{3, 12} {
			w := newWorld(t, 1, 2)
			g := w.addGame(m, 18)
			g.fill(bots, quick)
			g.enter(w.newBot("slow-1", 20*time.Second), w.newBot("slow-2", 20*time.Second))
			w.settle()
			standings := g.standings()
			for _, row := range standings.Result.Standings {
				total, seats := 0.0, 0
				for listed := range standings.MatchesOf(row.Bot) {
					if listed.Number >= standings.Result.Matches || !slices.Equal(g.outcomes(standings.Draw.Match(g.Terms, g.Seed, listed.Number)), listed.Seats) {
						t.Fatalf("%s with %d bots: match %d of %s is another when it is played again", g.Terms.Name(), bots, listed.Number, row.Bot)
					}
					for seat, name := range listed.Bots {
						if name == row.Bot {
							total, seats = total+listed.Seats[seat].Score, seats+1
						}
					}
				}
				if gap := total - row.Total; seats != row.Matches || gap*gap > 1e-12 || len(standings.Notes.Slow) != 2 {
					t.Errorf("%s with %d bots: %s has %d seats listed, for %v; its row is %+v", g.Terms.Name(), bots, row.Bot, seats, total, row)
				}
			}
		}
	}
}

func TestAResultSurvivesItsEncodingAndRefusesDamage(t *testing.T) {
	seat := rank.Outcome{Score: -0.1, Moves: 1000, Fuel: 1 << 50, MaxFuel: 3, Faults: results.Faults{Fuel: 1, Trap: 2, Illegal: 300}}
	for _, seats := range [][]rank.Outcome{nil, {seat, {}}, {{Score: 1, Failed: true}, {Faults: results.Faults{Referee: 1}, Failed: true}}} {
		r := &live.Result{ID: 7, Key: live.Key{1, 15: 2}, Seats: seats}
		data := r.Encode()
		if got, err := live.DecodeResult(7, data); err != nil || !reflect.DeepEqual(got, r) {
			t.Errorf("%+v came back as %+v, %v", r, got, err)
		}
		for _, damaged := range [][]byte{nil, data[:len(data)-1], append([]byte{3}, data[1:]...)} {
			if _, err := live.DecodeResult(7, damaged); err == nil {
				t.Errorf("%x was read", damaged)
			}
		}
	}
}
