package play

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/play/match"
)

// Block is the outcome of one block of matches. Its JSON loses nothing, and is
// stored in checkpoints.
type Block struct {
	Game   string   `json:"game"`
	Number int      `json:"block"`
	Digest []byte   `json:"digest"`
	Bots   []Totals `json:"bots"` // in the division's order
}

// Totals is how one bot did in a block.
type Totals struct {
	Scores      []float64           `json:"scores"` // by seat: it held each once
	Moves       int64               `json:"moves"`
	Fuel        int64               `json:"fuel"`
	MaxFuel     int64               `json:"max_fuel"`
	Faults      results.Faults      `json:"faults,omitzero"`
	FirstFaults results.FirstFaults `json:"first_faults,omitzero"`
}

func newBlock(plan schedule.Plan, number int) *Block {
	block := &Block{Game: plan.Game, Number: number, Bots: make([]Totals, plan.Bots)}
	scores := make([]float64, plan.Bots*plan.Seats)
	for i := range block.Bots {
		block.Bots[i].Scores = scores[i*plan.Seats : (i+1)*plan.Seats]
	}
	return block
}

// check refuses a block, read from a file or a network, that does not fit the schedule.
func (b *Block) check(plan schedule.Plan, blocks int) error {
	if b.Game != plan.Game || b.Number < 0 || b.Number >= blocks || len(b.Digest) != sha256.Size || len(b.Bots) != plan.Bots ||
		slices.ContainsFunc(b.Bots, func(t Totals) bool { return len(t.Scores) != plan.Seats }) {
		return fmt.Errorf("block %d of %q does not belong to this contest", b.Number, b.Game)
	}
	return nil
}

// Mean returns the bot's mean score in the block.
func (t *Totals) Mean() float64 { return sum(t.Scores) / float64(len(t.Scores)) }

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// addSeat counts a seat that the bot held. Matches must come in order.
func (t *Totals) addSeat(number, seat int, o *match.Outcome) {
	t.Scores[seat] = o.Score
	t.Moves += o.Moves
	t.Fuel += o.Fuel
	t.MaxFuel = max(t.MaxFuel, o.MaxFuel)
	if o.Faults != (results.Faults{}) {
		first := new(number)
		t.addFaults(o.Faults, results.FirstFaults{Fuel: first, Trap: first, Illegal: first})
	}
}

// addFaults counts faults that came after those already counted.
func (t *Totals) addFaults(faults results.Faults, first results.FirstFaults) {
	add := func(total *int64, earliest **int, count int64, at *int) {
		if *total == 0 && count > 0 {
			*earliest = at
		}
		*total += count
	}
	add(&t.Faults.Fuel, &t.FirstFaults.Fuel, faults.Fuel, first.Fuel)
	add(&t.Faults.Trap, &t.FirstFaults.Trap, faults.Trap, first.Trap)
	add(&t.Faults.Illegal, &t.FirstFaults.Illegal, faults.Illegal, first.Illegal)
}

// addBlock adds the bot's totals from a later block, so that Scores become sums.
func (t *Totals) addBlock(later *Totals) {
	for seat, score := range later.Scores {
		t.Scores[seat] += score
	}
	t.Moves += later.Moves
	t.Fuel += later.Fuel
	t.MaxFuel = max(t.MaxFuel, later.MaxFuel)
	t.addFaults(later.Faults, later.FirstFaults)
}
