package tune

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const (
	// Stages is how many times a search runs CMA-ES.
	Stages = 6
	// firstSpread is a standard deviation, as a share of each axis.
	firstSpread = 0.25
)

// search moves a cloud of points towards higher scores, and knows nothing of bots.
//
// gonum's CMA-ES never applies its step size to its draws, so on its own it narrows very slowly. Each stage
// therefore starts it again from the mean and the covariance of the last stage's better points.
type search struct {
	space  space
	source rand.Source
	centre point
	shape  *mat.SymDense

	centres, leaders []point // of each finished stage
}

func newSearch(s space, start point, source rand.Source) *search {
	shape := mat.NewSymDense(len(s), nil)
	for i := range s {
		shape.SetSym(i, i, firstSpread*firstSpread)
	}
	return &search{space: s, source: source, centre: start, shape: shape}
}

// population is about twice the usual, as noisy scores need.
func (s *search) population() int { return min(10+2*len(s.space), 32) }

// generations is the number in each stage.
func (s *search) generations() int { return min(max(len(s.space), 4), 16) }

// stage runs one. rank returns the indices of a generation's points, the best first.
func (s *search) stage(rank func([]point) ([]int, error)) error {
	strategy := newStrategy(s.space.positionsOf(s.centre), s.shape, s.population(), s.source)
	defer strategy.close()
	var better [][]point // the better half of each generation
	for more := true; more; {
		var points []point
		for _, positions := range strategy.ask() {
			points = append(points, s.space.pointAt(positions))
		}
		order, err := rank(points)
		if err != nil {
			return err
		}
		var half []point
		for _, i := range order[:len(order)/2] {
			half = append(half, points[i])
		}
		better = append(better, half)
		more = len(better) < s.generations() && strategy.tell(order)
	}
	s.moveTo(slices.Concat(better[len(better)/2:]...))
	s.centres, s.leaders = append(s.centres, s.centre), append(s.leaders, better[len(better)-1][0])
	return nil
}

func (s *search) moveTo(points []point) {
	s.centre = s.space.mean(points)
	positions := mat.NewDense(len(points), len(s.space), nil)
	for i, p := range points {
		positions.SetRow(i, s.space.positionsOf(p))
	}
	stat.CovarianceMatrix(s.shape, positions, nil)
	for i, r := range s.space {
		s.shape.SetSym(i, i, s.shape.At(i, i)+r.leastSpread()*r.leastSpread())
	}
}

// finalists returns the points that may be best. Means suit a smooth hill under
// noise, and the leaders a score with steps or several peaks, where a mean can fall between.
func (s *search) finalists() []point {
	late := slices.Clone(s.centres[len(s.centres)/2:])
	slices.Reverse(late)
	return slices.Concat(late, []point{s.space.mean(late)}, s.leaders)
}
