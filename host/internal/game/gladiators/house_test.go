package gladiators_test

import (
	"math"
	"slices"
	"testing"

	abi "ludus/abi/gladiators"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game/gladiators"
	"ludus/host/internal/testkit/gametest"
	"ludus/host/internal/testkit/housetest"
	"ludus/host/internal/testkit/sandboxtest"
	"ludus/host/internal/wasm/sandbox"
)

func TestMain(m *testing.M) { sandboxtest.Main(m) }

func defaultRules() *gladiators.Rules { return gladiators.V1.DefaultRules().(*gladiators.Rules) }

func abs(n int) int { return max(n, -n) }

func areAdjacent(a, b int) bool { return abs(a%10-b%10)+abs(a/10-b/10) == 1 }

// entryCosts returns the price of stepping onto each cell: infinite for a tower's.
func entryCosts(towers []gladiators.Tower, perDamage, perStep float64) (costs [100]float64) {
	for cell := range costs {
		costs[cell] = perStep
		for _, tower := range towers {
			if tower.Cell == cell {
				costs[cell] = math.Inf(1)
			} else if max(abs(tower.Cell%10-cell%10), abs(tower.Cell/10-cell/10)) <= tower.Range {
				costs[cell] += perDamage * float64(tower.Damage)
			}
		}
	}
	return costs
}

// dijkstra returns the least cost from the entrance to the exit.
func dijkstra(costs [100]float64) float64 {
	open, closed := map[int]float64{0: 0}, map[int]bool{}
	for {
		nearest, least := 0, math.Inf(1)
		for cell, cost := range open {
			if cost <= least {
				nearest, least = cell, cost
			}
		}
		if nearest == 99 || len(open) == 0 {
			return least
		}
		delete(open, nearest)
		closed[nearest] = true
		for cell, price := range costs {
			if known, isOpen := open[cell]; areAdjacent(nearest, cell) && !closed[cell] && (!isOpen || least+price < known) {
				open[cell] = least + price
			}
		}
	}
}

// restingCrossing is a crossing by seat 0, with the towers at rest.
type restingCrossing struct {
	towers  []gladiators.Tower
	plan    []int // as sent with the first step
	walked  []int // without the entrance
	paid    float64
	arrived bool
}

func restingCrossings(t *testing.T, bot string, fatigue float64) (crossings []restingCrossing) {
	rules := defaultRules()
	rules.Fatigue = fatigue
	house, referee := housetest.NewHouse(t, gladiators.V1), rules.NewReferee(2)
	for number := range 40 {
		seats := house.Seats(number, bot, bot)
		seats[1].Answer = func([]byte) []byte { return nil } // so that it never arrives first
		_, events := gametest.Record(referee, seats, number)
		var iteration gladiators.Iteration
		var plan []int
		for _, event := range events {
			switch event := event.(type) {
			case gladiators.Iteration:
				iteration = event
			case gladiators.Step:
				if event.Step == 0 {
					plan = event.Walkers[0].Plan
				}
			case gladiators.Crossing:
				if !iteration.TowersMove {
					paid := iteration.Champions[0].Resistance - event.Left[0]
					crossings = append(crossings, restingCrossing{iteration.Towers, plan, event.Routes[0][1:], paid, event.Outcomes[0] == "arrived"})
				}
			}
		}
	}
	return crossings
}

// routeCost fails the test unless the route leads from the entrance to the exit.
func routeCost(t *testing.T, route []int, costs [100]float64) (total float64) {
	t.Helper()
	at := 0
	for _, cell := range route {
		if !areAdjacent(at, cell) || math.IsInf(costs[cell], 1) {
			t.Fatalf("the route %v cannot be walked", route)
		}
		at, total = cell, total+costs[cell]
	}
	if at != 99 {
		t.Fatalf("the route %v ends short of the exit", route)
	}
	return total
}

