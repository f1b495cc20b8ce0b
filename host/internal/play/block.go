package play

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"ludus/host/internal/contest/rank"
	"ludus/host/internal/contest/results"
	"ludus/host/internal/contest/schedule"
	"ludus/host/internal/contest/stats"
	"ludus/host/internal/game"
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
	// Played is set, in place of the totals, for one of some Fixtures, from a worker or in a checkpoint.
	Played json.RawMessage `json:"played,omitempty"`
	// Failed lists the matches that the referee failed in. Unless the game survives that, the block ends at the first.
	Failed []FailedMatch `json:"failed,omitempty"`
}

// FailedMatch is a match whose referee failed.
type FailedMatch struct {
	Match   int           `json:"match"`
	Lineup  []int         `json:"lineup"`
	Failure *game.Failure `json:"failure,omitempty"` // if it stops the contest
}

// Totals is how one bot did in a block.
type Totals struct {
	// Scores goes by seat, and round the seats again for each further time that the bot held them.
	Scores []float64 `json:"scores"`
	rank.Usage
}

// CandidateTotals is how a candidate did in a block, and what all the seats of its matches did.
type CandidateTotals struct {
	Totals
	AllMoves int64 `json:"all_moves"`
	AllFuel  int64 `json:"all_fuel"`
	// AllScores goes match by match. Only the first blocks keep it, to show how widely scores spread.
	AllScores []float64 `json:"all_scores,omitempty"`
}

func newBlock(g *Loaded, number int) *Block {
	block, each := &Block{Game: g.Name(), Number: number}, g.Shape.SeatsEach()
	if g.Candidates > 0 {
		block.Candidates = make([]CandidateTotals, g.Candidates)
		for i := range block.Candidates {
			block.Candidates[i].Scores = make([]float64, each)
		}
		return block
	}
	block.Bots = make([]Totals, len(g.Bots))
	scores := make([]float64, len(g.Bots)*each)
	for i := range block.Bots {
		block.Bots[i].Scores = scores[i*each : (i+1)*each]
	}
	return block
}

// add counts a match. Matches must come in order.
func (b *Block) add(g *Loaded, places places, number int, lineup []int, outcomes []rank.Outcome) {
	var candidate *CandidateTotals
	if g.Candidates > 0 {
		candidate = &b.Candidates[slices.Max(lineup)-(g.Shape.Bots-1)] // they are listed after the field
	}
	for seat, bot := range lineup {
		var totals *Totals
		if outcome := &outcomes[seat]; candidate == nil {
			totals = &b.Bots[bot]
		} else if candidate.addAnySeat(b.Number, outcome); bot >= g.Shape.Bots-1 {
			totals = &candidate.Totals
		}
		if totals != nil {
			totals.Scores[places.next(bot, seat)] = outcomes[seat].Score
			totals.AddSeat(number, &outcomes[seat])
		}
	}
}

func (t *CandidateTotals) addAnySeat(block int, o *rank.Outcome) {
	t.AllMoves += o.Moves
	t.AllFuel += o.Fuel
	if block < stats.FewestLooks {
		t.AllScores = append(t.AllScores, o.Score)
	}
}

// places says where in a bot's Scores each seat of a block belongs.
type places struct {
	seats int
	held  []int // by bot and seat, so far
}

func (g *Loaded) newPlaces() places {
	return places{g.Shape.Seats, make([]int, len(g.Bots)*g.Shape.Seats)}
}

func (p places) next(bot, seat int) int {
	held := &p.held[bot*p.seats+seat]
	*held++
	return (*held-1)*p.seats + seat
}

// Scored is one match of a block.
type Scored struct {
	Number int
	Lineup []int
	Scores []float64 // by seat; nil if the match is left out
	Failed bool      // the referee failed in it
}

// BlockReader takes a game's blocks apart into matches, for one goroutine. The schedule says
// who sat where, so workers and checkpoints carry only the scores.
type BlockReader struct {
	game    *Loaded
	seating schedule.Seating
	places  places
	scores  []float64
}

