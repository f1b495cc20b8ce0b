// Package api holds version 1 of the server's JSON, and a client for it. A
// field may be added here, and none may be changed or taken away.
package api

import (
	"time"

	"ludus/host/internal/contest/results"
	"ludus/host/internal/wasm/pack"
)

// Prefix begins the path of every route of this version.
const Prefix = "/api/v1"

// The states of a contest.
const (
	Open     = "open"
	Closed   = "closed" // the final is being played, or is kept back
	Finished = "finished"
)

// Contest is what everyone may know of a contest.
type Contest struct {
	RoundFacts
	Name       string       `json:"name"`
	State      string       `json:"state"`
	Commitment string       `json:"commitment"`
	Deadline   *time.Time   `json:"deadline"`
	ClosedAt   *time.Time   `json:"closed_at"`
	OpenSignUp bool         `json:"open_sign_up"`
	Limits     Limits       `json:"limits"`
	Games      []ServedGame `json:"games"`
	// Runtimes has the hash of the runtime for each language that scripts may be in.
	Runtimes map[pack.Language]string `json:"runtimes,omitempty"`
	// Secret and Seed are there once the contest has finished.
	Secret string `json:"secret,omitempty"`
	Seed   string `json:"seed,omitempty"`
}

// Limits is what strangers may ask of a server.
type Limits struct {
	UploadBytes    int64 `json:"upload_bytes"`
	UploadsPerHour int   `json:"uploads_per_hour"`  // for each entrant
	StoredBytes    int64 `json:"stored_bytes"`      // for each entrant
	SignUpsPerHour int   `json:"sign_ups_per_hour"` // for each address
	Entrants       int   `json:"entrants"`          // at which sign-up stops
	Admissions     int   `json:"admissions"`        // at once
	Replays        int   `json:"replays"`           // at once
}

// The things that a game's standings can be doing.
const (
	Idle    = "idle"
	Waiting = "waiting" // its matches have not begun
	Running = "running"
	Delayed = "delayed" // a run failed, and will be tried again
)

// ServedGame says how up to date one game's standings are.
type ServedGame struct {
	Game string `json:"game"`
	// Export is a compiled bot's move function, and SHA256 names an organiser's own game.
	Export string `json:"export"`
	SHA256 string `json:"game_sha256,omitempty"`
	// Ranking is the number of the last standings, or 0.
	Ranking  int64  `json:"ranking"`
	Activity string `json:"activity"`
	// Played and Matches are the progress. In live standings a match counts once for each of its bots.
	Played  int `json:"played"`
	Matches int `json:"matches"`
	// SecondsLeft is about how long the game's final will still take, while that is known.
	SecondsLeft *int64 `json:"seconds_left,omitempty"`
}

// Standings is one ranking.
type Standings struct {
	Ranking    int64     `json:"ranking"`
	Final      bool      `json:"final"`
	FinishedAt time.Time `json:"finished_at"`
	Live       *Live     `json:"live,omitempty"`
	// DisplayNames has what the pages call the listed bots, where that is not their name.
	DisplayNames map[string]string `json:"display_names,omitempty"`
	results.Division
}

// Live says how far live standings can be relied on.
type Live struct {
	// Played counts the matches that are in some bot's figure. More have a number, and can be watched.
	Played int `json:"played"`
	// Measuring names the bots with a figure from few matches, an earlier figure, or none yet.
	Measuring []string `json:"measuring"`
	// Slow names the bots whose matches count for them alone.
	Slow []string `json:"slow"`
}

// Disqualification asks for one.
type Disqualification struct {
	Reason string `json:"reason"`
}

// Failure is the body of every answer that is not a success.
type Failure struct {
	Code        string `json:"code"`
	Message     string `json:"message"`
	Explanation string `json:"explanation,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

// Time returns a time as the JSON has it: nil for the zero time.
func Time(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
