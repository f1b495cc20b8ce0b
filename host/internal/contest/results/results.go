// Package results holds the contents of results.json: what a contest found,
// with no time, path or machine detail.
package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"ludus/host/internal/game"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/param"
	"ludus/host/internal/wasm/sandbox"
)

// The versions of results.json. Each stands for a way to play and rank a contest, so one that was stored keeps its own.
const (
	// FirstFormat has no fuel bank, leaves out a served match whose referee fails, and takes its intervals from Student's t alone.
	FirstFormat = 1
	// Format is that of a new contest.
	Format = 2
)

// Results is the outcome of a contest.
type Results struct {
	Format int        `json:"format"`
	Prices int        `json:"prices"`
	Name   string     `json:"name,omitempty"`
	Seed   string     `json:"seed,omitempty"` // left out while it is a secret
	Games  []Division `json:"games"`
}

// Division is the outcome of one game of a contest.
type Division struct {
	Game    string `json:"game"`
	Version int    `json:"version"`
	// SHA256 names an organiser's own game.
	SHA256 string          `json:"game_sha256,omitempty"`
	Rules  json.RawMessage `json:"rules"`
	Limits Limits          `json:"limits"`
	// Runtimes has the hash of each language's runtime, if the game takes scripts.
	Runtimes map[pack.Language]string `json:"runtimes,omitempty"`
	// Pairing says how the main stage chose who met whom. FirstFormat leaves it out.
	Pairing Pairing `json:"pairing,omitempty"`
	// ChosenSeats is the contest file's seats, if it chose among several. Sides is the manifest's: Seats then counts those.
	ChosenSeats int     `json:"chosen_seats,omitempty"`
	Sides       [][]int `json:"sides,omitempty"`
	// Cases are what the matches were played on.
	Cases   []game.CaseFile `json:"cases,omitempty"`
	Scoring Scoring         `json:"scoring,omitempty"`
	// LowerIsBetter is of the referee's scores. Of relative ones, higher is always better.
	LowerIsBetter bool `json:"lower_is_better,omitempty"`
	// Seats is the size of each match of the main stage, which Blocks and Matches count. A Swiss round counts as a block.
	Seats   int `json:"seats"`
	Blocks  int `json:"blocks"`
	Matches int `json:"matches"`
	// Adjusted says that not all bots met equally often, so each mean is an estimate of that against the whole field.
	Adjusted bool `json:"adjusted,omitempty"`
	// Exact says that all bots met equally often, and that other dice changed nothing. The intervals then have no width.
	Exact bool `json:"exact,omitempty"`
	// Failed counts the matches in which the referee failed, and FirstFailed has the first few.
	Failed      int   `json:"failed,omitempty"`
	FirstFailed []int `json:"first_failed,omitempty"`
	// Rulings says that those matches were given scores. Otherwise they are left out of the means.
	Rulings bool `json:"rulings,omitempty"`
	// Digest is a SHA-256 over every match's scores, faults and fuel.
	Digest string `json:"digest"`
	// Standings run from the best mean down, with disqualified bots last.
	Standings []Standing `json:"standings"`
	Refused   []Refused  `json:"refused,omitempty"`
	Playoff   *Playoff   `json:"playoff,omitempty"`
	// Swiss has the matches of each Swiss round.
	Swiss [][]Match `json:"swiss,omitempty"`
	// HeadToHead has a file of its own, since it grows with the square of the field. It is nil until that is read.
	HeadToHead *HeadToHead `json:"-"`
}

// Pairing is a way to choose who meets whom.
type Pairing string

// The pairings.
const (
	Shuffled   Pairing = "shuffled"
	RoundRobin Pairing = "round-robin"
	Swiss      Pairing = "swiss"
)

// Scoring says how the scores of a game of one seat count.
type Scoring string

// The ways of scoring. A relative score is a bot's on a case, as a share of the best.
const (
	Absolute Scoring = "absolute"
	Relative Scoring = "relative"
)