// NewBlockReader returns a reader for a game without candidates.
func (g *Loaded) NewBlockReader() *BlockReader {
	return &BlockReader{g, g.Schedule.NewSeating(), g.newPlaces(), make([]float64, g.Shape.Seats)}
}

// Matches yields a block's matches in order. Each is valid until the next.
func (r *BlockReader) Matches(b *Block) iter.Seq[Scored] {
	return func(yield func(Scored) bool) {
		clear(r.places.held)
		failed := b.Failed
		for number, lineup := range r.game.Shape.Block(r.seating, b.Number) {
			m := Scored{Number: number, Lineup: lineup, Failed: len(failed) > 0 && failed[0].Match == number}
			if m.Failed {
				failed = failed[1:]
			}
			if !m.Failed || r.game.HasRulings() {
				m.Scores = r.scores
			}
			for seat := range m.Scores {
				m.Scores[seat] = b.Bots[lineup[seat]].Scores[r.places.next(lineup[seat], seat)]
			}
			if !yield(m) {
				return
			}
		}
	}
}

// check refuses a block, read from a file or a network, that does not fit the schedule.
func (b *Block) check(g *Loaded, blocks int) error {
	each := g.Shape.SeatsEach()
	if b.Game != g.Name() || b.Number < 0 || b.Number >= blocks || len(b.Digest) != sha256.Size ||
		len(b.Candidates) != g.Candidates || g.Candidates == 0 && len(b.Bots) != len(g.Bots) ||
		slices.ContainsFunc(b.Candidates, func(t CandidateTotals) bool { return len(t.Scores) != each }) ||
		slices.ContainsFunc(b.Bots, func(t Totals) bool { return len(t.Scores) != each }) ||
		slices.ContainsFunc(b.Failed, func(f FailedMatch) bool { return !f.fits(g) }) {
		return fmt.Errorf("block %d of %q does not belong to this contest", b.Number, b.Game)
	}
	return nil
}

// checkFigures refuses a block from another process with figures that no match could give.
func (b *Block) checkFigures(g *Loaded) error {
	if !travels(g.Division) { // it was played here
		return nil
	}
	least, most := g.Rules.ScoreRange()
	isOdd := func(score float64) bool { return score != 0 && !(least <= score && score <= most) } // a match that is left out has 0
	for i := range len(b.Bots) + len(b.Candidates) {
		t := b.totals(i)
		fits := !slices.ContainsFunc(t.Scores, isOdd) && min(t.Moves, t.Fuel, t.MaxFuel, int64(t.Failed)) >= 0 && isCount(t.Faults)
		for _, kind := range results.FaultKinds(&t.Faults, &t.FirstFaults) {
			fits = fits && (*kind.Count == 0 || *kind.First != nil && **kind.First/g.Shape.Matches == b.Number)
		}
		if !fits {
			return fmt.Errorf("block %d of %s has figures that no match could give", b.Number, b.Game)
		}
	}
	return nil
}

func (g *Loaded) isScore(score float64) bool {
	least, most := g.Rules.ScoreRange()
	return least <= score && score <= most
}

func isCount(f results.Faults) bool { return min(f.Fuel, f.Trap, f.Illegal, f.Referee) >= 0 }

func (f FailedMatch) fits(g *Loaded) bool {
	return len(f.Lineup) == g.Shape.Seats && slices.Min(f.Lineup) >= 0 && slices.Max(f.Lineup) < len(g.Bots) && (f.Failure == nil) == g.SurvivesFailures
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
func (b *Block) failure(g *Loaded) error {
	if len(b.Failed) == 0 || g.SurvivesFailures {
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

// Add adds the bot's totals from a later block, so that Scores become sums.
func (t *Totals) Add(later *Totals) {
	if t.Scores == nil {
		t.Scores = make([]float64, len(later.Scores))
	}
	for seat, score := range later.Scores {
		t.Scores[seat] += score
	}
	t.Usage.Add(&later.Usage)
}
