package rank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/testkit"
)

// world is a game whose bots have known ratings.
type world struct {
	name        string
	least, most float64
	// play scores a match. luck is the same for the two matches of a meeting, and between 0 and 1.
	play func(random *rand.Rand, a, b, luck float64) (float64, float64)
	mean func(a, b float64) float64
	// rated says that the chance of a win follows the ratings.
	rated bool
}

func odds(a, b float64) float64 { return 1 / (1 + math.Pow(10, (b-a)/400)) }

func wins(won bool) (float64, float64) {
	if won {
		return 1, 0
	}
	return 0, 1
}

var (
	duel   = world{"wins and losses", 0, 1, func(r *rand.Rand, a, b, _ float64) (float64, float64) { return wins(r.Float64() < odds(a, b)) }, odds, true}
	worlds = []world{
		duel,
		{"dice that favour a seat", 0, 1, func(_ *rand.Rand, a, b, luck float64) (float64, float64) { return wins(luck < odds(a, b)) }, odds, true},
		{"dice that favour a bot", 0, 1, func(_ *rand.Rand, a, b, luck float64) (float64, float64) {
			if a > b {
				return wins(luck < odds(a, b))
			}
			return wins(luck >= odds(b, a))
		}, odds, true},
		{"draws", 0, 1, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
			x, _ := wins(r.Float64() < odds(a, b))
			y, _ := wins(r.Float64() < odds(a, b))
			return (x + y) / 2, 1 - (x+y)/2
		}, odds, true},
		{"points", -1e6, 1e6, func(r *rand.Rand, a, b, _ float64) (float64, float64) {
			return a - b/2 + 300*r.NormFloat64(), b - a/2 + 300*r.NormFloat64()
		}, func(a, b float64) float64 { return a - b/2 }, false},
	}
)

func field(random *rand.Rand, bots int, spread float64) []float64 {
	ratings := make([]float64, bots)
	for bot := range ratings {
		ratings[bot] = spread * random.NormFloat64()
	}
	return ratings
}

// hold plays so many matches for each bot, and returns the table.
func (w world) hold(random *rand.Rand, pairing results.Pairing, ratings []float64, matches int) *Table {
	seed, bots := strconv.Itoa(random.Int()), len(ratings)
	var plan schedule.Schedule = schedule.Shuffled{Seed: seed, Bots: bots, Seats: 2}
	if pairing == results.RoundRobin {
		plan = schedule.RoundRobin{Seed: seed, Bots: bots}
	}
	shape, seating, swiss := plan.Shape(), plan.NewSeating(), schedule.NewSwiss(seed, "", bots)
	blocks := matches / shape.SeatsEach()
	table := Ranker{Format: results.Format, Least: w.least, Most: w.most, Shape: shape}.NewTable(pairing, blocks)
	var luck float64
	add := func(match int, lineup []int) {
		if match%2 == 0 || pairing == results.Shuffled {
			luck = random.Float64()
		}
		x, y := w.play(random, ratings[lineup[0]], ratings[lineup[1]], luck)
		table.Add(lineup, []float64{x, y})
	}
	for block := range blocks {
		if pairing == results.Swiss {
			for _, m := range swiss.Round(table.Cross.Strengths()) {
				add(0, m[:])
				add(1, []int{m[1], m[0]})
			}
		} else {
			for match, lineup := range shape.Block(seating, block) {
				add(match, lineup)
			}
		}
		table.EndBlock()
	}
	return table
}

func byBot(table *Table) []results.Standing {
	rows := make([]results.Standing, len(table.Tallies))
	for _, row := range table.Standings(func(bot int, row *results.Standing) { row.Bot = strconv.Itoa(bot) }) {
		rows[testkit.Must(strconv.Atoi(row.Bot))] = row
	}
	return rows
}

type share struct{ held, all int }

func (s *share) add(held bool) {
	if s.all++; held {
		s.held++
	}
}

func (s share) percent() float64 { return 100 * float64(s.held) / float64(s.all) }

