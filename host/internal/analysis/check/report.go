package check

import (
	"encoding/json"

	"ludus/host/internal/contest/results"
)

// Format is the version of a report's JSON.
const Format = 1

// Report is the verdict on a module. It holds no time, path or machine detail.
type Report struct {
	Format int    `json:"format"`
	Prices int    `json:"prices"`
	Bot    string `json:"bot"`
	SHA256 string `json:"sha256,omitempty"` // left out, like Size, for a file too large to read
	Size   int    `json:"size,omitempty"`
	// Admitted says that no game refused the module. Faults do not change it.
	Admitted bool      `json:"admitted"`
	Refusals []Refusal `json:"refusals"`
	Trials   []Trial   `json:"trials"`
}

// Refusal says why a module cannot play.
type Refusal struct {
	Game   string `json:"game,omitempty"` // left out if the module is of no game
	Reason string `json:"reason"`         // reads on from the bot's name
	// Stack and Log are set if start-up failed.
	Stack []string `json:"stack,omitempty"`
	Log   []string `json:"log,omitempty"`
}

// Trial is how an admitted bot fared at one game.
type Trial struct {
	Game    string         `json:"game"`
	Version int            `json:"version"`
	Limits  results.Limits `json:"limits"`
	Matches int            `json:"matches"`
	Moves   int64          `json:"moves"`
	// CutShort says that the trial's fuel ran out in the last match, so the bot
	// may have been spared some of its moves there.
	CutShort bool `json:"cut_short"`

	Memory       Peak  `json:"memory"` // bytes
	FuelAtStart  Peak  `json:"fuel_at_start"`
	FuelPerMove  Usage `json:"fuel_per_move"`
	FuelPerMatch Usage `json:"fuel_per_match"`

	Faults results.Faults `json:"faults"`
	// Disqualified says that a contest would give no rank to a bot that crashed this often.
	Disqualified bool       `json:"disqualified"`
	Incidents    []Incident `json:"incidents"`

	// Profile is there if the loader profiles.
	Profile *Profile `json:"profile,omitempty"`
}

// Peak is the most that a bot used of something, and what share of the limit that is.
type Peak struct {
	Max   int64   `json:"max"`
	Share float64 `json:"share"`
}

func newPeak(most, limit int64) Peak { return Peak{Max: most, Share: float64(most) / float64(limit)} }

// Usage is a Peak with the mean.
type Usage struct {
	Mean float64 `json:"mean"`
	Peak
}

// Incident is the first of some faults that have one cause.
type Incident struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	Count  int64  `json:"count"`
	// Seed is what "ludus play --shuffle" needs to play the match again.
	Seed string `json:"seed"`
	Seat int    `json:"seat"`
	// Move counts the bot's own moves in the match, from 1.
	Move  int64    `json:"move"`
	Stack []string `json:"stack,omitempty"` // function names, innermost first
	Log   []string `json:"log,omitempty"`   // the bot's last lines
}

// HasFaults reports whether the bot was charged any fault.
func (r *Report) HasFaults() bool {
	for _, t := range r.Trials {
		if t.Faults.Total() > 0 {
			return true
		}
	}
	return false
}

// Decode reads a report's JSON. It returns a *results.VersionError for an unknown format.
func Decode(data []byte) (*Report, error) {
	if err := results.CheckFormat(data, Format); err != nil {
		return nil, err
	}
	r := new(Report)
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	return r, nil
}
