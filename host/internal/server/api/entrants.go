package api

import "time"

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
