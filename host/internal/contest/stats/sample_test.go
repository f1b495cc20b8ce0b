package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestMarginIsStudents(t *testing.T) {
	scores := []float64{1e9 + 2, 1e9 + 4, 1e9 + 4, 1e9 + 4, 1e9 + 5, 1e9 + 5, 1e9 + 7, 1e9 + 9, 1e9 + 1, 1e9 + 3}
	sample := NewSample(1)
	for i, score := range scores {
		if _, ok := sample.Margin(0); ok != (i >= 2) {
			t.Errorf("with %d blocks, ok = %v", i, ok)
		}
		sample.Add([]float64{score})
	}
	got, _ := sample.Margin(0)
	if want := 2.262 * stat.StdDev(scores, nil) / math.Sqrt(10); math.Abs(got-want) > 1e-6 {
		t.Errorf("margin = %v, want %v", got, want)
	}
}

// Rounding hides a processor's last bits unless a quantile lies on the edge between two roundings.
func TestCriticalValuesRoundSafely(t *testing.T) {
	for blocks := 2; blocks <= 100_001; blocks += 1 + blocks/500 {
		thousandths := 1000 * distuv.StudentsT{Sigma: 1, Nu: float64(blocks - 1)}.Quantile(1-risk/2)
		if edge := math.Abs(thousandths - math.Floor(thousandths) - 0.5); edge < 1e-6 {
			t.Errorf("with %d blocks the quantile is %v thousandths", blocks, thousandths)
		}
	}
	if got := CriticalValue(risk, 1_000_000_000); got != 1.96 {
		t.Errorf("with a billion blocks the bound is %v", got)
	}
}

func TestGapsAreMeasuredBlockByBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sample := NewSample(3)
	for range 30 {
		luck := 100 * random.NormFloat64() // shared, so it hides no gap
		sample.Add([]float64{luck, luck + 1 + 0.1*random.NormFloat64(), luck})
	}
	ranking := sample.Rank([]int{0, 1, 2})
	if !ranking.Apart(0, 1) || !ranking.Apart(1, 2) || ranking.Apart(0, 2) {
		t.Error("only bot 1 should stand apart")
	}
	for bot, want := range [][2]int{{2, 3}, {1, 1}, {2, 3}} {
		if got := ranking.Range(bot); got != want {
			t.Errorf("bot %d could rank %v, want %v", bot, got, want)
		}
	}
	if got := sample.Rank([]int{0, 2}).Range(0); got != [2]int{1, 2} {
		t.Errorf("without bot 1, bot 0 could rank %v", got)
	}
}

func TestOneBlockTellsNobodyApart(t *testing.T) {
	sample := NewSample(2)
	sample.Add([]float64{0, 100})
	if got := sample.Rank([]int{0, 1}).Range(1); got != [2]int{1, 2} {
		t.Errorf("range = %v", got)
	}
}

// Near-equal bots are the hard case: nearly any narrowing of a range is then a miss.
func TestRankRangesCoverTheTruth(t *testing.T) {
	const contests, blocks = 1000, 12
	bots := []int{0, 1, 2, 3, 4, 5, 6, 7}
	random := rand.New(rand.NewPCG(3, 4))
	covered := make([]int, len(bots))
	for range contests {
		sample := NewSample(len(bots))
		for range blocks {
			scores := make([]float64, len(bots))
			for bot := range scores {
				scores[bot] = random.NormFloat64() - 0.001*float64(bot)
			}
			sample.Add(scores)
		}
		ranking := sample.Rank(bots)
		for _, bot := range bots {
			if r := ranking.Range(bot); r[0] <= bot+1 && bot+1 <= r[1] {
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
