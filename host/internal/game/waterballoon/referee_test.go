package waterballoon

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	abi "ludus/abi/waterballoon"
	"ludus/host/internal/testkit/gametest"
)

func encode(reply interface{ Encode([]byte) int }) []byte {
	buffer := make([]byte, abi.ActionSize)
	return buffer[:reply.Encode(buffer)]
}

func player(stats abi.Stats, act func(*abi.State) abi.Action) *gametest.Seat {
	var state abi.State
	return &gametest.Seat{Answer: func(message []byte) []byte {
		if !state.Decode(message) {
			return encode(&stats)
		}
		action := act(&state)
		return encode(&action)
	}}
}

func always(action abi.Action) func(*abi.State) abi.Action {
	return func(*abi.State) abi.Action { return action }
}

var (
	plainStats = abi.Stats{Speed: 5, Strength: 3, Luck: 2}
	nan, inf   = math.NaN(), math.Inf(1)
)

func bystander() *gametest.Seat { return player(plainStats, always(abi.Action{})) }

func TestStats(t *testing.T) {
	for _, test := range []struct {
		stats [3]float64
		legal bool
	}{
		{[3]float64{3, 3, 4}, true},
		{[3]float64{3, 3, 4 + 5e-10}, true},
		{[3]float64{5e-324, 1e-320, 1e-320}, true},
		{[3]float64{3, 3, 4 + 2e-9}, false},
		{[3]float64{0, 3, 4}, false},
		{[3]float64{20, -15, 4}, false},
		{[3]float64{3, 3, nan}, false},
		{[3]float64{inf, 1, 1}, false},
		{[3]float64{1e308, 1e308, 1e308}, false},
	} {
		want := abi.Stats{Speed: test.stats[0], Strength: test.stats[1], Luck: test.stats[2]}
		seats := []*gametest.Seat{player(want, always(abi.Action{})), gametest.Seats(1, func([]byte) []byte { return nil })[0]}
		_, events := gametest.Record(newReferee(2, 1), seats, 0)
		fallback := abi.Stats{Speed: 0.1, Strength: 0.1, Luck: 0.1}
		if !test.legal {
			want = fallback
		}
		got := events[0].(Start).Stats
		if !slices.Equal(got, []Stats{Stats(want), Stats(fallback)}) || test.legal != (len(seats[0].Illegals) == 0) {
			t.Errorf("%v beside a crashed bot: got %v, faults %q", test.stats, got, seats[0].Illegals)
		}
	}
}

func TestActions(t *testing.T) {
	const legal, illegal = 0, 1
	start := [2]float64{10, 0}
	for _, test := range []struct {
		action         abi.Action
		faults, misses int
		at             [2]float64
	}{
		{abi.Action{Verb: abi.Wait, X: nan}, legal, 0, start},
		{abi.Action{Verb: abi.Move, X: -3, Y: 4, Z: inf}, legal, 0, [2]float64{7, 4}},
		{abi.Action{Verb: abi.Move, X: 5, Y: 0.03}, legal, 0, [2]float64{15, 0.03}},
		{abi.Action{Verb: abi.Move, X: 5, Y: 0.04}, illegal, 0, start},
		{abi.Action{Verb: abi.Move, Y: nan}, illegal, 0, start},
		{abi.Action{Verb: abi.Move, X: 1e308}, illegal, 0, start},
		{abi.Action{Verb: abi.Hit, X: 1, Y: 2, Z: -2}, legal, 1, start},
		{abi.Action{Verb: abi.Hit, X: 1, Y: 2, Z: 2.01}, illegal, 0, start},
		{abi.Action{Verb: abi.Hit, Z: -inf}, illegal, 0, start},
		{abi.Action{Verb: 3}, illegal, 0, start},
		{abi.Action{Verb: -1}, illegal, 0, start},
	} {
		seats := []*gametest.Seat{player(plainStats, always(test.action)), bystander()}
		_, events := gametest.Record(newReferee(2, 1), seats, 0)
		step := events[1].(Step)
		if len(seats[0].Illegals) != test.faults || len(step.Misses) != test.misses || step.Players[0] != test.at || step.Hits != nil {
			t.Errorf("%+v: got %+v, faults %q", test.action, step, seats[0].Illegals)
		}
	}
}

func TestReach(t *testing.T) {
	for balloon, counts := range map[abi.Balloon]bool{
		{X: 4, Height: 10}: true, {X: 4.001, Height: 10}: false, {X: 3, Y: 3, Height: 1}: false, {Height: 10.001}: false,
	} {
		referee := newReferee(2, 1)
		referee.state.Players[0].Stats, referee.state.Balloon = plainStats, balloon
		referee.hit(nil, 0, 1, 1, 1)
		if (len(referee.hits) == 1) != counts || (referee.state.Balloon != balloon) != counts {
			t.Errorf("a hit on %+v gave %+v", balloon, referee.state.Balloon)
		}
	}
}

