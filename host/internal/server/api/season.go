package api

import (
	"encoding/json"
	"time"

	"ludus/host/internal/contest/commitment"
)

// RoundFacts is what Contest says of its place in the season.
type RoundFacts struct {
	Round int `json:"round"`
	// Held says that the round was restored from a copy, has closed, and waits for the organiser.
	Held bool `json:"held,omitempty"`
	// FirstCommitment is set if the round was restored, and reopened with a new secret.
	FirstCommitment string `json:"first_commitment,omitempty"`
	// Removed lists the bots that were taken out after the close.
	Removed []commitment.Removal `json:"removed,omitempty"`
	// CodeWithheld says that the entrants' bots are published only when the season ends.
	CodeWithheld bool `json:"code_withheld,omitempty"`

	// KeptBack says that the final has been played, and that the organiser has yet to publish it.
	KeptBack bool `json:"kept_back,omitempty"`

	// The rest is for pages.
	KeepsBack    bool `json:"-"` // whether a final that ends now will be kept back
	CurrentRound int  `json:"-"`
	InSeason     bool `json:"-"` // whether there are, or will be, other rounds
	// RoundEdition changes whenever a page would say something else of the round.
	RoundEdition string `json:"-"`
}

// When the entrants' bots are published.
const (
	AfterEachRound = "round"
	AfterTheSeason = "season"
)

// When a final's results are published.
const (
	WhenPlayed = "auto"
	WhenTold   = "manual"
)

// Season is the rounds, and the table that adds them up.
type Season struct {
	SeasonChoices
	// CodeChosen says that PublishCode is the organiser's choice. Otherwise it follows from the number of rounds.
	CodeChosen bool `json:"publish_code_chosen"`
	// Rule says in words how the table is made.
	Rule    string      `json:"rule"`
	EndedAt *time.Time  `json:"ended_at"`
	Rounds  []Round     `json:"rounds"`
	Table   []SeasonRow `json:"table"`
}

// SeasonChoices are the organiser's. In a request, one that is left out stays as it is.
type SeasonChoices struct {
	PublishCode    string `json:"publish_code"`
	PublishResults string `json:"publish_results"`
	BestRounds     *int   `json:"best_rounds"` // 0 for all
}

// Planned is the state of a round that has not opened yet.
const Planned = "planned"

// Round is one round of a season.
type Round struct {
	Round    int    `json:"round"`
	Name     string `json:"name"`
	State    string `json:"state"` // a contest's, or Planned
	Held     bool   `json:"held,omitempty"`
	KeptBack bool   `json:"kept_back,omitempty"`
	// Commitment is empty while the round is planned.
	Commitment string     `json:"commitment,omitempty"`
	Games      []string   `json:"games"`
	Deadline   *time.Time `json:"deadline"`
	ClosedAt   *time.Time `json:"closed_at"`
	// Changes says how its terms differ from those of the round before.
	Changes    []string `json:"changes,omitempty"`
	HasPlayoff bool     `json:"-"`
}

// SeasonRow is one entrant, or one of the organiser's bots, in the season table.
type SeasonRow struct {
	Rank        *int    `json:"rank"` // among the entrants; nil for the organiser's bots
	Name        string  `json:"name"`
	DisplayName string  `json:"display_name,omitempty"`
	Kind        string  `json:"kind"` // "entrant", "house" or "organiser"
	Points      float64 `json:"points"`
	// Rounds has one for each finished round.
	Rounds []RoundScore `json:"rounds"`
}

// RoundScore is what one round did for a row of the season table.
type RoundScore struct {
	Played  bool    `json:"played"` // whether it had a bot in the final
	Points  float64 `json:"points"`
	Counted bool    `json:"counted"` // whether it is one of the best rounds
	// Place is the row's rank in the table as it stood after this round; nil before its first.
	Place *int `json:"place"`
}

// NextRound asks for the round after the current one.
type NextRound struct {
	// After, if given, is the round that the asker takes for the current one. It makes the request safe to send twice.
	After    int        `json:"after,omitempty"`
	Name     string     `json:"name,omitempty"`
	Deadline *time.Time `json:"deadline,omitempty"`
	Later    bool       `json:"later,omitempty"`
	// Games, if given, lists all the round's games.
	Games []GameChange `json:"games,omitempty"`
}

// GameChange is a game of the next round. What it leaves out stays as it was.
type GameChange struct {
	Game          string                     `json:"game"`
	MatchesPerBot int                        `json:"matches_per_bot,omitempty"`
	Rules         map[string]json.RawMessage `json:"rules,omitempty"`
	Limits        map[string]json.RawMessage `json:"limits,omitempty"`
}

// Schedule asks for the deadlines from now on.
type Schedule struct {
	Deadlines []time.Time `json:"deadlines"`
}

// Reopening asks to take entries again in a restored round.
type Reopening struct {
	Deadline       time.Time `json:"deadline,omitzero"`
	KeepCommitment bool      `json:"keep_commitment,omitempty"`
}
