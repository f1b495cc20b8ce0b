package rank

import (
	"slices"

	"ludus/host/internal/contest/stats"
)

// Tally adds up one bot's matches, block by block. Stored results depend on the order of its sums.
type Tally struct {
	Usage
	blocks      int
	ended, open []seatSum // by seat: of the blocks that have ended, and of the one under way
	// Both samples are of scores. Matches of one block are seldom independent, so it is mostly the first that gives an interval.
	byBlock, byMatch stats.Running
	lowest, highest  float64
	cases            []caseSum
}

type seatSum struct {
	total         float64
	held, leftOut int
}

func (s *seatSum) add(other seatSum) {
	s.total, s.held, s.leftOut = s.total+other.total, s.held+other.held, s.leftOut+other.leftOut
}

func sumOf(seats []seatSum) (sum seatSum) {
	for _, seat := range seats {
		sum.add(seat)
	}
	return sum
}

// NewTally returns an empty tally for matches of so many seats.
func NewTally(seats int) *Tally {
	return &Tally{ended: make([]seatSum, seats), open: make([]seatSum, seats)}
}

// Clone returns a copy that goes on by itself.
func (t *Tally) Clone() *Tally {
	copied := *t
	copied.ended, copied.open = slices.Clone(t.ended), slices.Clone(t.open)
	copied.cases = slices.Clone(t.cases)
	return &copied
}

// Blocks returns how many blocks have ended.
func (t *Tally) Blocks() int { return t.blocks }

// Add counts a seat that the bot held in a numbered match. Matches must come in order.
func (t *Tally) Add(match, seat int, o *Outcome) {
	t.AddScore(seat, o.Score)
	t.AddSeat(match, o)
}

// AddScore counts what the bot scored in a seat, for a caller that adds its Usage apart.
func (t *Tally) AddScore(seat int, score float64) {
	if t.byMatch.Count() == 0 {
		t.lowest, t.highest = score, score
	}
	t.lowest, t.highest = min(t.lowest, score), max(t.highest, score)
	t.open[seat].add(seatSum{total: score, held: 1})
	t.byMatch.Add(score)
}

// LeaveOut counts a seat in a match that has no scores, as a failed one has in results.FirstFormat.
func (t *Tally) LeaveOut(seat int) {
	t.open[seat].leftOut++
	t.Failed++
}

// EndBlock returns the bot's mean score in the block. Where a score is missing, its mean so far stands in.
func (t *Tally) EndBlock() (mean float64) {
	block, before := sumOf(t.open), sumOf(t.ended)
	for range block.leftOut {
		block.total += before.total / float64(max(1, before.held))
	}
	mean = block.total / float64(max(1, block.held+block.leftOut))
	t.byBlock.Add(mean)
	for seat, sum := range t.open {
		t.ended[seat].add(sum)
	}
	clear(t.open)
	t.blocks++
	return mean
}
