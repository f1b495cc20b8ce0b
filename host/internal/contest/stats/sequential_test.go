package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// blockOf returns the mean of nine draws, as a block of Weakest Link gives.
func blockOf(draw func(*rand.Rand) float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) (mean float64) {
		for range 9 {
			mean += draw(r) / 9
		}
		return mean
	}
}

func pot(r *rand.Rand) float64 {
	if r.IntN(9) == 0 {
		return 150 + float64(r.IntN(100))
	}
	return 0
}

func TestEqualBotsAreCalledDifferentAtMostOnceInTwenty(t *testing.T) {
	const runs, looks = 1000, 500
	for _, test := range []struct {
		name     string
		surprise float64
		draw     func(*rand.Rand) float64 // has mean 0
	}{
		{"normal", 0, (*rand.Rand).NormFloat64},
		{"pots", 250.0 / 9, blockOf(func(r *rand.Rand) float64 { return pot(r) - pot(r) })},
		{"wins and losses", 0.5, func(r *rand.Rand) float64 { return float64(r.IntN(3)-r.IntN(3)) / 2 }},
		{"seldom different", 250.0 / 9, blockOf(func(r *rand.Rand) float64 {
			if r.IntN(50) > 0 {
				return 0
			}
			return pot(r) - pot(r)
		})},
		{"steady gains and rare losses", 100.0 / 9, blockOf(func(r *rand.Rand) float64 {
			if r.IntN(100) == 0 {
				return -99
			}
			return 1
		})},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		wrong := 0
		for range runs {
			var s Sequence
			s.Beware(test.surprise)
			for look := 0; look < looks && s.Verdict(0) == Undecided; look++ {
				s.Add(test.draw(r))
			}
			if s.Verdict(0) != Undecided {
				wrong++
			}
		}
		t.Logf("%s: %d of %d", test.name, wrong, runs)
		if wrong > runs/20 {
			t.Errorf("%s: equal bots were called different in %d of %d runs", test.name, wrong, runs)
		}
	}
}

// The simulation above would catch the mistake that Sequence exists to avoid.
func TestPeekingAtAnOrdinaryIntervalMisleads(t *testing.T) {
	const runs, looks = 200, 500
	r := rand.New(rand.NewPCG(1, 2))
	wrong := 0
	for range runs {
		var s Sequence
		for look := 1; look <= looks; look++ {
			s.Add(r.NormFloat64())
			if look >= FewestLooks && math.Abs(s.Mean()) > 1.96/math.Sqrt(float64(look)) {
				wrong++
				break
			}
		}
	}
	if wrong < runs/5 {
		t.Errorf("only %d of %d runs were misled", wrong, runs)
	}
}

func TestSequenceReachesTheRightVerdict(t *testing.T) {
	const runs, margin = 200, 0.2
	for mean, want := range map[float64]Verdict{0.3: Better, -0.3: Worse, 0: Same} {
		r := rand.New(rand.NewPCG(3, 4))
		right := 0
		for range runs {
			var s Sequence
			for s.Verdict(margin) == Undecided {
				s.Add(mean + r.NormFloat64())
			}
			if s.Verdict(margin) == want {
				right++
			}
		}
		if right < runs*95/100 {
			t.Errorf("a mean of %v was called %s in only %d of %d runs", mean, want, right, runs)
		}
	}
}

// The ratio is computed from its definition, not from the bound's closed form.
func TestIntervalEndsWhereTheRatioReachesTwenty(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, count := range []int{FewestLooks, 37, 1000, 100_000} {
		var s Sequence
		values := make([]float64, count)
		for i := range values {
			if _, ok := s.Interval(); ok != (i >= FewestLooks) {
				t.Fatalf("after %d observations, having an interval is %v", i, ok)
			}
			values[i] = 5 + 3*r.NormFloat64()
			s.Add(values[i])
		}
		interval, _ := s.Interval()
		for _, end := range interval {
			var sum, squares float64
			for _, value := range values {
				sum, squares = sum+value-end, squares+(value-end)*(value-end)
			}
			weight := float64(count) + priorWeight
			ratio := math.Sqrt(priorWeight/weight) * math.Pow(weight*squares/(weight*squares-sum*sum), float64(count)/2)
			if ratio < 20 || ratio > 20.1 {
				t.Errorf("with %d observations the ratio at %v is %v", count, end, ratio)
			}
		}
	}
}

func TestSharedIntervalsSeldomMissTogether(t *testing.T) {
	const runs, sequences, looks = 200, 20, 150
	misled := func(sharers int) (wrong int) {
		r := rand.New(rand.NewPCG(7, 8))
		for range runs {
			missed := false
			for range sequences {
				var s Sequence
				s.Share(sharers)
				for look := 0; look < looks && !missed; look++ {
					s.Add(r.NormFloat64())
					missed = s.Verdict(0) != Undecided
				}
			}
			if missed {
				wrong++
			}
		}
		return wrong
	}
	if shared, alone := misled(sequences), misled(1); shared > runs/20 || alone < runs/5 {
		t.Errorf("of %d runs, %d were misled with the risk shared, and %d without", runs, shared, alone)
	}
}

func TestARunOfZerosIsNotCertainty(t *testing.T) {
	var s Sequence
	s.Beware(10)
	for range FewestLooks {
		s.Add(0)
	}
	if got := s.Verdict(1); got != Undecided {
		t.Errorf("after ten zeros the verdict is %s", got)
	}
	for range 100 {
		s.Add(0)
	}
	if got := s.Verdict(1); got != Same {
		t.Errorf("after a hundred more the verdict is %s", got)
	}
}
