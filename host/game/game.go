// Package game is for games whose referee is Go code in the host's own process. Such a referee runs at native
// speed, outside the sandbox, while its bots run inside. docs/embedding.md has an example.
package game

import (
	"encoding/json"
	"maps"

	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/game/plugin"
)

// Game is what a host can play: see [New].
type Game = game.Game

// Definition is all that a game is made of.
type Definition struct {
	// Manifest is the text of a game.toml, which declares the seats, scores, rules and messages.
	Manifest string
	// Play plays one match, and returns a score for each seat. It is called from several goroutines at once.
	// Results repeat only if it keeps nothing between matches, and takes all its luck from the match. If it panics, the referee has failed.
	Play func(*Match) (scores []float64)
	// Files may hold what else a game's folder does, by its path there: "bots/easy.py", "rules.md" or "viewer.js".
	Files map[string][]byte
}

// New returns the game. The error is a mistake in its manifest or its house bots.
func New(d Definition) (Game, error) {
	files := map[string][]byte{manifest.FileName: []byte(d.Manifest)}
	maps.Copy(files, d.Files)
	var g Game
	g, err := plugin.Native(files, func(s *plugin.Session) []float64 {
		m := &Match{Seats: s.Seats, Sides: g.Info().Sides, session: s, manifest: g.Info().Manifest}
		if name, text, ok := s.Case(); ok {
			m.Case = &Case{Name: name, Text: text}
		}
		return d.Play(m)
	})
	return g, err
}

// Case is a puzzle or a map that a match is played on: its Name and its Text.
type Case = game.Case

// Match is one match, as its referee sees it. Seats count from 0. A method panics at a mistake of the
// referee's, such as a seat that does not exist, and never at one of a bot's.
type Match struct {
	Seats int
	// Sides has each side's seats, if the manifest declares sides. It must not be changed.
	Sides [][]int
	// Case is nil unless the contest has cases.
	Case *Case

	session  *plugin.Session
	manifest *manifest.Manifest
}

// Rules fills a struct or a map with the contest's settings, as encoding/json does.
func (m *Match) Rules(into any) { check(json.Unmarshal(m.session.Settings, into)) }

// Ask sends a seat one of the manifest's messages, and fills reply. Both go through encoding/json.
// If ok is false the seat has been charged a fault: play a default move.
func (m *Match) Ask(seat int, kind string, message, reply any) (ok bool) {
	declared := must(m.manifest.MessageNamed(kind))
	answer, ok := m.AskBytes(seat, must(declared.Ask.AppendBinary(nil, must(json.Marshal(message)))))
	if !ok {
		return false
	}
	// This charges a NaN, which encoding/json cannot read, and a value too large for its field.
	if err := json.Unmarshal(must(declared.Reply.AppendJSON(nil, answer)), reply); err != nil {
		if _, isValue := err.(*json.UnmarshalTypeError); !isValue { //nolint:errorlint // it is never wrapped
			panic(err)
		}
		m.Illegal(seat, "the reply has a value that the game cannot take")
		return false
	}
	return true
}

// AskBytes is Ask with a message and a reply in their binary form, which is much faster. The reply fits the manifest, and is valid until the seat is asked again.
func (m *Match) AskBytes(seat int, message []byte) (reply []byte, ok bool) {
	reply = must(m.session.Ask(seat, message))
	return reply, reply != nil
}

// Illegal charges a seat for its last reply, which the rules forbid.
func (m *Match) Illegal(seat int, reason string) { check(m.session.Illegal(seat, []byte(reason))) }

// Record adds an event to the replay, if the match is being recorded. "{0}" in the text is shown as the bot in seat 0. Fields may be nil.
func (m *Match) Record(kind, text string, fields map[string]any) {
	if m.session.Watched {
		event := map[string]any{}
		maps.Copy(event, fields)
		event["type"], event["text"] = kind, text
		encoded, _ := json.Marshal(event) // what has no JSON becomes a note in the replay
		check(m.session.Record(encoded))
	}
}

// IntN returns a number from 0 to n - 1, from the match's own stream.
func (m *Match) IntN(n int) int { return m.session.Random.IntN(n) }

// Float64 returns a number from 0 up to 1, from the match's own stream.
func (m *Match) Float64() float64 { return m.session.Random.Float64() }

// Dice returns a number from 0 to n - 1, from a named stream that no other draw moves.
func (m *Match) Dice(name string, n int) int {
	if n <= 0 {
		panic("Dice needs a number above 0")
	}
	return int(must(m.session.Dice([]byte(name), uint64(n))))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
