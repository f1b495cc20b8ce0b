package schedule

import "ludus/host/internal/game/dice"

// Shuffled stands the bots in a new circle for each block, and makes a match of each run of
// neighbours. So a block has one match for each bot, and gives each bot each seat once.
type Shuffled struct {
	Seed, Game  string
	Bots, Seats int
	SharedDice  bool // among the matches of a block
}

// Shape implements Schedule.
func (s Shuffled) Shape() Shape {
	return Shape{Bots: s.Bots, Seats: s.Seats, Matches: s.Bots, Repeats: 1}
}

// Dice implements Schedule.
func (s Shuffled) Dice(match int) dice.Source {
	if s.SharedDice {
		return s.blockDice(match / s.Bots)
	}
	return dice.Source{Seed: s.Seed, Game: s.Game, Scope: dice.Match, Number: match, Case: match / s.Bots}
}

func (s Shuffled) blockDice(block int) dice.Source {
	return dice.Source{Seed: s.Seed, Game: s.Game, Scope: dice.Block, Number: block, Case: block}
}

// NewSeating implements Schedule.
func (s Shuffled) NewSeating() Seating {
	return &circle{Shuffled: s, block: -1, order: make([]int, s.Bots), offsets: make([]int, s.Seats), lineup: make([]int, s.Seats)}
}

// circle keeps the latest block's shuffle.
type circle struct {
	Shuffled
	block   int
	stream  dice.Stream
	order   []int // of the bots
	offsets []int // of each seat, from a match's first place
	lineup  []int
}

func (c *circle) Lineup(match int) []int {
	if block := match / c.Bots; block != c.block {
		c.block = block
		c.stream.Reset(c.blockDice(block), "schedule", 0)
		c.stream.Permute(c.order)
		c.stream.Permute(c.offsets)
	}
	for seat, offset := range c.offsets {
		c.lineup[seat] = c.order[(match%c.Bots+offset)%c.Bots]
	}
	return c.lineup
}
