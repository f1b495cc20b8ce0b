package rank

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/testkit"
)

func rankerOf(bots, seats int, least, most float64) Ranker {
	return Ranker{Format: results.Format, Least: least, Most: most, Shape: schedule.Shuffled{Bots: bots, Seats: seats}.Shape()}
}

// ranked returns the standings by bot, after blocks in which each bot scores once in each seat.
func ranked(r Ranker, blocks int, score func(bot, seat int) float64) []results.Standing {
	table := r.NewTable(results.Shuffled, blocks)
	for range blocks {
		for bot, tally := range table.Tallies {
			for seat := range r.Shape.Seats {
				tally.AddScore(seat, score(bot, seat))
			}
		}
		table.EndBlock()
	}
	byBot := make([]results.Standing, r.Shape.Bots)
	for _, row := range table.Standings(func(bot int, row *results.Standing) { row.Bot = strconv.Itoa(bot) }) {
		byBot[testkit.Must(strconv.Atoi(row.Bot))] = row
	}
	return byBot
}

func TestGapsAreMeasuredBlockByBlock(t *testing.T) {
	random, luck := rand.New(rand.NewPCG(1, 2)), 0.0
	rows := ranked(rankerOf(3, 1, -1000, 1000), 30, func(bot, _ int) float64 {
		if bot == 0 {
			luck = 100 * random.NormFloat64() // shared, so it hides no gap
		}
		return luck + float64(bot%2)*(1+0.1*random.NormFloat64())
	})
	for bot, want := range [][2]int{{2, 3}, {1, 1}, {2, 3}} {
		if got := rows[bot]; *got.RankRange != want || *got.Rank != want[0] || got.CloseToNext != (bot == 0) {
			t.Errorf("bot %d has rank %d and could rank %v, want %v", bot, *got.Rank, *got.RankRange, want)
		}
	}
}

func TestFewEqualBlocksTellNobodyApart(t *testing.T) {
	for blocks, want := range map[int][2]int{1: {1, 3}, 2: {1, 3}, 20: {1, 1}} {
		rows := ranked(rankerOf(3, 2, 0, 1), blocks, func(bot, _ int) float64 { return float64(bot / 2) })
		if got := *rows[2].RankRange; got != want {
			t.Errorf("after winning all of %d blocks, a bot could rank %v", blocks, got)
		}
	}
}

// Near-equal bots are the hard case: nearly any narrowing of a range is then a miss.
func TestRankRangesCoverTheTruth(t *testing.T) {
	const contests, blocks, bots = 1000, 12, 8
	random := rand.New(rand.NewPCG(3, 4))
	var covered [bots]int
	for range contests {
		for bot, row := range ranked(rankerOf(bots, 1, -10, 10), blocks, func(bot, _ int) float64 { return random.NormFloat64() - 0.001*float64(bot) }) {
			if row.RankRange[0] <= bot+1 && bot+1 <= row.RankRange[1] {
				covered[bot]++
			}
		}
	}
	for bot, count := range covered {
		if count < contests*95/100 {
			t.Errorf("bot %d's range held its true rank in %d of %d contests", bot, count, contests)
		}
	}
}

func TestIntervalsAreInRangeAndHoldTheTruthFromOneBlockUp(t *testing.T) {
	const contests, bots = 500, 12
	random := rand.New(rand.NewPCG(5, 6))
	chance := func(p float64) float64 { return float64(min(1, int(random.Float64()+p))) }
	for _, c := range []struct {
		name        string
		seats       int
		least, most float64
		score       func(skill float64) float64 // the skill is from 0 to 1
		mean        func(skill float64) float64
	}{
		{"wins and losses", 2, 0, 1, chance, func(s float64) float64 { return s }},
		{"draws too", 2, 0, 1, func(s float64) float64 { return (chance(s) + chance(s)) / 2 }, func(s float64) float64 { return s }},
		{"a rare pot", 9, 0, 1000, func(s float64) float64 { return chance(s*s/4) * (150 + 100*random.Float64()) }, func(s float64) float64 { return 50 * s * s }},
		{"a rare disaster", 4, -100, 1, func(s float64) float64 { return 1 - 101*chance(s/10) }, func(s float64) float64 { return 1 - 10.1*s }},
		{"noise in a wide range", 3, -1e6, 1e6, func(s float64) float64 { return 40*s + 10*random.NormFloat64() }, func(s float64) float64 { return 40 * s }},
		{"noise that fills the range", 2, 0, 1, func(s float64) float64 { return (s + 3*random.Float64()) / 4 }, func(s float64) float64 { return (s + 1.5) / 4 }},
		{"a long tail", 4, 0, 1e4, func(s float64) float64 { return (1 + s) * random.ExpFloat64() }, func(s float64) float64 { return 1 + s }},
		{"everyone in every match", bots, 0, 1, func(s float64) float64 { return chance(s / 6) }, func(s float64) float64 { return s / 6 }},
	} {
		var figures []string
		for _, blocks := range []int{1, 2, 3, 4, 5, 7, 10, 20, 50} {
			shown, held := 0, 0
			for range contests {
				var skills [bots]float64
				for bot := range skills {
					skills[bot] = random.Float64()
				}
				for bot, row := range ranked(rankerOf(bots, c.seats, c.least, c.most), blocks, func(bot, _ int) float64 { return c.score(skills[bot]) }) {
					if row.CI95 == nil {
						continue
					} else if low, high := row.CI95[0], row.CI95[1]; !(c.least <= low && low <= row.Mean && row.Mean <= high && high <= c.most && low < high) {
						t.Fatalf("%s, %d blocks: the mean %v has the interval %v", c.name, blocks, row.Mean, *row.CI95)
					}
					if shown++; math.Abs(c.mean(skills[bot])-(row.CI95[0]+row.CI95[1])/2) <= (row.CI95[1]-row.CI95[0])/2 {
						held++
					}
				}
			}
			figures = append(figures, strconv.FormatFloat(100*float64(held)/float64(shown), 'f', 1, 64))
			if held*100 < shown*93 || blocks > 1 && shown < contests*bots || blocks == 50 && held*100 > shown*98 {
				t.Errorf("%s, %d blocks: %d of %d intervals hold the true mean", c.name, blocks, held, shown)
			}
		}
		t.Logf("%s: %v", c.name, figures)
	}
}
