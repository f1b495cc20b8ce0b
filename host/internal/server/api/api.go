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
	Closed   = "closed" // the final is being played
	Finished = "finished"
)

// Contest is what everyone may know of a contest.
type Contest struct {
	Name       string     `json:"name"`
	State      string     `json:"state"`
	Commitment string     `json:"commitment"`
	Deadline   *time.Time `json:"deadline"`
	ClosedAt   *time.Time `json:"closed_at"`
	OpenSignUp bool       `json:"open_sign_up"`
	Limits     Limits     `json:"limits"`
	Games      []Game     `json:"games"`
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
	Waiting = "waiting" // the entries have changed, and a run will follow
	Running = "running"
	Delayed = "delayed" // a run failed, and will be tried again
)

// Game says how up to date one game's standings are.
type Game struct {
	Game string `json:"game"`
	// Export is a compiled bot's move function, and SHA256 names an organiser's own game.
	Export string `json:"export"`
	SHA256 string `json:"game_sha256,omitempty"`
	// Ranking is the number of the last complete standings, or 0.
	Ranking  int64  `json:"ranking"`
	Activity string `json:"activity"`
	// Played and Matches are the progress of a run.
	Played  int `json:"played"`
	Matches int `json:"matches"`
}

// Standings is one complete ranking.
type Standings struct {
	Ranking    int64     `json:"ranking"`
	Final      bool      `json:"final"`
	FinishedAt time.Time `json:"finished_at"`
	results.Game
}

// Receipt is an accepted upload.
type Receipt struct {
	ID         int64     `json:"id"`
	Entrant    string    `json:"entrant"`
	Game       string    `json:"game"`
	Version    int       `json:"version"`
	SHA256     string    `json:"sha256"`
	Size       int64     `json:"size"`
	ReceivedAt time.Time `json:"received_at"`
	Active     bool      `json:"active"`
	// Explanation is left out of lists.
	Explanation string `json:"explanation,omitempty"`
}

// Entrant is what an entrant and the organiser may know of that entrant.
type Entrant struct {
	Name      string    `json:"name"`
	Organiser bool      `json:"organiser"`
	Revoked   bool      `json:"revoked"`
	CreatedAt time.Time `json:"created_at"`
	// Disqualified gives a reason by game.
	Disqualified map[string]string `json:"disqualified"`
	Submissions  []Receipt         `json:"submissions"`
}

// Entrants lists everyone, each with their latest submissions only.
type Entrants struct {
	Entrants []Entrant `json:"entrants"`
}

// SignUp asks for an account, and with Token is the answer.
type SignUp struct {
	Name  string `json:"name"`
	Token string `json:"token,omitempty"`
}

// Disqualification asks for one.
type Disqualification struct {
	Reason string `json:"reason"`
}

// Copies lists the bots that resemble earlier ones.
type Copies struct {
	// Pending counts the submissions that have not been compared yet.
	Pending int    `json:"pending"`
	Copies  []Copy `json:"copies"`
}

// Copy is a submission, and one earlier bot that it resembles.
type Copy struct {
	Submission Receipt `json:"submission"`
	Original   string  `json:"original"`
	Identical  bool    `json:"identical"`
	Agreement  float64 `json:"agreement"`
}

// Failure is the body of every answer that is not a success.
type Failure struct {
	Code        string `json:"code"`
	Message     string `json:"message"`
	Explanation string `json:"explanation,omitempty"`
}

func (f *Failure) Error() string { return f.Message }
