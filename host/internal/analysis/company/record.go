package company

import "slices"

// Record gathers a game's matches. It takes 18 bytes for a seat, and nothing for a pair.
type Record struct {
	game  string
	names []string
	seats int

	lineups []uint16 // the bots, by match and then seat
	held    [][]held // by bot, since the analysis reads one bot at a time

	block, blockStart int // the latest block's number, and its place in lineups
}

// held is a seat that a bot held.
type held struct {
	score       float64
	lineup      int32 // the place of its match in lineups
	seat        uint16
	startsBlock bool // it is the bot's first of a block
}

// NewRecord returns an empty record for a game's bots, and matches of so many seats.
func NewRecord(game string, bots []string, seats int) *Record {
	return &Record{game: game, names: bots, seats: seats, held: make([][]held, len(bots))}
}

// expect makes room for so many whole blocks.
func (t *Record) expect(blocks int) {
	t.lineups = slices.Grow(t.lineups, blocks*len(t.names)*t.seats)
	for bot := range t.held {
		t.held[bot] = slices.Grow(t.held[bot], blocks*t.seats)
	}
}

// Wants reports whether the tally has a use for another block.
func (t *Record) Wants() bool { return len(t.names) > t.seats && len(t.lineups) < MaxSeats }

// Add takes a match: the index of each seat's bot, and its score. Matches that share dice or a shuffle
// must come together, under one block number. Add reports false if it has no use for this match or later ones.
func (t *Record) Add(block int, lineup []int, scores []float64) (more bool) {
	place := len(t.lineups)
	if place == 0 || block != t.block {
		if !t.Wants() {
			return false
		}
		t.block, t.blockStart = block, place
	}
	for seat, bot := range lineup {
		earlier := t.held[bot]
		startsBlock := len(earlier) == 0 || int(earlier[len(earlier)-1].lineup) < t.blockStart
		t.held[bot] = append(earlier, held{scores[seat], int32(place), uint16(seat), startsBlock})
		t.lineups = append(t.lineups, uint16(bot))
	}
	return true
}

// table returns the bots of a seat's match.
func (t *Record) table(h held) []uint16 { return t.lineups[h.lineup:][:t.seats] }
