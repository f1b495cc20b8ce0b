package company_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ludus/host/internal/analysis/company"
	"ludus/host/internal/contest"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/testkit"
)

// table is a simulated match.
type table struct {
	lineup []int
	dice   *rand.Rand // its own
	shared float64    // a draw from 0 to 1 for the whole block
}

func (m table) has(bot int) bool { return slices.Contains(m.lineup, bot) }

// simulation is a contest on the real schedule, with made-up scores.
type simulation struct {
	bots, seats, blocks int
	play                func(m table, scores []float64)
}

// bySeat makes a game in which each seat is scored apart.
func bySeat(score func(m table, seat, bot int) float64) func(table, []float64) {
	return func(m table, scores []float64) {
		for seat, bot := range m.lineup {
			scores[seat] = score(m, seat, bot)
		}
	}
}

func name(bot int) string { return fmt.Sprint("bot", bot) }

func (s simulation) tally(seed int) *company.Record {
	names := make([]string, s.bots)
	for bot := range names {
		names[bot] = name(bot)
	}
	tally := company.NewRecord("game", names, s.seats)
	plan := schedule.Shuffled{Seed: fmt.Sprint(seed), Bots: s.bots, Seats: s.seats}
	dice, scores := rand.New(rand.NewPCG(uint64(seed), 1)), make([]float64, s.seats)
	for block := 0; block < s.blocks && tally.Wants(); block++ {
		shared := dice.Float64()
		for _, lineup := range plan.Shape().Block(plan.NewSeating(), block) {
			s.play(table{lineup, dice, shared}, scores)
			tally.Add(block, lineup, scores)
		}
	}
	return tally
}

func (s simulation) run(seed int) *company.Findings { return s.tally(seed).Findings() }

// listings counts the contests, of so many, in which any pair is listed.
func (s simulation) listings(t *testing.T, contests int) (listed int) {
	for seed := range contests {
		found := s.run(seed)
		if found.Judged < found.Possible/2 {
			t.Fatalf("only %d of %d pairs were judged, so listing none shows little", found.Judged, found.Possible)
		}
		listed += min(1, found.Found)
	}
	t.Logf("a pair was listed in %d of %d contests", listed, contests)
	return listed
}

func chance(m table, of float64) float64 {
	if m.dice.Float64() < of {
		return 1
	}
	return 0
}

func TestLuckSeldomListsAPair(t *testing.T) {
	contests := testkit.SampleSize(60, 1000)
	for game, s := range map[string]simulation{
		"bots and seats of unequal worth": {30, 4, 60, bySeat(func(m table, seat, bot int) float64 {
			return float64(bot+10*seat) + float64(1+bot%5)*m.dice.NormFloat64()
		})},
		"two seats":        {12, 2, 100, bySeat(func(m table, _, _ int) float64 { return chance(m, 0.5) })},
		"few blocks":       {30, 9, 12, bySeat(func(m table, _, _ int) float64 { return m.dice.NormFloat64() })},
		"one bot sits out": {5, 4, 100, bySeat(func(m table, _, _ int) float64 { return m.dice.NormFloat64() })},
		// In the rest both bots of a pair have the same luck, so two tests are no safer than one.
		"one draw for the table": {20, 3, 100, func(m table, scores []float64) {
			luck := m.dice.NormFloat64()
			for seat := range scores {
				scores[seat] = luck
			}
		}},
		"dice shared in a block":  {20, 4, 80, bySeat(func(m table, _, _ int) float64 { return m.shared })},
		"a rare jackpot for all":  {20, 4, 80, bySeat(func(m table, _, _ int) float64 { return math.Floor(m.shared + 0.05) })},
		"a rare disaster for all": {20, 4, 80, bySeat(func(m table, _, _ int) float64 { return math.Ceil(m.shared - 0.05) })},
	} {
		t.Run(game, func(t *testing.T) {
			if listed := s.listings(t, contests); listed > contests/20 {
				t.Error("that is over 5%")
			}
		})
	}
}