func TestAStarPaysWhatDijkstraFinds(t *testing.T) {
	for _, fatigue := range []float64{1, 0, 0.25, 3} {
		arrivals := 0
		for _, c := range restingCrossings(t, "a-star", fatigue) {
			costs := entryCosts(c.towers, 1, fatigue)
			least := dijkstra(costs)
			if planned := routeCost(t, c.plan, costs); planned != least {
				t.Errorf("fatigue %v: planned to pay %v, where %v will do", fatigue, planned, least)
			}
			if !c.arrived {
				if c.paid > least {
					t.Errorf("fatigue %v: fell with a resistance of %v, where %v will do", fatigue, c.paid, least)
				}
				continue
			}
			arrivals++
			if walked := routeCost(t, c.walked, costs); walked != least || math.Abs(c.paid-least) > 1e-9 {
				t.Errorf("fatigue %v: walked a route of %v and paid %v, where %v will do", fatigue, walked, c.paid, least)
			}
		}
		if arrivals < 10 {
			t.Errorf("fatigue %v: only %d arrivals", fatigue, arrivals)
		}
	}
}

func TestShortestTakesTheFewestSteps(t *testing.T) {
	detours := 0
	for _, c := range restingCrossings(t, "shortest", 1) {
		costs := entryCosts(c.towers, 0, 1)
		if got, want := routeCost(t, c.plan, costs), dijkstra(costs); got != want {
			t.Errorf("planned %v steps, where %v will do", got, want)
		}
		if len(c.plan) > 18 {
			detours++
		}
	}
	if detours == 0 {
		t.Error("no field called for a detour")
	}
}

func TestBacktrackingKeepsToItsFirstRoute(t *testing.T) {
	for _, c := range restingCrossings(t, "backtracking", 1) {
		routeCost(t, c.plan, entryCosts(c.towers, 0, 1))
		if !slices.Equal(c.walked, c.plan[:len(c.walked)]) {
			t.Errorf("planned %v and walked %v", c.plan, c.walked)
		}
	}
}

func TestBacktrackingUndoesADeadEnd(t *testing.T) {
	var message abi.Message
	for x := 1; x < abi.Side; x++ {
		message.Towers[1][x] = abi.Plain // the top row, which it tries first, leads nowhere
	}
	raw := make([]byte, abi.MessageSize)
	message.Encode(raw)
	var reply abi.Reply
	reply.Decode(housetest.NewHouse(t, gladiators.V1).Seats(0, "backtracking")[0].Answer(raw))
	want := []uint8{10, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 39, 49, 59, 69, 79, 89, 99}
	if got := reply.Route[:reply.RouteLength]; reply.Step != abi.Down || !slices.Equal(got, want) {
		t.Errorf("step %d on the route %v, want %v", reply.Step, got, want)
	}
}

func TestDefaultRulesAreBalanced(t *testing.T) {
	const matches = 500
	house, referee := housetest.NewHouse(t, gladiators.V1), defaultRules().NewReferee(2)
	var lengths []int
	arrivals := 0
	for number := range matches {
		_, events := gametest.Record(referee, house.Seats(number, "a-star", "backtracking"), number)
		result := gametest.Only[gladiators.Result](events)[0]
		lengths = append(lengths, result.Iterations)
		if result.Arrival {
			arrivals++
		}
	}
	slices.Sort(lengths)
	d := housetest.Game(t, gladiators.V1, "a-star", "backtracking")
	d.MatchesPerBot = 1000
	best := housetest.Run(t, d, sandbox.Compiler).Standings[0]

	median := lengths[matches/2]
	t.Logf("iterations: median %d, from %d to %d; %d of %d end with an arrival; %s scores %.3f",
		median, lengths[0], lengths[matches-1], arrivals, matches, best.Bot, best.Mean)
	if median < 8 || median > 16 || arrivals < matches*95/100 || best.Bot != "a-star" || best.Mean < 0.6 {
		t.Error("want a median of 8 to 16, arrivals in 95%, and at least 0.6 for a-star")
	}
}

func TestTwinsScoreExactlyHalf(t *testing.T) {
	for _, name := range []string{"a-star", "backtracking", "shortest"} {
		d := housetest.Game(t, gladiators.V1, name)
		twin := d.Bots[0]
		twin.Name = "twin"
		d.Bots, d.MatchesPerBot = []contest.Bot{d.Bots[0], twin}, 60
		d.Format = results.FirstFormat // whose interval has no width just if every block is the same
		for _, standing := range housetest.Run(t, d, sandbox.Compiler).Standings {
			if standing.Mean != 0.5 || *standing.CI95 != [2]float64{0.5, 0.5} {
				t.Errorf("%s, twin of %s, scores %v in %v", standing.Bot, name, standing.Mean, *standing.CI95)
			}
		}
	}
}
