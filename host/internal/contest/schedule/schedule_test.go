package schedule

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"ludus/host/internal/game/dice"
)

func TestEachBotHoldsEachSeatOnceInABlock(t *testing.T) {
	for _, bots := range []int{2, 9, 10, 26, 200} {
		for _, seats := range []int{2, 9, 64} {
			seating := Shuffled{Seed: "balance", Game: "game", Bots: bots, Seats: seats}.NewSeating()
			for block := range 5 {
				held := map[[2]int]bool{}
				for match := block * bots; match < (block+1)*bots; match++ {
					lineup := seating.Lineup(match)
					for seat, bot := range lineup {
						held[[2]int{bot, seat}] = true
					}
					if distinct := len(slices.Compact(slices.Sorted(slices.Values(lineup)))); distinct != min(bots, seats) {
						t.Fatalf("%d bots, %d seats: match %d has %d different bots", bots, seats, match, distinct)
					}
				}
				if len(held) != bots*seats {
					t.Fatalf("%d bots, %d seats: block %d has %d different pairs of bot and seat", bots, seats, block, len(held))
				}
			}
		}
	}
}

func TestAMatchNeedsNoEarlierOne(t *testing.T) {
	plan := Shuffled{Seed: "1", Game: "game", Bots: 26, Seats: 9}
	inOrder := plan.NewSeating()
	for match := range 200 {
		if got, want := plan.NewSeating().Lineup(match), inOrder.Lineup(match); !slices.Equal(got, want) {
			t.Fatalf("match %d is %v alone and %v in order", match, got, want)
		}
	}
}

// With a fixed pattern, a bot could tell which other seats are its own.
func TestABotsSeatsFollowNoPattern(t *testing.T) {
	seating := Shuffled{Seed: "1", Game: "game", Bots: 2, Seats: 9}.NewSeating()
	patterns := map[string]bool{}
	for match := range 4000 {
		patterns[fmt.Sprint(seating.Lineup(match))] = true
	}
	if want := 2 * 126; len(patterns) != want { // either bot has four of the nine
		t.Errorf("saw %d ways to share the seats, want all %d", len(patterns), want)
	}
}

func TestDiceAreSharedOnlyWhenAsked(t *testing.T) {
	plan := Shuffled{Seed: "1", Game: "game", Bots: 4, Seats: 2}
	if plan.Dice(4) == plan.Dice(7) {
		t.Error("two matches have the same dice")
	}
	plan.SharedDice = true
	if plan.Dice(4) != plan.Dice(7) || plan.Dice(3) == plan.Dice(4) {
		t.Error("shared dice are not those of the block")
	}
}

func TestARoundRobinMeetsEveryPairOnceInACycle(t *testing.T) {
	for bots := 2; bots <= 41; bots++ {
		plan := RoundRobin{Seed: "1", Game: "game", Bots: bots}
		shape, seating := plan.Shape(), plan.NewSeating()
		met, used := map[[2]int]int{}, map[dice.Source]bool{}
		for block := range 2 * shape.Cycle {
			held := map[[2]int]int{}
			for match, lineup := range shape.Block(seating, block) {
				held[[2]int{lineup[0], 0}]++
				held[[2]int{lineup[1], 1}]++
				if met[[2]int(lineup)]++; lineup[0] == lineup[1] || met[[2]int(lineup)] != 1+block/shape.Cycle {
					t.Fatalf("%d bots: %v meet out of turn in block %d", bots, lineup, block)
				}
				if other := plan.NewSeating().Lineup(match ^ 1); other[0] != lineup[1] || other[1] != lineup[0] || used[plan.Dice(match)] != (match%2 == 1) {
					t.Fatalf("%d bots: matches %d and %d are no meeting with dice of its own", bots, match, match^1)
				}
				used[plan.Dice(match)] = true
			}
			if len(held) != 2*bots || slices.Max(slices.Collect(maps.Values(held))) != shape.Repeats {
				t.Fatalf("%d bots: block %d shares out the seats as %v", bots, block, held)
			}
		}
		if len(met) != bots*(bots-1) {
			t.Errorf("%d bots: %d lineups", bots, len(met))
		}
	}
}

func TestSwissPairsNeighboursWithoutRematchesAndSharesOutByes(t *testing.T) {
	for _, bots := range []int{16, 21, 200} {
		swiss, strengths := NewSwiss("1", "game", bots), make([]float64, bots)
		for bot := range strengths {
			strengths[bot] = float64(-bot)
		}
		met, played := map[[2]int]bool{}, make([]int, bots)
		for round := range 8 {
			for i, m := range swiss.Round(strengths) {
				if m = [2]int{min(m[0], m[1]), max(m[0], m[1])}; met[m] || m[0] == m[1] || round == 0 && m != [2]int{2 * i, 2*i + 1} {
					t.Fatalf("%d bots: %v meet in round %d", bots, m, round)
				}
				met[m], played[m[0]], played[m[1]] = true, played[m[0]]+1, played[m[1]]+1
			}
		}
		if slices.Max(played) != 8 || slices.Min(played) != 8-bots%2 {
			t.Errorf("%d bots played %v rounds", bots, played)
		}
	}
}