// In all of these, bots change each other's scores a great deal, and none has a favourite.
func TestStrengthAloneListsNoPair(t *testing.T) {
	contests := testkit.SampleSize(10, 100)
	lottery := func(tickets func(bot int) float64) func(table, []float64) {
		return func(m table, scores []float64) {
			winner, best := 0, 0.0
			for seat, bot := range m.lineup {
				if draw := tickets(bot) / m.dice.ExpFloat64(); draw > best {
					winner, best = seat, draw
				}
			}
			clear(scores)
			scores[winner] = 1
		}
	}
	strongestWins := bySeat(func(m table, _, bot int) float64 { return float64(max(0, bot+1-slices.Max(m.lineup))) })
	twoWeak := func(bot int) float64 { return math.Min(1, 0.05+float64(bot/2)) }
	for game, s := range map[string]simulation{
		"a lottery by strength":       {12, 4, 1000, lottery(func(bot int) float64 { return math.Pow(1.5, float64(bot)) })},
		"two weak bots":               {12, 2, 1000, lottery(twoWeak)},
		"two weak bots and one other": {3, 2, 1000, lottery(twoWeak)},
		"the stronger of two wins":    {20, 2, 500, strongestWins},
		"the strongest of four wins":  {12, 4, 500, strongestWins},
		"two give to all, and a few can take it": {20, 4, 500, bySeat(func(m table, _, bot int) float64 {
			gifts := 0.0
			for _, other := range m.lineup {
				if other != bot && other < 8 {
					gifts += float64(8 - other)
				}
			}
			return m.dice.NormFloat64() + gifts*float64(max(0, 10-bot))/10
		})},
		"one bot feeds another": {12, 4, 300, bySeat(func(m table, _, bot int) float64 {
			if bot == 0 && m.has(1) {
				return 3 + m.dice.NormFloat64()
			}
			return m.dice.NormFloat64()
		})},
	} {
		t.Run(game, func(t *testing.T) {
			if listed := s.listings(t, contests); listed > contests/20 {
				t.Error("that is over 5%")
			}
		})
	}
}

// withFriends adds a gain to a game of strength, for each friend at a friend's table.
func withFriends(gain float64, friends ...int) func(table, []float64) {
	return bySeat(func(m table, seat, bot int) float64 {
		score := float64(bot)/10 + float64(seat) + m.dice.NormFloat64()
		for _, other := range m.lineup {
			if other != bot {
				score -= float64(other) / 30
			}
			if other != bot && slices.Contains(friends, bot) && slices.Contains(friends, other) {
				score += gain
			}
		}
		return score
	})
}

func TestPlantedFriendsHeadTheList(t *testing.T) {
	for _, seats := range []int{2, 4, 9, 29} {
		// Two weak bots, two strong ones, and one of each.
		for _, friends := range [][]int{{1, 2}, {27, 28}, {3, 26}} {
			found := simulation{30, seats, 2000 / min(seats, 9), withFriends(1.5, friends...)}.run(seats)
			if found.Found != 1 || found.Pairs[0].Bots[0].Bot != name(friends[0]) || found.Pairs[0].Bots[1].Bot != name(friends[1]) {
				t.Errorf("with %d seats and the friends %v, the pairs are %+v", seats, friends, found.Pairs)
			}
		}
	}
}

func TestARingIsListedWhole(t *testing.T) {
	if found := (simulation{30, 4, 500, withFriends(1.5, 10, 11, 12, 13, 14)}).run(1); found.Found != 10 {
		t.Errorf("five friends make %d pairs, want 10", found.Found)
	}
}

