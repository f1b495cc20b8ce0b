package rank

import (
	"math"

	"ludus/host/internal/contest/results"
)

// Outcome is how a match went for one seat.
type Outcome struct {
	Score   float64
	Moves   int64
	Fuel    int64
	MaxFuel int64 // in one move
	Faults  results.Faults
	// Failed says that the referee failed, so the score is from a ruling.
	Failed bool `json:",omitempty"`
}

// Add makes o the total of itself and another seat's outcome.
func (o *Outcome) Add(other Outcome) {
	o.Score += other.Score
	o.Moves += other.Moves
	o.Fuel += other.Fuel
	o.MaxFuel = max(o.MaxFuel, other.MaxFuel)
	o.Faults.Add(other.Faults)
}

// OfSide returns how a match went for the bot that filled some of its seats. Like any bot, it crashes at most once in a match.
func OfSide(bySeat []Outcome, seats []int) (side Outcome) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, seat := range seats {
		o := bySeat[seat]
		least, most = min(least, o.Score), max(most, o.Score)
		if side.Faults.Crashes() > 0 {
			o.Faults = results.Faults{Illegal: o.Faults.Illegal}
		}
		side.Add(o)
		side.Failed = o.Failed
	}
	side.Score = min(max(side.Score/float64(len(seats)), least), most) // rounding could take it out of the game's range
	return side
}

// Usage is what a bot's moves took over some matches, and what went wrong in them. Checkpoints store its JSON.
type Usage struct {
	Moves       int64               `json:"moves"`
	Fuel        int64               `json:"fuel"`
	MaxFuel     int64               `json:"max_fuel"`
	Faults      results.Faults      `json:"faults,omitzero"`
	FirstFaults results.FirstFaults `json:"first_faults,omitzero"`
	Failed      int                 `json:"failed,omitempty"` // seats in matches whose referee failed
}

// AddSeat counts a seat that the bot held in a numbered match. Matches must come in order.
func (u *Usage) AddSeat(match int, o *Outcome) {
	seat := Usage{Moves: o.Moves, Fuel: o.Fuel, MaxFuel: o.MaxFuel, Faults: o.Faults}
	if o.Failed {
		seat.Failed = 1
	}
	if o.Faults != (results.Faults{}) {
		for _, kind := range results.FaultKinds(&seat.Faults, &seat.FirstFaults) {
			if *kind.Count > 0 {
				*kind.First = new(match)
			}
		}
	}
	u.Add(&seat)
}

// Add counts matches that came after those already counted.
func (u *Usage) Add(later *Usage) {
	u.Failed += later.Failed
	u.Moves += later.Moves
	u.Fuel += later.Fuel
	u.MaxFuel = max(u.MaxFuel, later.MaxFuel)
	if later.Faults == (results.Faults{}) {
		return
	}
	theirs := results.FaultKinds(&later.Faults, &later.FirstFaults)
	for i, kind := range results.FaultKinds(&u.Faults, &u.FirstFaults) {
		if *kind.Count == 0 {
			*kind.First = *theirs[i].First
		}
		*kind.Count += *theirs[i].Count
	}
}

// FuelUsed describes the fuel of the bot's moves.
func (u *Usage) FuelUsed() results.Fuel {
	return results.Fuel{Mean: float64(u.Fuel) / float64(max(u.Moves, 1)), Max: u.MaxFuel}
}
