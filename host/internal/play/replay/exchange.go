package replay

import (
	"encoding/json"
	"slices"

	"ludus/host/internal/game/manifest"
)

// Exchange is what a move was sent, and what it answered. It shows in JSON and in text only after Spell.
type Exchange struct {
	// Number counts the seat's moves, from 1.
	Number  int             `json:"move,omitempty"`
	Message json.RawMessage `json:"message,omitempty"`
	// Reply is nil if there was none, or if its bytes are no value of their type.
	Reply json.RawMessage `json:"reply,omitempty"`

	number         int
	message, reply []byte // in binary
}

// NewExchange copies a binary message and its reply, which is nil if there was none.
func NewExchange(number int, message, reply []byte) *Exchange {
	return &Exchange{number: number, message: slices.Clone(message), reply: slices.Clone(reply)}
}

// Spell fills in the exported fields, by the game's manifest.
func (e *Exchange) Spell(m *manifest.Manifest) {
	e.Number = e.number
	kind, err := m.MessageOf(e.message)
	if err != nil {
		return
	}
	// Bytes that fit no JSON leave a nil.
	e.Message, _ = kind.Ask.AppendJSON(nil, e.message)
	if e.reply != nil {
		e.Reply, _ = kind.Reply.AppendJSON(nil, e.reply)
	}
}

// spelt returns a copy of a move after Spell.
func (m Move) spelt(messages *manifest.Manifest) Move {
	m.Exchange = new(*m.Exchange)
	m.Spell(messages)
	return m
}

// Spell makes the recorded messages and replies show.
func (r *Replay) Spell(m *manifest.Manifest) {
	for _, move := range r.Moves() {
		move.Spell(m)
	}
}