// pursue runs under the balloon, and there takes an action.
func pursue(action func() abi.Action) func(*abi.State) abi.Action {
	return func(s *abi.State) abi.Action {
		me := s.Players[s.Self]
		x, y := s.Balloon.X-me.X, s.Balloon.Y-me.Y
		if distance := math.Hypot(x, y); distance > 3 || s.Balloon.Height > abi.ReachHeight {
			scale := min(1, me.Stats.Speed/distance)
			return abi.Action{Verb: abi.Move, X: x * scale, Y: y * scale}
		}
		return action()
	}
}

func lob() abi.Action { return abi.Action{Verb: abi.Hit, X: 1, Z: 1} }

func TestEachMessageIsTheStateOfThatMoment(t *testing.T) {
	const players, steps = 5, 200
	referee, moves := newReferee(players, steps), 0
	var seats []*gametest.Seat
	for index := range players {
		seats = append(seats, player(plainStats, func(got *abi.State) abi.Action {
			want := referee.state
			want.Self, want.Step = int32(index), int32(moves/players)
			if *got != want || referee.order[moves%players] != index {
				t.Fatalf("move %d: got %+v, want %+v", moves, *got, want)
			}
			moves++
			return pursue(lob)(got)
		}))
	}
	_, events := gametest.Record(referee, seats, 0)
	if !slices.ContainsFunc(gametest.Only[Step](events), func(s Step) bool { return len(s.Hits) > 1 }) || moves != players*steps {
		t.Errorf("%d moves, or no step in which one hit followed another", moves)
	}
}

func TestTheLastHitterScoresAtEveryLaterBurst(t *testing.T) {
	hasHit := false
	once := func() abi.Action {
		if hasHit {
			return abi.Action{}
		}
		hasHit = true
		return lob()
	}
	scores, events := gametest.Record(newReferee(2, 200), []*gametest.Seat{bystander(), player(plainStats, pursue(once))}, 0)
	want, hit, rewards := []float64{0, 0}, false, 0
	for _, step := range gametest.Only[Step](events) {
		hit = hit || len(step.Hits) > 0
		if step.Burst != nil {
			want[step.Burst.Soaked] -= 4
			if hit {
				want[1] += 3
				rewards++
			}
		}
	}
	if !slices.Equal(scores, want) || rewards < 10 {
		t.Errorf("scores %v, want %v from %d rewards", scores, want, rewards)
	}
}

