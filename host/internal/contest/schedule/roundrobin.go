package schedule

import "ludus/host/internal/game/dice"

// RoundRobin has every two bots meet once in each cycle of blocks. A meeting is two matches in a row, with the
// same dice and the seats exchanged. A block gives each bot one meeting, or two in an odd field, where one would leave a bot out.
type RoundRobin struct {
	Seed, Game  string
	Bots, Cases int
	SharedDice  bool // among the matches of a block
}

// Shape implements Schedule.
func (s RoundRobin) Shape() Shape {
	meetings := 1 + s.Bots%2
	return Shape{Bots: s.Bots, Seats: 2, Matches: s.Bots * meetings, Repeats: meetings, Cycle: (s.Bots - 1) / meetings}
}

// Dice implements Schedule.
func (s RoundRobin) Dice(match int) dice.Source {
	shape := s.Shape()
	source := Shuffled{Seed: s.Seed, Game: s.Game, Bots: shape.Matches, SharedDice: s.SharedDice}.Dice(match &^ 1)
	source.Case += source.Case / CommonMultiple(shape.Cycle, max(1, s.Cases)) // or two bots would meet on the same few cases again and again
	return source
}

// CommonMultiple returns the least one of two positive numbers.
func CommonMultiple(a, b int) int {
	divisor, rest := a, b
	for rest > 0 {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor * b
}

// NewSeating implements Schedule.
func (s RoundRobin) NewSeating() Seating {
	r := &rounds{shape: s.Shape(), order: make([]int, s.Bots), steps: make([]int, s.Shape().Cycle)}
	stream := dice.Source{Seed: s.Seed, Game: s.Game, Scope: dice.Block}.Stream("round robin", 0)
	stream.Permute(r.order)
	// The first two steps link all bots, and the rest come in any order, so a cycle that is cut short still mixes the field well.
	first := min(2, len(r.steps))
	stream.Permute(r.steps[first:])
	for i := range r.steps {
		if r.steps[i] += first; i < first {
			r.steps[i] = i
		}
	}
	return r
}

// rounds stands the bots in a circle.
type rounds struct {
	shape  Shape
	order  []int // of the bots
	steps  []int // by block of a cycle
	lineup [2]int
}

func (r *rounds) Lineup(match int) []int {
	step, meeting, bots := r.steps[match/r.shape.Matches%r.shape.Cycle], match%r.shape.Matches/2, r.shape.Bots
	a, b := meeting, (meeting+step+1)%bots // in an odd field, each bot meets those so many places away
	if ring := bots - 1; bots%2 == 0 {     // in an even one, a bot stands in the middle, and the others meet across the step's place
		if a, b = (step+meeting)%ring, (step+ring-meeting)%ring; meeting == 0 {
			b = ring
		}
	}
	r.lineup[match%2], r.lineup[1-match%2] = r.order[a], r.order[b]
	return r.lineup[:]
}
