// Package replay holds the record of one match, in the form that users store.
package replay

import (
	"iter"

	"ludus/host/internal/game"
	"ludus/host/internal/wasm/param"
)

// Format is the version of a replay's JSON.
const Format = 1

// Replay is one match, move by move.
type Replay struct {
	Format  int    `json:"format"`
	Prices  int    `json:"prices"`
	Game    string `json:"game"`
	Version int    `json:"version"`
	// GameSHA256 is set for an organiser's own game.
	GameSHA256 string     `json:"game_sha256,omitempty"`
	Seed       string     `json:"seed,omitempty"` // left out while it is a secret
	Match      int        `json:"match"`
	Rules      game.Rules `json:"rules"`
	Case       string     `json:"case,omitempty"`
	Sides      [][]int    `json:"sides,omitempty"` // each one's seats
	Seats      []Seat     `json:"seats"`
	Events     []Entry    `json:"events"`
	// Failure says why the referee could not finish the match, which then has no scores unless there is a Ruling.
	Failure *game.Failure `json:"failure,omitempty"`
	Ruling  *Ruling       `json:"ruling,omitempty"`
	// Difference is set if a bot was swapped for another, and the match then went otherwise.
	Difference *Difference `json:"first_difference,omitempty"`
}

// Moves yields every move in order, with the index of its event.
func (r *Replay) Moves() iter.Seq2[int, *Move] {
	return func(yield func(int, *Move) bool) {
		for event, entry := range r.Events {
			for i := range entry.Moves {
				if !yield(event, &entry.Moves[i]) {
					return
				}
			}
		}
	}
}

// MovesOf returns a seat's moves in order.
func (r *Replay) MovesOf(seat int) (moves []*Move) {
	for _, move := range r.Moves() {
		if move.Seat == seat {
			moves = append(moves, move)
		}
	}
	return moves
}

// Entries returns the seats that each of the match's entries fills.
func (r *Replay) Entries() [][]int {
	if r.Sides != nil {
		return r.Sides
	}
	entries := make([][]int, len(r.Seats))
	for seat := range entries {
		entries[seat] = []int{seat}
	}
	return entries
}

// Seat says who played and how it ended for them.
type Seat struct {
	Bot    string    `json:"bot"`
	SHA256 string    `json:"sha256"`
	Params param.Set `json:"params,omitzero"`
	Score  float64   `json:"score"`
}

// Entry is one of the game's events, with the moves that led to it.
type Entry struct {
	Type  string     `json:"type"`
	Data  game.Event `json:"data"`
	Moves []Move     `json:"moves,omitempty"`
}

// Move is one call of a bot.
type Move struct {
	Seat  int      `json:"seat"`
	Fuel  int64    `json:"fuel"`
	Logs  []string `json:"logs,omitempty"`
	Fault *Fault   `json:"fault,omitempty"`
	// Exchange is nil unless messages were recorded.
	*Exchange
}

// Fault is what went wrong in a move.
type Fault struct {
	Kind   string   `json:"kind"` // "fuel", "trap", "illegal" or "referee"
	Reason string   `json:"reason,omitempty"`
	Stack  []string `json:"stack,omitempty"` // function names, innermost first
}
