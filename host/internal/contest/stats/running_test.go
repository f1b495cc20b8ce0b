package stats

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestMarginIsStudents(t *testing.T) {
	scores := []float64{1e9 + 2, 1e9 + 4, 1e9 + 4, 1e9 + 4, 1e9 + 5, 1e9 + 5, 1e9 + 7, 1e9 + 9, 1e9 + 1, 1e9 + 3}
	var sample Running
	for i, score := range scores {
		if _, ok := sample.Margin(); ok != (i >= 2) {
			t.Errorf("with %d blocks, ok = %v", i, ok)
		}
		sample.Add(score)
	}
	got, _ := sample.Margin()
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