// CaseScore is how a bot did on one case.
type CaseScore struct {
	Case string  `json:"case"`
	Mean float64 `json:"mean"`
	// Relative is set under that scoring.
	Relative *float64 `json:"relative,omitempty"`
	Match    int      `json:"match"` // its first on the case, or -1 in a live row that is kept from earlier
}

// MatchesPerBot returns the matches_per_bot of the contest, as it was rounded up.
func (g *Division) MatchesPerBot() int {
	if g.Pairing == Swiss {
		return g.Blocks * g.Seats
	}
	return g.Matches * g.Seats / max(1, len(g.Standings))
}

// AddFailed counts a match in which the referee failed. They must come in order.
func (g *Division) AddFailed(match int) {
	const listed = 20
	if g.Failed++; g.Failed <= listed {
		g.FirstFailed = append(g.FirstFailed, match)
	}
}

// Limits is what every bot of a game may use.
type Limits struct {
	FuelPerMove  int64 `json:"fuel_per_move"`
	FuelPerMatch int64 `json:"fuel_per_match"`
	FuelAtStart  int64 `json:"fuel_at_start"`
	// FuelBank is how many moves' worth of fuel a seat has in reserve.
	FuelBank int64 `json:"fuel_bank,omitzero"`
	Memory   int64 `json:"memory"` // bytes
	// MaxFaultRate is the share of its matches that a bot may crash in.
	MaxFaultRate float64 `json:"max_fault_rate"`
	// FuelFactor is zero under price table 1, which takes no scripts.
	FuelFactor FuelFactor `json:"fuel_factor,omitzero"`
}

// For returns the limits that hold for a bot in a language.
func (l Limits) For(language pack.Language) Limits {
	for _, fuel := range []*int64{&l.FuelPerMove, &l.FuelPerMatch, &l.FuelAtStart} {
		*fuel = int64(min(max(1, math.Round(float64(*fuel)*l.FuelFactor.Of(language))), sandbox.MaxFuel))
	}
	return l
}

// Disqualifies reports whether a bot crashed in too many of its matches.
func (l Limits) Disqualifies(faults Faults, matches int) bool {
	return float64(faults.Crashes())/float64(matches) > l.MaxFaultRate
}

// Standing is how one bot did.
type Standing struct {
	Rank     *int          `json:"rank"` // nil if disqualified, or if no match counted
	Bot      string        `json:"bot"`
	SHA256   string        `json:"sha256"`
	Params   param.Set     `json:"params,omitzero"`
	Language pack.Language `json:"language,omitempty"` // of a script
	Matches  int           `json:"matches"`            // seats held
	Failed   int           `json:"failed,omitempty"`   // seats in matches whose referee failed; FirstFormat leaves them out of Matches
	Total    float64       `json:"total"`
	Mean     float64       `json:"mean"`
	// CI95 is the 95% interval of the mean; nil with a single block.
	CI95 *[2]float64 `json:"ci95"`
	// Rating is on Elo's scale, where the field's mean is 1500. It and its 95% interval are nil in FirstFormat.
	Rating     *float64    `json:"rating,omitempty"`
	RatingCI95 *[2]float64 `json:"rating_ci95,omitempty"`
	// TieBreak names what put the bot above the next one, which has the same mean: see ByHeadToHead.
	TieBreak string `json:"tie_break,omitempty"`
	// RankRange is the best and the worst rank that the bot could truly hold,
	// with 95% confidence; nil if disqualified.
	RankRange *[2]int `json:"rank_range"`
	// CloseToNext says that the bot cannot be told apart from the one listed after it.
	CloseToNext bool `json:"close_to_next"`
	// SeatMeans is the bot's mean score in each seat.
	SeatMeans   []float64   `json:"seat_means"`
	Faults      Faults      `json:"faults"`
	FirstFaults FirstFaults `json:"first_faults"`
	Moves       int64       `json:"moves"`
	Fuel        Fuel        `json:"fuel"`
	Cases       []CaseScore `json:"cases,omitempty"` // those that it played
}

