package stats

import "math"

// Ranking compares some of a sample's bots with each other.
type Ranking struct {
	sample *Sample
	bots   []int
	bound  float64
}

// Rank compares the given bots, pair by pair and block by block. Each bot is
// compared with all the others, so the risk is shared out among them (Bonferroni).
func (s *Sample) Rank(bots []int) Ranking {
	r := Ranking{sample: s, bots: bots}
	if s.blocks > 1 && len(bots) > 1 {
		r.bound = CriticalValue(risk/float64(len(bots)-1), s.blocks)
	}
	return r
}

// Apart reports whether two bots' means differ by more than chance explains.
func (r Ranking) Apart(a, b int) bool {
	s := r.sample
	if s.blocks < 2 || a == b {
		return false
	}
	later, earlier := max(a, b), min(a, b)
	spread := s.standardError(s.gapSquares[later*(later-1)/2+earlier])
	return math.Abs(s.means[a]-s.means[b]) > r.bound*spread
}

// Range returns the best and the worst rank, from 1, that a bot could truly hold.
func (r Ranking) Range(bot int) [2]int {
	best, worst := 1, len(r.bots)
	for _, other := range r.bots {
		switch {
		case !r.Apart(bot, other):
		case r.sample.means[other] > r.sample.means[bot]:
			best++
		default:
			worst--
		}
	}
	return [2]int{best, worst}
}
