package play

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game"
	"ludus/host/internal/play/match"
)

// Block is the outcome of one block of matches. Its JSON loses nothing, and is
// stored in checkpoints.
type Block struct {
	Game   string   `json:"game"`
	Number int      `json:"block"`
	Digest []byte   `json:"digest"`
	Bots   []Totals `json:"bots"` // in the game's order
	// Candidates takes the place of Bots in a schedule that has some.
	Candidates []CandidateTotals `json:"candidates,omitempty"`
	// Played is set, in place of the totals, when a worker has played one of some Fixtures.
	Played json.RawMessage `json:"played,omitempty"`
	// Failed lists the matches that the referee failed in. Unless the game skips those, the block ends at the first.
	Failed []FailedMatch `json:"failed,omitempty"`
}

// FailedMatch is a match that has no result.
type FailedMatch struct {
	Match   int           `json:"match"`
	Lineup  []int         `json:"lineup"`
	Failure *game.Failure `json:"failure,omitempty"` // unless the game skips such matches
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

// CandidateTotals is how a candidate did in a block, and what all the seats of its matches did.
type CandidateTotals struct {
	Totals
	AllMoves int64 `json:"all_moves"`
	AllFuel  int64 `json:"all_fuel"`
	// AllScores goes match by match. Only the first blocks keep it, to show how widely scores spread.
	AllScores []float64 `json:"all_scores,omitempty"`
}

func newBlock(g *Game, number int) *Block {
	plan := g.Schedule
	block := &Block{Game: plan.Game, Number: number}
	if plan.Candidates > 0 {
		block.Candidates = make([]CandidateTotals, plan.Candidates)
		for i := range block.Candidates {
			block.Candidates[i].Scores = make([]float64, plan.Seats)
		}
		return block
	}
	block.Bots = make([]Totals, len(g.Bots))
	scores := make([]float64, len(g.Bots)*plan.Seats)
	for i := range block.Bots {
		block.Bots[i].Scores = scores[i*plan.Seats : (i+1)*plan.Seats]
	}
	return block
}

// add counts a match. Matches must come in order.
func (b *Block) add(plan *schedule.Plan, number int, lineup []int, outcomes []match.Outcome) {
	if plan.Candidates == 0 {
		for seat, bot := range lineup {
			b.Bots[bot].addSeat(number, seat, &outcomes[seat])
		}
		return
	}
	candidate := slices.Max(lineup) // they are listed after the field
	totals := &b.Candidates[candidate-(plan.Bots-1)]
	for seat, bot := range lineup {
		if bot == candidate {
			totals.addSeat(number, seat, &outcomes[seat])
		}
		totals.AllMoves += outcomes[seat].Moves
		totals.AllFuel += outcomes[seat].Fuel
		if b.Number < stats.FewestLooks {
			totals.AllScores = append(totals.AllScores, outcomes[seat].Score)
		}
	}
}

// check refuses a block, read from a file or a network, that does not fit the schedule.
func (b *Block) check(g *Game, blocks int) error {
	plan := g.Schedule
	if b.Game != plan.Game || b.Number < 0 || b.Number >= blocks || len(b.Digest) != sha256.Size ||
		len(b.Candidates) != plan.Candidates || plan.Candidates == 0 && len(b.Bots) != len(g.Bots) ||
		slices.ContainsFunc(b.Candidates, func(t CandidateTotals) bool { return len(t.Scores) != plan.Seats }) ||
		slices.ContainsFunc(b.Bots, func(t Totals) bool { return len(t.Scores) != plan.Seats }) ||
		slices.ContainsFunc(b.Failed, func(f FailedMatch) bool { return !f.fits(g) }) {
		return fmt.Errorf("block %d of %q does not belong to this contest", b.Number, b.Game)
	}
	return nil
}

func (f FailedMatch) fits(g *Game) bool {
	return len(f.Lineup) == g.Schedule.Seats && slices.Min(f.Lineup) >= 0 && slices.Max(f.Lineup) < len(g.Bots) && (f.Failure == nil) == g.SkipFailed
}

// FailedError is a referee's failure that stops a contest.
type FailedError struct {
	Game   string
	Match  int
	Seated []string
	*game.Failure
}

func (e *FailedError) Error() string {
	return fmt.Sprintf("%s, match %d, between %s: %v", e.Game, e.Match, strings.Join(e.Seated, ", "), e.Failure)
}

// failure returns the error that the block stops the contest with, if it does.
func (b *Block) failure(g *Game) error {
	if len(b.Failed) == 0 || g.SkipFailed {
		return nil
	}
	failed := &FailedError{Game: b.Game, Match: b.Failed[0].Match, Failure: b.Failed[0].Failure}
	for _, bot := range b.Failed[0].Lineup {
		failed.Seated = append(failed.Seated, g.Bots[bot].Name)
	}
	return failed
}

// Sum returns the bot's total score.
func (t *Totals) Sum() (total float64) {
	for _, score := range t.Scores {
		total += score
	}
	return total
}

// FuelUsed describes the fuel of the bot's moves.
func (t *Totals) FuelUsed() results.Fuel {
	return results.Fuel{Mean: float64(t.Fuel) / float64(max(t.Moves, 1)), Max: t.MaxFuel}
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

// Add adds the bot's totals from a later block, so that Scores become sums.
func (t *Totals) Add(later *Totals) {
	if t.Scores == nil {
		t.Scores = make([]float64, len(later.Scores))
	}
	for seat, score := range later.Scores {
		t.Scores[seat] += score
	}
	t.Moves += later.Moves
	t.Fuel += later.Fuel
	t.MaxFuel = max(t.MaxFuel, later.MaxFuel)
	t.addFaults(later.Faults, later.FirstFaults)
}