// What settles equal means, in the order that they are tried.
const (
	ByHeadToHead = "head-to-head" // wins less losses among the tied bots
	ByOpponents  = "opponents"    // how well the bots that it beat did
)

// Disqualified reports whether the bot crashed in too many of its matches.
func (s Standing) Disqualified() bool { return s.Rank == nil }

// Faults counts faulty moves by kind.
type Faults struct {
	Fuel    int64 `json:"fuel"`
	Trap    int64 `json:"trap"`
	Illegal int64 `json:"illegal"`
	// Referee counts the failures of a referee that were blamed on the bot.
	Referee int64 `json:"referee,omitempty"`
}

// Crashes counts the matches that a fault ended for the bot: a seat is not
// called again after running out of fuel, trapping, or making the referee fail.
func (f Faults) Crashes() int64 { return f.Fuel + f.Trap + f.Referee }

// Total counts the faults of all kinds.
func (f Faults) Total() int64 { return f.Crashes() + f.Illegal }

// Add counts some more faults.
func (f *Faults) Add(more Faults) {
	f.Fuel += more.Fuel
	f.Trap += more.Trap
	f.Illegal += more.Illegal
	f.Referee += more.Referee
}

// FirstFaults gives the first match with each kind of fault, or nil.
type FirstFaults struct {
	Fuel    *int `json:"fuel,omitempty"`
	Trap    *int `json:"trap,omitempty"`
	Illegal *int `json:"illegal,omitempty"`
	Referee *int `json:"referee,omitempty"`
}

// FaultKind leads to one kind's count and first match.
type FaultKind struct {
	Name  string
	Count *int64
	First **int
}

// FaultKinds lists the kinds of fault.
func FaultKinds(counts *Faults, first *FirstFaults) []FaultKind {
	return []FaultKind{
		{"fuel", &counts.Fuel, &first.Fuel}, {"trap", &counts.Trap, &first.Trap},
		{"illegal", &counts.Illegal, &first.Illegal}, {"referee", &counts.Referee, &first.Referee},
	}
}

// Fuel describes the fuel that a bot spent on a move.
type Fuel struct {
	Mean float64 `json:"mean"`
	Max  int64   `json:"max"`
}

// Refused is a bot that was entered and not admitted.
type Refused struct {
	Bot    string    `json:"bot"`
	SHA256 string    `json:"sha256,omitempty"` // left out for a file too large to read
	Params param.Set `json:"params,omitzero"`
	Reason string    `json:"reason"` // a sentence whose subject is the bot
}

// Encode returns the bytes of results.json.
func (r *Results) Encode() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(r)
	return out.Bytes(), err
}

// Decode reads results.json. It returns a *VersionError for an unknown format.
func Decode(data []byte) (*Results, error) { return DecodeFormat[Results](data, FirstFormat, Format) }

// DecodeFormat reads a JSON object, or returns a *VersionError unless its "format"
// is a known one. It looks at that first, since a later format may change all else.
func DecodeFormat[T any](data []byte, known ...int) (*T, error) {
	var header struct {
		Format *int `json:"format"`
	}
	switch err := json.Unmarshal(data, &header); {
	case err != nil:
		return nil, err
	case header.Format == nil:
		return nil, errors.New(`it has no "format"`)
	case !slices.Contains(known, *header.Format):
		return nil, &VersionError{What: fmt.Sprintf("format %d", *header.Format)}
	}
	decoded := new(T)
	return decoded, json.Unmarshal(data, decoded)
}

// VersionError says that stored data needs another release of the program. It
// says nothing of whether the data is true.
type VersionError struct {
	What string // "price table 2"
}

func (e *VersionError) Error() string {
	return "it uses " + e.What + ", which this version of ludus does not know; open it with a newer one"
}
