package check

import (
	"ludus/host/internal/contest/results"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/param"
)

// Format is the version of a report's JSON.
const Format = 1

// Report is the verdict on a bot. It holds no time, path or machine detail.
type Report struct {
	Format int       `json:"format"`
	Prices int       `json:"prices"`
	Bot    string    `json:"bot"`
	SHA256 string    `json:"sha256,omitempty"` // left out, like Size, for a file too large to read
	Size   int       `json:"size,omitempty"`
	Params param.Set `json:"params,omitzero"`
	// Admitted says that no game refused the bot. Faults do not change it.
	Admitted bool      `json:"admitted"`
	Refusals []Refusal `json:"refusals"`
	Games    []Trial   `json:"trials"`
}

// Refusal says why a bot cannot play.
type Refusal struct {
	Game   string `json:"game,omitempty"` // left out if the bot is of no game
	Reason string `json:"reason"`         // a sentence whose subject is the bot
	// Stack and Log are set if start-up failed.
	Stack []string `json:"stack,omitempty"`
	Log   []string `json:"log,omitempty"`
}

// Trial is how an admitted bot fared at one game.
type Trial struct {
	Game    string `json:"game"`
	Version int    `json:"version"`
	SHA256  string `json:"game_sha256,omitempty"`
	// Failed counts the matches in which a served game's referee failed through no fault of the bot's.
	Failed int `json:"failed,omitempty"`
	// Language and Runtime, a hash, are set for a script. Its Limits have the fuel factor in them.
	Language pack.Language  `json:"language,omitempty"`
	Runtime  string         `json:"runtime,omitempty"`
	Limits   results.Limits `json:"limits"`
	Matches  int            `json:"matches"`
	Moves    int64          `json:"moves"`
	// CutShort says that the check's fuel ran out in the last match, so the bot
	// may have been spared some of its moves there.
	CutShort bool `json:"cut_short"`

	Memory       Peak  `json:"memory"` // bytes
	FuelAtStart  Peak  `json:"fuel_at_start"`
	FuelPerMove  Usage `json:"fuel_per_move"` // its share is above 1 if a move drew on the bank
	FuelPerMatch Usage `json:"fuel_per_match"`

	// MoveTime words the limit on a move as time.
	MoveTime string `json:"move_time,omitempty"`
	// DrawsAtStart says that the bot's play depends on the clock or the random numbers of its start-up, which never vary.
	DrawsAtStart bool `json:"draws_at_start,omitempty"`

	Faults results.Faults `json:"faults"`
	// Disqualified says that a contest would give no rank to a bot that crashed this often.
	Disqualified bool       `json:"disqualified"`
	Incidents    []Incident `json:"incidents"`

	// Profile is there if the loader profiles.
	Profile *Profile `json:"profile,omitempty"`
}

// AllIllegal reports whether the bot made illegal moves, and no legal one.
func (t Trial) AllIllegal() bool { return t.Faults.Illegal > 0 && t.Faults.Total() >= t.Moves }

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
	for _, t := range r.Games {
		if t.Faults.Total() > 0 {
			return true
		}
	}
	return false
}
