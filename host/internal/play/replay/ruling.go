package replay

import (
	"fmt"
	"strings"

	"ludus/host/internal/game"
)

// Ruling is how a served contest scored a match whose referee failed.
type Ruling struct {
	// Blamed lists the seats that are behind the failure. They have the game's least score.
	Blamed []int `json:"blamed,omitempty"`
	// PlayedAgain says that the others' scores are from the match without the blamed replies. Otherwise they have the least too.
	PlayedAgain bool `json:"played_again"`
}

// RulingEvent ends the replay of a match that has a ruling.
type RulingEvent struct {
	Text  string   `json:"text"` // with {0} for the bot in seat 0, as in a referee's events
	Stack []string `json:"stack"`

	ruling *Ruling
	reason string
}

// Event returns the ruling as the last event of its match.
func (r *Ruling) Event(failure *game.Failure) *RulingEvent {
	e := &RulingEvent{Stack: failure.Stack, ruling: r, reason: failure.Reason}
	e.Text = e.words(func(seat int) string { return fmt.Sprintf("{%d}", seat) })
	return e
}

// Type implements game.Event.
func (*RulingEvent) Type() string { return "ruling" }

// Tell implements game.Event.
func (e *RulingEvent) Tell(names []string) []string {
	return []string{e.words(func(seat int) string { return names[seat] })}
}

func (e *RulingEvent) words(name func(seat int) string) string {
	var blamed []string
	for _, seat := range e.ruling.Blamed {
		blamed = append(blamed, name(seat))
	}
	ruling := "No bot could be blamed, so all get the least score."
	if who := "The blame is on " + strings.Join(blamed, " and "); e.ruling.PlayedAgain {
		ruling = who + ", which gets the least score. This is the match as it was played again without the blamed replies."
	} else if len(blamed) > 0 {
		ruling = who + ". The match cannot be finished without the blamed replies either, so all get the least score."
	}
	return ruling + " The referee failed: " + e.reason
}
