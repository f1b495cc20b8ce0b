package tune

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// strategy is gonum's CMA-ES, a generation at a time.
//
// The last bits of its points depend on the processor. It learns only the order of their scores,
// though, and Range.value rounds those bits away, so they reach no match and no result.
type strategy struct {
	asked    chan optimize.Task
	answered chan optimize.Task
	tasks    []optimize.Task // of the generation in hand
}

// newStrategy draws its first points about start, with this covariance.
func newStrategy(start []float64, covariance mat.Symmetric, population int, source rand.Source) *strategy {
	var shape mat.Cholesky
	shape.Factorize(covariance) // which Range.leastSpread keeps positive definite
	method := &optimize.CmaEsChol{InitStepSize: 1, InitCholesky: &shape, Population: population, ForgetBest: true, StopLogDet: math.NaN(), Src: &exactNormals{Source: source}}
	method.Init(len(start), population)
	s := &strategy{asked: make(chan optimize.Task, population), answered: make(chan optimize.Task, population)}
	tasks := make([]optimize.Task, population)
	for i := range tasks {
		tasks[i].Location = &optimize.Location{X: slices.Clone(start)}
	}
	go method.Run(s.asked, s.answered, tasks)
	return s
}

// ask returns the points of the next generation.
func (s *strategy) ask() (points [][]float64) {
	for s.tasks = nil; len(s.tasks) < cap(s.asked); {
		task := <-s.asked
		s.tasks, points = append(s.tasks, task), append(points, slices.Clone(task.X))
	}
	return points
}

// tell takes the points' indices, the best first. It reports whether there can be another generation.
func (s *strategy) tell(order []int) (more bool) {
	for place, i := range order {
		s.tasks[i].F = float64(place)
		s.answered <- s.tasks[i]
	}
	end := <-s.asked
	if more = end.Op == optimize.MajorIteration; more {
		s.answered <- end
	}
	return more
}

func (s *strategy) close() {
	s.answered <- optimize.Task{Op: optimize.PostIteration}
	close(s.answered)
	for range s.asked { // until gonum's goroutine has ended
	}
}

// exactNormals leaves out the few words that NormFloat64 cannot turn into a draw by one
// multiplication. For those it draws again, by a test that processors round differently.
type exactNormals struct{ rand.Source }

func (e *exactNormals) Uint64() uint64 {
	for {
		probe := &firstWord{word: e.Source.Uint64()}
		if rand.New(probe).NormFloat64(); probe.reads == 1 {
			return probe.word
		}
	}
}

// firstWord gives one word, and then others for as long as it is asked.
type firstWord struct {
	word  uint64
	reads int
	rest  rand.PCG
}

func (f *firstWord) Uint64() uint64 {
	if f.reads++; f.reads == 1 {
		return f.word
	}
	return f.rest.Uint64()
}
