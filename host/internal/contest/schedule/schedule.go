// Package schedule says who sits where in each match, and with which dice. Everything follows from the
// seed and a number, so any block or match can be played alone, anywhere.
//
// Schedule is all that playing, storing and ranking know of it. Shuffled and RoundRobin are the two that follow from
// the seed. Swiss pairs by results, so its matches are fixtures, and Continued is the schedule once they are known.
package schedule

import (
	"iter"

	"ludus/host/internal/game/dice"
)

// Schedule numbers a game's matches from 0, and groups them in blocks. Each block is fair on its own, and independent of the others.
type Schedule interface {
	Shape() Shape
	// Dice returns the source of a match's streams.
	Dice(match int) dice.Source
	// NewSeating returns a seating for one goroutine.
	NewSeating() Seating
}

// Shape is the size of a schedule's blocks.
type Shape struct {
	Bots    int
	Seats   int // in a match
	Matches int // in a block
	// Repeats is the most times that a bot holds any one seat in a block.
	Repeats int
	// Cycle, unless 0, is after how many blocks every two bots have met, and the same meetings begin again.
	Cycle int
}

// SeatsEach returns the most seats that a bot holds in a block.
func (s Shape) SeatsEach() int { return s.Seats * s.Repeats }

// Seating works out lineups. It is quickest when asked for matches in order.
type Seating interface {
	// Lineup returns the bot in each seat of a match. It is the caller's until the next call.
	Lineup(match int) []int
}

// Block yields the number and the lineup of each match of a block.
func (s Shape) Block(seating Seating, block int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		for match := block * s.Matches; match < (block+1)*s.Matches; match++ {
			if !yield(match, seating.Lineup(match)) {
				return
			}
		}
	}
}