// addGaps joins each two intervals as the manual says to.
func (s *share) addGaps(rows []results.Standing, ratings []float64) {
	for a, x := range rows {
		for b, y := range rows[:a] {
			if miss := *x.Rating - *y.Rating - (ratings[a] - ratings[b]); x.RatingCI95 != nil && y.RatingCI95 != nil {
				s.add(miss <= math.Hypot(*x.Rating-x.RatingCI95[0], y.RatingCI95[1]-*y.Rating) && -miss <= math.Hypot(x.RatingCI95[1]-*x.Rating, *y.Rating-y.RatingCI95[0]))
			}
		}
	}
}

func TestIntervalsOfPairedBotsHoldTheTruth(t *testing.T) {
	for _, c := range []struct {
		pairing       results.Pairing
		bots, matches int
		least, most   float64
	}{
		{results.RoundRobin, 40, 78, 93, 97},  // one cycle
		{results.RoundRobin, 21, 40, 93, 97},  // of an odd field
		{results.RoundRobin, 12, 110, 93, 97}, // five
		{results.RoundRobin, 100, 60, 93, 97}, // part of one
		{results.RoundRobin, 61, 60, 93, 97},
		{results.RoundRobin, 100, 24, 93, 97},
		{results.RoundRobin, 60, 16, 93, 100},
		{results.RoundRobin, 4, 12, 93, 100},
		{results.RoundRobin, 2, 8, 93, 100},
		{results.Swiss, 60, 30, 93, 100},
		{results.Swiss, 15, 16, 93, 100},
		{results.Shuffled, 30, 60, 93, 97},
	} {
		var figures []string
		for _, w := range worlds {
			random := rand.New(rand.NewPCG(7, 8))
			var means, gaps share
			for range 3000 / c.bots {
				ratings := field(random, c.bots, 100+300*random.Float64())
				rows := byBot(w.hold(random, c.pairing, ratings, c.matches))
				for bot, row := range rows {
					truth := -w.mean(ratings[bot], ratings[bot])
					for _, theirs := range ratings {
						truth += w.mean(ratings[bot], theirs)
					}
					if truth /= float64(c.bots - 1); row.CI95 != nil {
						means.add(row.CI95[0] <= truth && truth <= row.CI95[1])
					}
				}
				if w.rated {
					gaps.addGaps(rows, ratings)
				}
			}
			for _, s := range []share{means, gaps} {
				if s.percent() < c.least || s.percent() > c.most {
					t.Errorf("%s, %d bots, %d matches each, %s: %.1f%% of means and %.1f%% of gaps are held", c.pairing, c.bots, c.matches, w.name, means.percent(), gaps.percent())
				}
			}
			if c.most < 100 && (means.all == 0 || w.rated && gaps.all == 0) {
				t.Errorf("%s, %d bots, %s: intervals are missing", c.pairing, c.bots, w.name)
			}
			figures = append(figures, fmt.Sprintf("%.1f/%.1f", means.percent(), gaps.percent()))
		}
		t.Logf("%s, %d bots, %d matches each: %v", c.pairing, c.bots, c.matches, figures)
	}
}

// The true chances here are Plackett and Luce's.
func TestRatingsOfSeveralSeatsHoldTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, seats := range []int{3, 9} {
		var gaps share
		for range 100 {
			ratings := field(random, 20, 100+300*random.Float64())
			plan := schedule.Shuffled{Seed: strconv.Itoa(random.Int()), Bots: len(ratings), Seats: seats}
			table := Ranker{Format: results.Format, Least: -1e6, Most: 1e6, Shape: plan.Shape()}.NewTable(results.Shuffled, 20)
			for block := range 20 {
				for _, lineup := range plan.Shape().Block(plan.NewSeating(), block) {
					var scores []float64
					for _, bot := range lineup {
						scores = append(scores, ratings[bot]/eloPerLog-math.Log(random.ExpFloat64()))
					}
					table.Add(lineup, scores)
				}
				table.EndBlock()
			}
			gaps.addGaps(byBot(table), ratings)
		}
		if t.Logf("%d seats: %.1f%%", seats, gaps.percent()); !(93 <= gaps.percent() && gaps.percent() <= 97) {
			t.Fail()
		}
	}
}

