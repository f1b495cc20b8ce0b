package schedule

import (
	"fmt"
	"slices"
	"testing"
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
