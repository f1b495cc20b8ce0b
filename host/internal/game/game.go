// Package game is what the host knows of a game. A game sees only seats that
// answer messages, dice and a recorder: no WebAssembly, files or clock.
//
// Start with Game, whose Info describes it and whose Rules make a Referee. The
// referee plays a Match by asking each Seat. A Catalog lists the games on offer.
package game

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
)

// Game is one version of a game.
type Game interface {
	Info() Info
	// DefaultRules returns a pointer to a new struct of settings, with json
	// tags, for a contest file to be decoded over.
	DefaultRules() Rules
}

// Info is the fixed description of a game. Nothing in it may be changed.
type Info struct {
	// Manifest declares the game's name, seats, settings and messages.
	*manifest.Manifest
	// SHA256 is the hash of an organiser's own game, and empty for a built-in one.
	SHA256 string
	// HouseBots are the game's own bots: each one's file, by name.
	HouseBots map[string][]byte
	// OwnCases are those that the manifest lists.
	OwnCases []CaseFile
	// Decision returns a reply without whatever the rules ignore in it, so that
	// bots that act alike give equal bytes. It is nil if every byte counts.
	Decision func(reply []byte) []byte
	Pages    Pages
}

// RulesFile is what [Pages.Rules] is called in a game's folder.
const RulesFile = "rules.md"

// Pages is how a game is shown to people. None of it bears on a result, and each part may be absent.
type Pages struct {
	// Rules is Markdown, and may be a stranger's.
	Rules string
	// Viewer holds a built-in game's viewer.js, viewer-*.js and viewer.css, which run in the page itself.
	Viewer fs.FS
	// ViewerScript is an organiser's viewer.js, which is not trusted.
	ViewerScript string
	// Formats are the game's own ways to write a recorded match, by name.
	Formats map[string]Format
}

// Format writes a recorded match, given the bots' names by seat.
type Format func(w io.Writer, names []string, events []Event) error

// Rules is a game with its settings chosen.
type Rules interface {
	// Validate returns a *RuleError for the first bad setting.
	Validate() error
	// Seats returns the size of a match in a contest of this many bots. In a game with sides it counts those, and so
	// does all that schedules and ranks: only a referee and a replay know of a side's several seats.
	Seats(bots int) int
	// ScoreRange returns the least and the most that a seat can score in a match.
	ScoreRange() (least, most float64)
	// NewReferee returns a referee for matches of so many seats, with each of a side's counted.
	NewReferee(seats int) Referee
}

// RuleError names a bad setting.
type RuleError struct {
	Key     string   // "tie"
	Problem string   // "must be from 1 to 100000, not 0"
	Value   string   // the bad value, where it is one of several words
	Choices []string // the valid words
}

func (e *RuleError) Error() string { return e.Key + " " + e.Problem }

// CheckRange returns a *RuleError unless a setting is from least to most. NaN is not.
func CheckRange[T int | float64](key string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return &RuleError{Key: key, Problem: fmt.Sprintf("must be from %v to %v, not %v", least, most, value)}
}

// CheckChoice returns a *RuleError unless a setting is one of some words.
func CheckChoice(key, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return &RuleError{Key: key, Problem: fmt.Sprintf("must be one of %s, not %s", strings.Join(choices, ", "), text.Quote(value)), Value: value, Choices: choices}
}

// Referee plays matches one after another. It keeps its buffers between them, so
// that moves allocate nothing, but no state that could change a result.
type Referee interface {
	Play(m *Match)
}

// Match is everything that a game may use, and where it leaves the scores.
type Match struct {
	Seats []Seat
	// Dice gives the game's streams. The purpose "seat" belongs to the bots.
	Dice dice.Source
	// Case is nil unless the contest has cases.
	Case *Case
	// Recorder is nil unless someone watches. Games build events only if it is set.
	Recorder Recorder
	// Scores has one finite number for each seat when Play returns.
	Scores []float64
	// Context ends when nobody wants the result any more. It may be nil.
	Context context.Context

	// A referee that runs in the sandbox leaves here what it used, and why it
	// could not finish: a *Failure, or else the machine's trouble.
	Used Used
	Err  error
}

// Used is what a referee took in a match.
type Used struct {
	Fuel, WorstStep, Memory, Asks int64
}

// Abandoned reports whether Play may return at once, with any scores. A game
// that can run long without a bot's help looks every few milliseconds.
func (m *Match) Abandoned() bool { return m.Context != nil && m.Context.Err() != nil }

// Failure is a mistake of an organiser's referee, and never a bot's fault. Its text is printable.
type Failure struct {
	Reason string   `json:"reason"`
	Stack  []string `json:"stack,omitempty"` // innermost first
	Log    []string `json:"log,omitempty"`   // the referee's last lines
}

func (f *Failure) Error() string {
	message := "the referee failed: " + f.Reason
	for _, call := range f.Stack {
		message += "\n  in " + call
	}
	for _, line := range f.Log {
		message += "\n  | " + line
	}
	return message
}

// Seat is a bot's place in a match.
type Seat interface {
	// Ask makes one move. The reply is valid until this seat is asked again.
	// If ok is false the seat has already been charged a fault, now or
	// earlier, and the game plays its default move.
	Ask(message []byte) (reply []byte, ok bool)
	// Illegal charges the seat for its last reply. The reason is a constant
	// phrase, such as "voted for a player who is not in".
	Illegal(reason string)
}

// Recorder receives a match's events. It files the moves made since the
// previous event under the next one, so a game records what moves did after it
// has asked for them and judged them.
type Recorder interface {
	Record(Event)
}

// Event is something that happened: a struct with json tags, which shares no
// memory with the referee.
type Event interface {
	// Type names the event in replays: "turn".
	Type() string
	// Tell describes the event in lines of text, given the bots' names by seat.
	Tell(names []string) []string
}