func TestTheIntervalHoldsTheTrueGain(t *testing.T) {
	const contests, gain = 100, 1.0
	s := simulation{10, 3, 200, bySeat(func(m table, _, bot int) float64 {
		if bot < 2 && m.has(1-bot) {
			return gain + m.dice.NormFloat64()
		}
		return m.dice.NormFloat64()
	})}
	held, margins := 0, 0.0
	for seed := range contests {
		side := s.run(seed).Pairs[0].Bots[0]
		if margins += side.Margin; math.Abs(side.Gain-gain) <= side.Margin {
			held++
		}
	}
	// They meet in 2 of 9 of 600 matches, so the least possible margin is 1.96 × √(1/133 + 1/467) = 0.19.
	if margin := margins / contests; held < 90 || margin > 0.24 {
		t.Errorf("%d of %d intervals held the true gain, at a mean margin of %.3f", held, contests, margin)
	}
}

func TestAChangeIsTheMeanWithLessTheMeanWithout(t *testing.T) {
	tally := company.NewRecord("game", []string{"a", "b", "c"}, 2)
	for block, match := range []struct {
		other int
		score float64
	}{{1, 10}, {1, 6}, {2, 1}, {2, 2}, {2, 6}} {
		tally.Add(block, []int{0, match.other}, []float64{match.score, 0})
	}
	a := tally.Findings().Bots[0]
	want := []company.Effect{{With: "b", Matches: 2, Change: 5}, {With: "c", Matches: 3, Change: -5}}
	if a.Mean != 5 || !slices.EqualFunc(a.Effects, want, func(x, y company.Effect) bool {
		return x.With == y.With && x.Matches == y.Matches && !x.Clear && math.Abs(x.Change-y.Change) < 1e-12
	}) {
		t.Errorf("a has %+v, want a mean of 5 and %+v", a, want)
	}
}

func TestNothingToFind(t *testing.T) {
	constant := bySeat(func(_ table, seat, bot int) float64 { return 0.1 * float64(1+seat+bot) })
	for what, c := range map[string]struct {
		simulation
		matches, judged int
	}{
		"every bot in every match": {simulation{4, 4, 50, constant}, 0, 0},
		"fewer bots than seats":    {simulation{2, 9, 50, constant}, 0, 0},
		"one block":                {simulation{10, 3, 1, constant}, 10, 0},
		"scores that never vary":   {simulation{5, 3, 50, constant}, 250, 10},
	} {
		found := c.run(1)
		if _, err := json.Marshal(found); err != nil || found.Matches != c.matches || found.Judged != c.judged || found.Found != 0 ||
			found.AlwaysTogether != (c.matches == 0) || found.Largest() != 0 {
			t.Errorf("%s: %+v, %v", what, found, err)
		}
	}
}

func TestTheLargestFieldIsBounded(t *testing.T) {
	s := simulation{contest.MaxBots, 9, testkit.SampleSize(6, 10_000), withFriends(0)}
	found := s.run(1)
	effects := 0
	for _, bot := range found.Bots {
		effects += len(bot.Effects)
	}
	if found.Complete || effects > 40_000 || found.Matches*s.seats > company.MaxSeats+s.bots*s.seats {
		t.Errorf("it looked at %d matches, and kept %d effects", found.Matches, effects)
	}
}

func TestATallyStopsAfterAWholeBlock(t *testing.T) {
	const seats, matches = 64, 1000 // in a block
	tally, taken := company.NewRecord("game", make([]string, 100), seats), 0
	for lineup, scores := make([]int, seats), make([]float64, seats); tally.Add(taken/matches, lineup, scores); {
		taken++
	}
	if want := (company.MaxSeats/seats/matches + 1) * matches; taken != want {
		t.Errorf("it took %d matches, want %d", taken, want)
	}
}

func BenchmarkFindings(b *testing.B) {
	for _, s := range []simulation{{26, 9, 1112, nil}, {400, 9, 1112, nil}, {contest.MaxBots, 9, 1112, nil}} {
		b.Run(fmt.Sprint(s.bots, " bots"), func(b *testing.B) {
			s.play = withFriends(0)
			tally := s.tally(1)
			b.ReportAllocs()
			for b.Loop() {
				tally.Findings()
			}
		})
	}
}
