package stats

import "math"

// Verdict is what a Sequence has found out about its mean.
type Verdict string

// The verdicts.
const (
	Undecided Verdict = "undecided"
	Better    Verdict = "better" // above zero
	Worse     Verdict = "worse"  // below zero
	Same      Verdict = "same"   // within a margin of zero
)

const (
	// FewestLooks is how many observations a Sequence takes before it gives an interval.
	FewestLooks = 10
	// priorWeight decides where the intervals are tightest: at about a hundred observations.
	priorWeight = 8
)

// Sequence follows the mean of independent observations. Its 95% interval may
// be looked at after each one: the chance that it ever misses is at most 5%.
//
// It inverts the likelihood ratio of Student's t statistic, mixed over a normal
// prior on the effect. Under the truth that ratio is a martingale, so by Ville's
// inequality it ever reaches 20 at most once in 20 times. This is exact for
// normal observations, which means of blocks resemble.
//
// The zero value is empty.
type Sequence struct {
	Running
	surprise float64
	sharers  int
}

// Beware makes the interval allow for one observation, not yet seen, that is
// this far from the mean: it would add to the spread, and move the mean. Without
// that, steady gains would look certain just before the rare loss that undoes them.
func (s *Sequence) Beware(surprise float64) { s.surprise = surprise }

// Share divides the risk among so many sequences: the chance that any of their intervals ever misses is then 5%.
func (s *Sequence) Share(sequences int) { s.sharers = sequences }

// Mean returns the mean so far.
func (s *Sequence) Mean() float64 { return s.mean }

// Spread returns the standard deviation of the observations so far.
func (s *Sequence) Spread() float64 { return math.Sqrt(s.squares / float64(s.count)) }

// Interval returns where the true mean lies. There is none before FewestLooks observations, or a few more if the risk is shared.
func (s *Sequence) Interval() (interval [2]float64, ok bool) {
	if s.count < FewestLooks {
		return interval, false
	}
	count := float64(s.count)
	bound, ok := sequentialBound(count, float64(max(1, s.sharers)))
	if !ok {
		return interval, false
	}
	standardError := math.Sqrt(s.squares+float64(s.surprise*s.surprise)) / count
	radius := float64(bound*standardError) + s.surprise/count
	return [2]float64{s.mean - radius, s.mean + radius}, true
}

// sequentialBound returns the standard errors at which the ratio reaches sharers/risk, if so few observations can take it there.
// It is rounded up, because the last bits of Log and Expm1 depend on the processor.
func sequentialBound(count, sharers float64) (bound float64, ok bool) {
	weight := count + priorWeight
	shortfall := -math.Expm1(math.Log(risk*risk*priorWeight/(weight*sharers*sharers)) / count)
	room := count - float64(weight*shortfall)
	return math.Ceil(math.Sqrt(count*weight*shortfall/room)*1000) / 1000, room > 0
}

// Verdict says what the interval shows. A difference that is certain counts, however small.
func (s *Sequence) Verdict(margin float64) Verdict {
	switch interval, ok := s.Interval(); {
	case !ok:
	case interval[0] > 0:
		return Better
	case interval[1] < 0:
		return Worse
	case interval[0] >= -margin && interval[1] <= margin:
		return Same
	}
	return Undecided
}