func TestNoReplyMakesANumberNonFinite(t *testing.T) {
	edges := rapid.SampledFrom([]float64{nan, inf, -inf, 1e308, -1e308, 1e154, 1e-320, 5e-324, 0, -1, 1, 3, 4.9})
	number := rapid.OneOf(edges, rapid.Float64Range(-2, 2))
	stat := rapid.OneOf(rapid.SampledFrom([]float64{5e-324, 1e-320, 3}), edges)
	action := rapid.Custom(func(t *rapid.T) abi.Action {
		return abi.Action{Verb: abi.Verb(rapid.IntRange(0, 2).Draw(t, "verb")), X: number.Draw(t, "x"), Y: number.Draw(t, "y"), Z: number.Draw(t, "z")}
	})
	rapid.Check(t, func(t *rapid.T) {
		var seats []*gametest.Seat
		for range rapid.IntRange(2, 4).Draw(t, "players") {
			stats := abi.Stats{Speed: stat.Draw(t, "speed"), Strength: stat.Draw(t, "strength"), Luck: stat.Draw(t, "luck")}
			script, pursues := rapid.SliceOfN(action, 1, 8).Draw(t, "actions"), rapid.Bool().Draw(t, "pursues")
			seats = append(seats, player(stats, func(s *abi.State) abi.Action {
				// JSON has no NaN or infinity.
				if _, err := json.Marshal([]any{s.Balloon, s.Players[:s.PlayerCount]}); err != nil {
					t.Fatalf("step %d: %v", s.Step, err)
				}
				next := func() abi.Action { return script[int(s.Step)%len(script)] }
				if pursues {
					return pursue(next)(s)
				}
				return next()
			}))
		}
		scores, events := gametest.Record(newReferee(len(seats), 80), seats, rapid.Int().Draw(t, "match"))
		if _, err := json.Marshal([]any{scores, events}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestDrawsKeepTheirOddsAtAnyLuck(t *testing.T) {
	const draws = 20_000
	// With weights u and 2u', the first is drawn with odds E[u / (u + 2u')].
	oneToTwo := integrate(func(u, v float64) float64 { return u / (u + 2*v) })
	for _, test := range []struct {
		name                   string
		luck, distance         [2]float64
		firstSoaked, firstHits float64
	}{
		{"ordinary luck", [2]float64{1, 2}, [2]float64{0, 0}, 1 - oneToTwo, oneToTwo},
		{"denormal luck", [2]float64{1e-320, 2e-320}, [2]float64{0, 0}, 1 - oneToTwo, oneToTwo},
		{"the least luck", [2]float64{5e-324, 5e-324}, [2]float64{0, 0}, 0.5, 0.5},
		{"denormal against ordinary", [2]float64{1e-320, 8}, [2]float64{0, 0}, 1, 0},
		{"distance alone", [2]float64{1e-320, 1e-320}, [2]float64{1, 3}, 0.75, 0.5},
	} {
		referee := newReferee(2, 1)
		referee.dice.Reset(gametest.Dice(0), test.name, 0)
		for seat := range 2 {
			referee.state.Players[seat] = abi.Player{X: test.distance[seat], Stats: abi.Stats{Luck: test.luck[seat]}}
			referee.hits = append(referee.hits, Hit{Seat: seat})
		}
		soaked, hit := 0, 0
		for range draws {
			referee.chooseLastHitter()
			soaked, hit = soaked+1-referee.chooseSoaked(), hit+1-referee.lastHitter
		}
		gametest.Agree(t, test.name+", soaked", gametest.Share(soaked, draws), gametest.Estimate{Mean: test.firstSoaked})
		gametest.Agree(t, test.name+", last hitter", gametest.Share(hit, draws), gametest.Estimate{Mean: test.firstHits})
	}
}

// integrate returns the mean of f over the unit square.
func integrate(f func(u, v float64) float64) (mean float64) {
	const n = 500
	for i := range n * n {
		mean += f((float64(i/n)+0.5)/n, (float64(i%n)+0.5)/n) / (n * n)
	}
	return mean
}

func TestPlayersStartOnTheCircle(t *testing.T) {
	for players := 2; players <= abi.MaxPlayers; players++ {
		for seat, at := range newReferee(players, 1).starts {
			sin, cos := math.Sincos(2 * math.Pi * float64(seat) / float64(players))
			if math.Hypot(at[0]-10*cos, at[1]-10*sin) > 1e-13 {
				t.Errorf("seat %d of %d starts at %v", seat, players, at)
			}
		}
	}
}

func TestSeats(t *testing.T) {
	for _, test := range [][3]int{{64, 2, 2}, {64, 13, 13}, {64, 200, 64}, {4, 13, 4}, {4, 3, 3}, {64, 1, 2}} {
		if got := (&Rules{Players: test[0]}).Seats(test[1]); got != test[2] {
			t.Errorf("players = %d with %d bots: %d seats, want %d", test[0], test[1], got, test[2])
		}
	}
}

func TestLogOut(t *testing.T) {
	drift := player(plainStats, always(abi.Action{Verb: abi.Move, X: 0.123456, Y: -0.00001}))
	scores, events := gametest.Record(newReferee(2, 50), []*gametest.Seat{drift, bystander()}, 0)
	var out strings.Builder
	if err := writeLog(&out, []string{"chaser", "a:b;!\n"}, events); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	if len(lines) != 51 || lines[0] != `chaser:10,0:0;a_b__\x0a:-10,0:0;!0,0,30` || !strings.HasPrefix(lines[1], "chaser:10.1235,0:0;") {
		t.Fatalf("%d lines, starting with %q", len(lines), lines[:2])
	}
	shape := regexp.MustCompile(strings.ReplaceAll(`^[^:]+:N,N:(N);[^:]+:N,N:(N);!N,N,N$`, "N", `(?:0|-?[1-9]\d*|-?\d+\.\d{0,3}[1-9])`))
	for _, line := range lines {
		if !shape.MatchString(line) {
			t.Fatalf("bad line %q", line)
		}
	}
	if got := shape.FindStringSubmatch(lines[50])[1:]; !slices.Equal(got, []string{decimal(scores[0]), decimal(scores[1])}) || scores[0]+scores[1] == 0 {
		t.Errorf("the last line has scores %v, want %v", got, scores)
	}
}

func TestDecisionIgnoresWhatTheRulesDo(t *testing.T) {
	plain := encode(&abi.Action{Verb: abi.Move, X: 1})
	noisy := encode(&abi.Action{Verb: abi.Move, X: 1, Y: math.Copysign(0, -1), Z: 7})
	noisy[5] = 0xff
	if !bytes.Equal(decision(noisy), plain) || !bytes.Equal(decision(encode(&abi.Action{X: 1})), encode(&abi.Action{})) {
		t.Error("ignored bytes survived")
	}
	for _, reply := range [][]byte{encode(&abi.Action{Verb: abi.Hit, X: 1, Y: 2, Z: 3}), encode(&plainStats)} {
		if !bytes.Equal(decision(reply), reply) {
			t.Errorf("%v was changed", reply)
		}
	}
}
