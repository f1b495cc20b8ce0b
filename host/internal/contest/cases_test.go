package contest_test

import (
	"maps"
	"slices"
	"testing"

	"ludus/host/internal/contest"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/game"
	"ludus/host/internal/game/plugin"
	"ludus/host/internal/testkit"
)

func TestEveryBotPlaysEachCaseEquallyOftenInEachSeat(t *testing.T) {
	g := contest.NewDivision(testkit.Must(plugin.Read(testkit.Path(t, "examples/turf"))))
	for bots := 2; bots < 10; bots++ {
		for cases := 1; cases < 7; cases++ {
			for _, pairing := range []results.Pairing{results.RoundRobin, results.Shuffled} {
				g.Bots, g.Cases, g.Pairing, g.MatchesPerBot = make([]contest.Bot, bots), make([]game.CaseFile, cases), pairing, 100
				plan, held, met := g.Plan("seed"), map[[3]int]int{}, map[[3]int]int{}
				seating := plan.NewSeating()
				for match := range g.Matches() {
					lineup, played := seating.Lineup(match), plan.Dice(match).Case%cases
					held[[3]int{lineup[0], 0, played}]++
					held[[3]int{lineup[1], 1, played}]++
					met[[3]int{lineup[0], lineup[1], played}]++
				}
				counts := slices.Collect(maps.Values(held))
				if len(held) != bots*2*cases || slices.Min(counts) != slices.Max(counts) {
					t.Errorf("%s of %d bots on %d cases: %v", pairing, bots, cases, held)
				}
				if pairing == results.RoundRobin && g.Blocks() >= plan.Shape().Cycle*cases && len(met) != bots*(bots-1)*cases {
					t.Errorf("of %d bots, not all pairs meet on all %d cases", bots, cases)
				}
				blocks := g.Blocks()
				if g.MatchesPerBot = g.SeatsEach(); g.Blocks() != blocks {
					t.Errorf("%s of %d bots on %d cases is rounded up again when it is stored", pairing, bots, cases)
				}
			}
		}
	}
}
