// Package gametest gives games' tests their seats, dice and recorder.
package gametest

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"

	"ludus/host/internal/game"
	"ludus/host/internal/game/dice"
)

// Seat answers with a function, and keeps the reasons for its illegal replies.
type Seat struct {
	// Answer returns nil for a bot that has crashed.
	Answer   func(message []byte) []byte
	Illegals []string
}

// Ask implements game.Seat.
func (s *Seat) Ask(message []byte) ([]byte, bool) {
	reply := s.Answer(message)
	return reply, reply != nil
}

// Illegal implements game.Seat.
func (s *Seat) Illegal(reason string) { s.Illegals = append(s.Illegals, reason) }

// Seats returns that many seats, which all answer with one function.
func Seats(count int, answer func(message []byte) []byte) []*Seat {
	seats := make([]*Seat, count)
	for i := range seats {
		seats[i] = &Seat{Answer: answer}
	}
	return seats
}

// Events is a recorder.
type Events []game.Event

// Record implements game.Recorder.
func (e *Events) Record(event game.Event) { *e = append(*e, event) }

// Only returns the events of one type.
func Only[E game.Event](events Events) (only []E) {
	for _, event := range events {
		if event, ok := event.(E); ok {
			only = append(only, event)
		}
	}
	return only
}

// Dice returns the dice of a numbered test match.
func Dice(number int) dice.Source {
	return dice.Source{Seed: "test", Scope: dice.Match, Number: number}
}

// NewMatch returns a numbered match that nobody records.
func NewMatch[S game.Seat](seats []S, number int) *game.Match {
	m := &game.Match{Dice: Dice(number), Scores: make([]float64, len(seats))}
	for _, seat := range seats {
		m.Seats = append(m.Seats, seat)
	}
	return m
}

// Record plays a numbered match, and returns its scores and events.
func Record[S game.Seat](referee game.Referee, seats []S, number int) ([]float64, Events) {
	var events Events
	m := NewMatch(seats, number)
	m.Recorder = &events
	referee.Play(m)
	return m.Scores, events
}

// Estimate is a mean with its standard error.
type Estimate struct{ Mean, Error float64 }

// Share estimates a probability from a count.
func Share(count, trials int) Estimate {
	share := float64(count) / float64(trials)
	return Estimate{share, math.Sqrt(share * (1 - share) / float64(trials))}
}

// Agree fails the test unless two estimates are within four standard errors,
// both errors combined. It returns their distance in those.
func Agree(t testing.TB, what string, got, want Estimate) float64 {
	t.Helper()
	if got.Mean == want.Mean {
		return 0
	}
	z := math.Abs(got.Mean-want.Mean) / math.Hypot(got.Error, want.Error)
	if !(z < 4) {
		t.Errorf("%s: got %.4f ± %.4f, want %.4f ± %.4f (z = %.1f)", what, got.Mean, got.Error, want.Mean, want.Error, z)
	}
	return z
}

// ReadMeans reads a CSV file whose columns start with group, bot, mean and standard error.
func ReadMeans(t testing.TB, path string) map[string]map[string]Estimate {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(field string) float64 {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	groups := map[string]map[string]Estimate{}
	for _, row := range rows[1:] {
		if groups[row[0]] == nil {
			groups[row[0]] = map[string]Estimate{}
		}
		groups[row[0]][row[1]] = Estimate{number(row[2]), number(row[3])}
	}
	return groups
}
