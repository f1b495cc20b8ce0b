package api

import "time"

// What to do with an upload that crashes, if it would replace one that does not.
const (
	EnterCrashing = "enter"
	HoldCrashing  = "hold" // the default
)

// Receipt is an accepted upload.
type Receipt struct {
	ID         int64     `json:"id"`
	Entrant    string    `json:"entrant"`
	Uploader   string    `json:"uploader"` // the entrant, or one of a team's members
	Game       string    `json:"game"`
	Version    int       `json:"version"`
	SHA256     string    `json:"sha256"`
	Size       int64     `json:"size"`
	ReceivedAt time.Time `json:"received_at"`
	Round      int       `json:"round"`
	Active     bool      `json:"active"`
	State      string    `json:"state"` // "active", or why not
	// Crashing says that it crashes too often to be ranked. Warning, a sentence whose subject is the bot, tells of any faults.
	Crashing bool   `json:"crashing"`
	Warning  string `json:"warning,omitempty"`
	// Explanation is left out of lists.
	Explanation string `json:"explanation,omitempty"`
}

// Entrant is what an entrant and the organiser may know of that entrant.
type Entrant struct {
	Name        string     `json:"name"`
	DisplayName string     `json:"display_name,omitempty"`
	Email       string     `json:"email,omitempty"`
	RosterID    string     `json:"roster_id,omitempty"`
	FirstName   string     `json:"first_name,omitempty"`
	LastName    string     `json:"last_name,omitempty"`
	Team        string     `json:"team,omitempty"` // the one that they are in
	IsTeam      bool       `json:"is_team,omitempty"`
	Organiser   bool       `json:"organiser"`
	Revoked     bool       `json:"revoked"`
	CreatedAt   time.Time  `json:"created_at"`
	SignedInAt  *time.Time `json:"signed_in_at"`
	// Disqualified gives a reason by game.
	Disqualified map[string]string `json:"disqualified"`
	Submissions  []Receipt         `json:"submissions"`
	NotEntered   []NotEntered      `json:"not_entered"`
}

// NotEntered is an entrant's last upload to a game, if it was refused, or held back because it crashes.
type NotEntered struct {
	Game       string    `json:"game"`
	File       string    `json:"file"`
	Reason     string    `json:"reason"`
	Crashing   bool      `json:"crashing"`
	Times      int       `json:"times"` // in a row
	ReceivedAt time.Time `json:"received_at"`
}

// Entrants lists everyone, each with their latest submissions only.
type Entrants struct {
	Entrants []Entrant `json:"entrants"`
}

// SignUp asks for an account, and with Token is the answer.
type SignUp struct {
	Name        string `json:"name"`
	DisplayName string `json:"display_name,omitempty"`
	Token       string `json:"token,omitempty"`
}

// Copies lists the bots that resemble earlier ones.
type Copies struct {
	// Pending counts the submissions that have not been compared yet.
	Pending int         `json:"pending"`
	Copies  []Copy      `json:"copies"` // those of all Groups, the newest first
	Groups  []CopyGroup `json:"groups"`
	// Starters are the latest submissions that play as a starter does.
	Starters []Receipt `json:"starters"`
}

// CopyGroup is one strategy: who had it first, and who had it later.
type CopyGroup struct {
	Game     string   `json:"game"`
	Original string   `json:"original"`
	First    *Receipt `json:"first"` // nil for a bot of the contest file
	Copies   []Copy   `json:"copies"`
}

// Copy is an entrant's last submission with a strategy that another had first.
type Copy struct {
	Submission Receipt   `json:"submission"`
	Since      time.Time `json:"since"` // their first with it
	Original   string    `json:"original"`
	Identical  bool      `json:"identical"`
	Agreement  float64   `json:"agreement"`
}