func TestRatingsAgreeWithAGeneralOptimiser(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	for _, matches := range []int{40, 78, 780} {
		table := worlds[3].hold(random, results.RoundRobin, field(random, 40, 200), matches) // in which nobody loses all
		surprise := func(ratings []float64) (sum float64) {
			for _, p := range table.Cross.pairs {
				chance := odds(ratings[p.Bot], ratings[p.Opponent])
				sum -= (float64(p.Wins)+float64(p.Draws)/2)*math.Log(chance) + (float64(p.Losses)+float64(p.Draws)/2)*math.Log(1-chance)
			}
			return sum
		}
		gradient := func(slopes, ratings []float64) {
			fd.Gradient(slopes, surprise, ratings, &fd.Settings{Formula: fd.Central, Step: 0.01})
		}
		best := testkit.Must(optimize.Minimize(optimize.Problem{Func: surprise, Grad: gradient}, make([]float64, 40), &optimize.Settings{GradientThreshold: 1e-6}, nil))
		for bot, row := range byBot(table) {
			if want := 1500 + best.X[bot] - stat.Mean(best.X, nil); math.Abs(*row.Rating-want) > 0.1 {
				t.Errorf("after %d matches, bot %d is rated %v, want %.2f", matches, bot, *row.Rating, want)
			}
		}
	}
}

var higherWins = world{least: 0, most: 1, play: func(_ *rand.Rand, a, b, _ float64) (float64, float64) { return wins(a > b) }}

func TestRatingsAreFiniteAndInOrderWhenTheBetterBotAlwaysWins(t *testing.T) {
	random := rand.New(rand.NewPCG(15, 16))
	for _, bots := range []int{2, 3, 40, 201} {
		ratings := slices.Sorted(slices.Values(field(random, bots, 1)))
		rows := byBot(higherWins.hold(random, results.RoundRobin, ratings, 4*(bots-1)))
		for bot, row := range rows {
			if *row.Rank != bots-bot || !(row.RatingCI95[1]-row.RatingCI95[0] < 1e5) || bot > 0 && !(*row.Rating > *rows[bot-1].Rating) {
				t.Errorf("bot %d of %d has rank %d and rating %v %v", bot, bots, *row.Rank, *row.Rating, *row.RatingCI95)
			}
		}
	}
}

func TestWeakClonesMoveNoGapAtTheTop(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 18))
	for range 20 {
		ratings := slices.Sorted(slices.Values(field(random, 30, 200)))
		table := duel.hold(random, results.RoundRobin, append(ratings, slices.Repeat([]float64{ratings[0] - 100}, 10)...), 78)
		without := NewCrossTable(30) // the same matches, less the clones'
		for _, block := range table.Cross.sample {
			for _, m := range block {
				if slices.Max(m.lineup) < 30 {
					without.Add(m.lineup, m.scores)
				}
			}
			without.EndBlock()
		}
		before, after := make([]results.Standing, 30), byBot(table)
		without.model(0).rate(before, false)
		for a := 25; a < 30; a++ {
			for b := 25; b < a; b++ {
				margin := math.Hypot(after[a].RatingCI95[1]-*after[a].Rating, after[b].RatingCI95[1]-*after[b].Rating)
				if moved := *after[a].Rating - *after[b].Rating - (*before[a].Rating - *before[b].Rating); math.Abs(moved) > margin {
					t.Errorf("a gap moved by %.0f, and its margin is %.0f", moved, margin)
				}
			}
		}
	}
}

