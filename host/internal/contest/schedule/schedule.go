// Package schedule says who sits where in each match, and with which dice.
//
// A block has one match for each bot, and gives each bot each seat exactly
// once. Everything follows from the seed and a number, so any block or match
// can be played alone, anywhere.
package schedule

import (
	"iter"
	"slices"

	"ludus/host/internal/game/dice"
)

// Plan is what a schedule depends on.
type Plan struct {
	Seed, Game  string
	Bots, Seats int
	SharedDice  bool // among the matches of a block
	// Candidates, unless 0, is how many bots take the last bot's place in turn, to be
	// compared. They are numbered from Bots-1, and only their matches are played.
	Candidates int
}

// Dice returns the source of a match's streams.
func (p Plan) Dice(match int) dice.Source {
	if p.SharedDice {
		return p.blockDice(match / p.Bots)
	}
	return dice.Source{Seed: p.Seed, Game: p.Game, Scope: dice.Match, Number: match}
}

func (p Plan) blockDice(block int) dice.Source {
	return dice.Source{Seed: p.Seed, Game: p.Game, Scope: dice.Block, Number: block}
}

// Seating works out lineups. It is quickest when asked for matches in order.
type Seating struct {
	plan    Plan
	block   int
	stream  dice.Stream
	order   []int // the block's shuffle of the bots
	offsets []int // the block's permutation of the seats
	lineup  []int
}

// NewSeating returns a seating for one goroutine.
func (p Plan) NewSeating() *Seating {
	return &Seating{
		plan:    p,
		block:   -1,
		order:   make([]int, p.Bots),
		offsets: make([]int, p.Seats),
		lineup:  make([]int, p.Seats),
	}
}

// Lineup returns the bot in each seat of a match. It is valid until the next call.
func (s *Seating) Lineup(match int) []int {
	bots := s.plan.Bots
	if block := match / bots; block != s.block {
		s.block = block
		s.stream.Reset(s.plan.blockDice(block), "schedule", 0)
		s.stream.Permute(s.order)
		s.stream.Permute(s.offsets)
	}
	for seat, offset := range s.offsets {
		s.lineup[seat] = s.order[(match%bots+offset)%bots]
	}
	return s.lineup
}

// Matches yields the number and the lineup of each match of a block.
func (s *Seating) Matches(block int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		last := s.plan.Bots - 1
		for candidate := range max(1, s.plan.Candidates) {
			for match := block * s.plan.Bots; match < (block+1)*s.plan.Bots; match++ {
				lineup := s.Lineup(match)
				for seat, bot := range lineup {
					if bot == last {
						lineup[seat] += candidate
					}
				}
				if (s.plan.Candidates == 0 || slices.Contains(lineup, last+candidate)) && !yield(match, lineup) {
					return
				}
			}
		}
	}
}
