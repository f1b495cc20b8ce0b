package gladiators

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	abi "ludus/abi/gladiators"
	"ludus/host/internal/testkit/gametest"
)

// The helpers here share no code with the game, so that they can check it.

type grid = [10][10]abi.Tower

func distance(a, b int) (steps, squares int) {
	x, y := max(a%10-b%10, b%10-a%10), max(a/10-b/10, b/10-a/10)
	return x + y, max(x, y)
}

func damageOn(towers *grid, cell int) (damage int) {
	for at := range 100 {
		_, squares := distance(at, cell)
		switch kind := towers[at/10][at%10]; {
		case kind == abi.Plain && squares <= 1:
			damage++
		case kind == abi.Fire && squares <= 2:
			damage += 2
		case kind == abi.Explosive && squares <= 2:
			damage += 4
		}
	}
	return damage
}

// stepsToExit is 0 for a cell with no route, and otherwise one more than the steps.
func stepsToExit(towers *grid) (steps [100]int) {
	steps[99] = 1
	for queue := []int{99}; len(queue) > 0; queue = queue[1:] {
		for _, next := range adjacent(queue[0]) {
			if steps[next] == 0 && towers[next/10][next%10] == abi.NoTower {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps
}

func adjacent(cell int) []int {
	return slices.DeleteFunc([]int{cell - 10, cell + 1, cell + 10, cell - 1}, func(next int) bool {
		steps, _ := distance(cell, next)
		return next < 0 || next > 99 || steps != 1
	})
}

func gridOf(towers []Tower) *grid {
	kinds := map[string]abi.Tower{"plain": abi.Plain, "fire": abi.Fire, "explosive": abi.Explosive}
	var g grid
	for _, tower := range towers {
		g[tower.Cell/10][tower.Cell%10] = kinds[tower.Kind]
	}
	return &g
}

func steer(choose func(*abi.Message) abi.Direction) *gametest.Seat {
	return &gametest.Seat{Answer: func(raw []byte) []byte {
		var message abi.Message
		message.Decode(raw)
		return []byte{byte(choose(&message)), 0, 0, 0}
	}}
}

func hurry(m *abi.Message) abi.Direction {
	steps, cell := stepsToExit(&m.Towers), int(m.Self.Y*10+m.Self.X)
	for _, next := range adjacent(cell) {
		if steps[next] == steps[cell]-1 {
			return map[int]abi.Direction{-10: abi.Up, 1: abi.Right, 10: abi.Down, -1: abi.Left}[next-cell]
		}
	}
	return abi.Stay
}

func stay(*abi.Message) abi.Direction { return abi.Stay }

// witness follows a match's events, and checks them against the written rules.
type witness struct {
	t       rapid.TB
	fatigue float64

	iteration int
	towers    []Tower
	walkers   [2]Walker
	moves     int // made by towers
}

func (r *witness) follow(events gametest.Events) {
	for _, event := range events {
		switch event := event.(type) {
		case Iteration:
			r.checkBuilding(event)
		case Step:
			r.checkWalking(event)
			r.checkMoving(event)
		}
		r.checkRoutes()
	}
}

func (r *witness) checkBuilding(event Iteration) {
	if event.Iteration != r.iteration+1 || event.TowersMove != (event.Iteration%3 == 0) || event.NewTowers > 3 ||
		!slices.Equal(event.Towers[:len(event.Towers)-event.NewTowers], r.towers) {
		r.t.Fatalf("after iteration %d with %v comes %+v", r.iteration, r.towers, event)
	}
	r.iteration, r.towers = event.Iteration, slices.Clone(event.Towers)
	for cell := 1; cell < 99 && event.NewTowers < 3; cell++ {
		towers := gridOf(r.towers)
		wasFree := towers[cell/10][cell%10] == abi.NoTower
		if towers[cell/10][cell%10] = abi.Plain; wasFree && stepsToExit(towers)[0] > 0 {
			r.t.Fatalf("iteration %d built %d towers, though cell %d qualified", r.iteration, event.NewTowers, cell)
		}
	}
	for side, champion := range event.Champions {
		if champion.Resistance != event.Populations[side].BestResistance {
			r.t.Fatalf("the champion is not the best: %+v", event)
		}
		r.walkers[side] = Walker{Resistance: champion.Resistance}
	}
}

func (r *witness) checkWalking(event Step) {
	for side, after := range event.Walkers {
		before, damage, shots := r.walkers[side], damageOn(gridOf(r.towers), after.Cell), 0
		for _, tower := range after.ShotBy {
			shots += r.towers[tower].Damage
		}
		steps, _ := distance(before.Cell, after.Cell)
		if before.Resistance == 0 {
			if after.Stepped || steps != 0 || after.Resistance != 0 {
				r.t.Fatalf("a fallen gladiator went on: %+v", after)
			}
		} else if steps > 1 || after.Damage != damage || shots != damage || after.Resistance != max(0, before.Resistance-(float64(damage)+r.fatigue)) {
			r.t.Fatalf("from %+v to %+v, under %d damage", before, after, damage)
		}
	}
	r.walkers = event.Walkers
}

func (r *witness) checkMoving(event Step) {
	arrival := slices.ContainsFunc(event.Walkers[:], func(w Walker) bool { return w.Cell == 99 && w.Resistance > 0 })
	if (event.Towers != nil) != (r.iteration%3 == 0 && !arrival) {
		r.t.Fatalf("iteration %d: towers moved to %v", r.iteration, event.Towers)
	}
	for i, cell := range event.Towers {
		steps, _ := distance(r.towers[i].Cell, cell)
		if steps > 1 {
			r.t.Fatalf("a tower jumped from %d to %d", r.towers[i].Cell, cell)
		}
		r.towers[i].Cell = cell
		r.moves += steps
	}
}

func (r *witness) checkRoutes() {
	taken := map[int]bool{0: true, 99: true, r.walkers[0].Cell: true, r.walkers[1].Cell: true}
	for _, tower := range r.towers {
		if taken[tower.Cell] {
			r.t.Fatalf("iteration %d: a tower stands on a gate, a gladiator or a tower: %v", r.iteration, tower)
		}
		taken[tower.Cell] = true
	}
	steps := stepsToExit(gridOf(r.towers))
	for _, w := range append(r.walkers[:], Walker{Cell: 0, Resistance: 1}) {
		if w.Resistance > 0 && steps[w.Cell] == 0 {
			r.t.Fatalf("iteration %d: no route from %d among %v", r.iteration, w.Cell, r.towers)
		}
	}
}

// checkMessage holds what a bot is told against the witness's view of the events so far.
func (r *witness) checkMessage(m *abi.Message, side int) {
	view := func(w Walker) abi.Walker {
		return abi.Walker{X: int32(w.Cell % 10), Y: int32(w.Cell / 10), Resistance: w.Resistance}
	}
	cell := int(m.Step*37+m.Iteration) % 100
	if int(m.Iteration) != r.iteration || m.TowersMove != (r.iteration%3 == 0) || m.Fatigue != r.fatigue ||
		m.Self != view(r.walkers[side]) || m.Opponent != view(r.walkers[1-side]) || m.Towers != *gridOf(r.towers) ||
		int(m.Damage[cell/10][cell%10]) != damageOn(&m.Towers, cell) {
		r.t.Fatalf("side %d was told %+v; the witness has %+v", side, *m, *r)
	}
}

func TestMatchesKeepTheRules(t *testing.T) {
	referees := map[float64]*referee{}
	for _, fatigue := range []float64{0, 1, 2.5} {
		rules := defaultRules()
		rules.Fatigue, rules.MaxSteps, rules.MaxIterations = fatigue, 24, 33
		referees[fatigue] = newReferee(rules)
	}
	towerMoves, mostTowers := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		r := &witness{t: t, fatigue: rapid.SampledFrom([]float64{0, 1, 2.5}).Draw(t, "fatigue")}
		var events gametest.Events
		var seats []*gametest.Seat
		for side := range 2 {
			const towardsExit = 5
			script := rapid.SliceOfN(rapid.IntRange(0, 8), 1, 10).Draw(t, "steps")
			seats = append(seats, steer(func(m *abi.Message) abi.Direction {
				r.follow(events)
				events = nil
				r.checkMessage(m, side)
				if step := script[int(m.Step)%len(script)]; step < towardsExit {
					return abi.Direction(step)
				}
				return hurry(m)
			}))
		}
		match := gametest.NewMatch(seats, rapid.Int().Draw(t, "match"))
		match.Recorder = &events
		referees[r.fatigue].Play(match)
		r.follow(events)
		towerMoves, mostTowers = towerMoves+r.moves, max(mostTowers, len(r.towers))
	})
	if towerMoves == 0 || mostTowers < 70 {
		t.Errorf("towers moved %d times and were at most %d: the matches were too tame to test much", towerMoves, mostTowers)
	}
}

func TestScores(t *testing.T) {
	at := func(cell int, resistance float64) walker { return walker{cell: cell, resistance: resistance} }
	for _, test := range []struct {
		walkers [2]walker
		want    [2]float64
	}{
		{[2]walker{at(99, 0.1), at(98, 50)}, [2]float64{1, 0}},
		{[2]walker{at(99, 0), at(99, 1)}, [2]float64{0, 1}},
		{[2]walker{at(99, 2), at(99, 3)}, [2]float64{0, 1}},
		{[2]walker{at(99, 3), at(99, 3)}, [2]float64{0.5, 0.5}},
		{[2]walker{at(99, 0), at(5, 3)}, [2]float64{0.5, 0.5}},
	} {
		if got := (&referee{walkers: test.walkers}).score(); got != test.want {
			t.Errorf("%v and %v: got %v, want %v", test.walkers[0].view(), test.walkers[1].view(), got, test.want)
		}
	}
}

func TestNoArrivalIsADrawAtTheLimits(t *testing.T) {
	scores, events := gametest.Record(newReferee(defaultRules()), []*gametest.Seat{steer(stay), steer(stay)}, 0)
	longest := 0
	for _, crossing := range gametest.Only[Crossing](events) {
		longest = max(longest, len(crossing.Routes[0])-1)
	}
	want := Result{Iterations: 100, Scores: [2]float64{0.5, 0.5}}
	if got := events[len(events)-1]; got != want || !slices.Equal(scores, want.Scores[:]) || longest != 200 {
		t.Errorf("got %+v and scores %v; the longest crossing had %d steps", got, scores, longest)
	}
}

func TestIllegalRepliesStandStill(t *testing.T) {
	referee := newReferee(defaultRules())
	for reply, want := range map[string]string{
		"\x01\x00\x00\x00":                     "stepped off the field",
		"\x02\x00\x00\x00":                     "stepped into a tower",
		"\x05\x00\x00\x00":                     "a step must be stay (0), up (1), right (2), down (3) or left (4)",
		"\x03":                                 "a reply must be 4 bytes long, or 8 and the length of its route",
		"\x03\x00\x00\x00\x01\x00\x00\x00\x64": "the planned route has a cell above 99",
	} {
		referee.field.reset()
		referee.field.free = referee.field.free.without(1)
		referee.walkers = [2]walker{{resistance: 10, reply: abi.Reply{Step: abi.Down}}}
		seats := gametest.Seats(2, func([]byte) []byte { return []byte(reply) })
		referee.askSteps(gametest.NewMatch(seats, 0).Seats, 0)
		referee.walk()
		if got := referee.walkers[0].view(); got != (abi.Walker{Resistance: 9}) || !slices.Equal(seats[0].Illegals, []string{want}) {
			t.Errorf("%q: now %+v, with faults %q", reply, got, seats[0].Illegals)
		}
	}
}

func TestRoutesChangeNoLaterDice(t *testing.T) {
	rules := defaultRules()
	rules.MaxIterations = 6
	referee := newReferee(rules)
	for match := range 20 {
		_, still := gametest.Record(referee, []*gametest.Seat{steer(stay), steer(stay)}, match)
		_, busy := gametest.Record(referee, []*gametest.Seat{steer(hurry), steer(stay)}, match)
		for i, got := range gametest.Only[Iteration](busy) {
			want := gametest.Only[Iteration](still)[i]
			if got.Iteration > 3 { // towers have stepped around the gladiators
				got.Towers, want.Towers = nil, nil
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("match %d: got %+v, want %+v", match, got, want)
			}
		}
	}
}

func TestExtremeRulesStayFinite(t *testing.T) {
	for name, change := range map[string]func(*Rules){
		"runaway growth": func(r *Rules) { r.MutationChance, r.MinMutation, r.MaxMutation, r.MaxIterations = 1, 10, 10, 400 },
		"runaway decay":  func(r *Rules) { r.MutationChance, r.MinMutation, r.MaxMutation, r.MaxIterations = 1, 0.1, 0.1, 1000 },
		"a couple":       func(r *Rules) { r.Population, r.Survivors, r.Parents = 2, 0, 2 },
		"a crowd":        func(r *Rules) { r.Population, r.Survivors, r.Parents = 1000, 999, 1000 },
		"mayflies":       func(r *Rules) { r.ChildAge, r.PeakAge, r.MaxAge, r.YearsPerGeneration = 1, 1, 1, 100 },
		"long lives":     func(r *Rules) { r.ChildAge, r.PeakAge, r.MaxAge, r.YearsPerGeneration = 1, 100, 200, 1 },
	} {
		rules := defaultRules()
		rules.MaxSteps, rules.MaxIterations = 18, 30
		if change(&rules); rules.Validate() != nil {
			t.Fatalf("%s: %v", name, rules.Validate())
		}
		_, events := gametest.Record(newReferee(rules), []*gametest.Seat{steer(stay), steer(stay)}, 0)
		if _, err := json.Marshal(events); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for _, iteration := range gametest.Only[Iteration](events) {
			if champion := iteration.Champions[0]; !(champion.Resistance > 0) || math.Signbit(champion.SurvivalProbability) {
				t.Fatalf("%s: %+v", name, champion)
			}
		}
	}
}

func TestDecisionDropsTheRoute(t *testing.T) {
	if got := decision([]byte("\x03\x00\x00\x00\x01\x00\x00\x00\x0a")); string(got) != "\x03\x00\x00\x00" {
		t.Errorf("got %q", got)
	}
}