// misplacement returns by how many places the mean bot is off, over some contests.
func misplacement(w world, pairing results.Pairing, spread float64, matches int) (places float64) {
	const contests, bots = 60, 40
	random := rand.New(rand.NewPCG(19, 20))
	for range contests {
		ratings := slices.Sorted(slices.Values(field(random, bots, spread)))
		for place, row := range w.hold(random, pairing, ratings, matches).Standings(func(bot int, row *results.Standing) { row.Moves = int64(bot) }) {
			places += math.Abs(float64(bots-1-place)-float64(row.Moves)) / contests / bots
		}
	}
	return places
}

func TestARoundRobinRanksAsWellInFewerMatches(t *testing.T) {
	for _, spread := range []float64{200, 400, 800} {
		paired, matches := misplacement(duel, results.RoundRobin, spread, 78), 78
		for misplacement(duel, results.Shuffled, spread, matches) > paired {
			matches += 16
		}
		if t.Logf("spread %v: %.2f places off after 78 matches each, for which shuffled blocks need %d", spread, paired, matches); spread >= 400 && matches < 78*4/3 {
			t.Fail()
		}
	}
}

func TestSwissFindsTheTopEightInHalfTheMatches(t *testing.T) {
	const contests, bots, top = 40, 200, 8
	for _, spread := range []float64{200, 400} {
		random, found := rand.New(rand.NewPCG(9, 10)), map[results.Pairing]float64{}
		for range contests {
			ratings := slices.Sorted(slices.Values(field(random, bots, spread)))
			for _, c := range []struct {
				results.Pairing
				matches int
			}{{results.Swiss, 20}, {results.RoundRobin, 40}} {
				for _, row := range byBot(duel.hold(random, c.Pairing, ratings, c.matches))[bots-top:] {
					if *row.Rank <= top {
						found[c.Pairing] += 1.0 / contests
					}
				}
			}
		}
		// In a close field any opponent is a fair test, so no pairing can halve the matches.
		if t.Logf("spread %v: %.2f by Swiss, and %.2f by twice the matches", spread, found[results.Swiss], found[results.RoundRobin]); spread >= 400 && found[results.Swiss] < found[results.RoundRobin] {
			t.Fail()
		}
	}
}

func TestEqualMeansAreSettledByTheTieBreak(t *testing.T) {
	for _, c := range []struct {
		beats []string // by bot, whom it beats; the rest are draws
		ranks []int
		by    string
	}{
		{[]string{"23", "02", "3", "1"}, []int{2, 1, 3, 4}, results.ByHeadToHead},
		{[]string{"3", "2", "3", ""}, []int{2, 1, 3, 4}, results.ByOpponents},
		{[]string{"1", "2", "0", ""}, []int{1, 1, 1, 1}, ""},
	} {
		w := world{most: 1, play: func(_ *rand.Rand, a, b, _ float64) (float64, float64) {
			if won := strings.Contains(c.beats[int(a)], fmt.Sprint(b)); won || strings.Contains(c.beats[int(b)], fmt.Sprint(a)) {
				return wins(won)
			}
			return 0.5, 0.5
		}}
		rows := byBot(w.hold(rand.New(rand.NewPCG(1, 1)), results.RoundRobin, []float64{0, 1, 2, 3}, 6))
		for bot, row := range rows {
			if *row.Rank != c.ranks[bot] || rows[1].TieBreak != c.by {
				t.Errorf("%q: bot %d has rank %d, and the leader's tie-break is %q", c.beats, bot, *row.Rank, rows[1].TieBreak)
			}
		}
	}
}

// The target is a second for the cross table and the ratings together.
func BenchmarkAThousandBots(b *testing.B) {
	for _, c := range []struct {
		name    string
		world   world
		pairing results.Pairing
		matches int
	}{
		{"round-robin", duel, results.RoundRobin, 1998}, {"partial", duel, results.RoundRobin, 200},
		{"swiss", duel, results.Swiss, 40}, {"no upsets", higherWins, results.RoundRobin, 1998},
	} {
		b.Run(c.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			ratings := field(random, 1000, 300)
			for b.Loop() {
				byBot(c.world.hold(random, c.pairing, ratings, c.matches))
			}
		})
	}
}
