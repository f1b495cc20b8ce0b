package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Carried is a replay on its way from the process that played it. Unlike a Replay's, its JSON can be read back, and is checked
// then. It has no Rules. Its events come with their own words, so that no game's code has to read what another process made.
type Carried struct{ *Replay }

type carriedReplay struct {
	Replay
	Rules  struct{}        `json:"rules"`
	Events []*carriedEvent `json:"events"`
}

// carriedEvent is a game.Event.
type carriedEvent struct {
	Kind  string
	Data  json.RawMessage
	Told  []string
	Moves []carriedMove `json:",omitempty"`
}

type carriedMove struct {
	Seat           int
	Fuel           int64
	Logs           []string `json:",omitempty"`
	Fault          *Fault   `json:",omitempty"`
	Number         int      `json:",omitempty"`
	Message, Reply []byte   `json:",omitzero"`
}

// In Told, a seat's number between two of Unicode's noncharacters stands for its bot's name.
const nameMark = "\ufdd0"

var markedName = regexp.MustCompile(nameMark + `\d{1,5}` + nameMark)

func (e *carriedEvent) Type() string { return e.Kind }

func (e *carriedEvent) Tell(names []string) []string {
	lines := slices.Clone(e.Told)
	for i, line := range lines {
		lines[i] = markedName.ReplaceAllStringFunc(line, func(marked string) string {
			if seat, _ := strconv.Atoi(marked[len(nameMark) : len(marked)-len(nameMark)]); seat < len(names) {
				return names[seat]
			}
			return marked
		})
	}
	return lines
}

// arrivedEvent has its own JSON again.
type arrivedEvent struct{ *carriedEvent }

func (e arrivedEvent) MarshalJSON() ([]byte, error) { return e.Data, nil }

// MarshalJSON implements json.Marshaler.
func (c Carried) MarshalJSON() ([]byte, error) {
	if c.Replay == nil {
		return []byte("null"), nil
	}
	sent, marks := carriedReplay{Replay: *c.Replay}, make([]string, len(c.Seats))
	for seat := range marks {
		marks[seat] = fmt.Sprint(nameMark, seat, nameMark)
	}
	for _, entry := range c.Events {
		data, err := json.Marshal(entry.Data)
		if err != nil {
			return nil, err
		}
		event := &carriedEvent{Kind: entry.Type, Data: data, Told: entry.Data.Tell(marks)}
		for _, m := range entry.Moves {
			move := carriedMove{Seat: m.Seat, Fuel: m.Fuel, Logs: m.Logs, Fault: m.Fault}
			if m.Exchange != nil {
				move.Number, move.Message, move.Reply = m.number, m.message, m.reply
			}
			event.Moves = append(event.Moves, move)
		}
		sent.Events = append(sent.Events, event)
	}
	return json.Marshal(sent)
}

// UnmarshalJSON refuses a replay that names a seat which it does not have.
func (c *Carried) UnmarshalJSON(data []byte) error {
	var sent *carriedReplay
	if err := json.Unmarshal(data, &sent); err != nil || sent == nil {
		return err
	}
	r := &sent.Replay
	isSeat := func(seat int) bool { return 0 <= seat && seat < len(r.Seats) }
	fits := r.Difference == nil && (r.Ruling == nil || r.Failure != nil && !slices.ContainsFunc(r.Ruling.Blamed, func(seat int) bool { return !isSeat(seat) }))
	for _, event := range sent.Events {
		if event == nil || event.Data == nil {
			return errors.New("a replay has an empty event")
		}
		entry := Entry{Type: event.Kind, Data: arrivedEvent{event}}
		for _, m := range event.Moves {
			move := Move{Seat: m.Seat, Fuel: m.Fuel, Logs: m.Logs, Fault: m.Fault}
			if fits = fits && isSeat(m.Seat); m.Number != 0 {
				move.Exchange = &Exchange{number: m.Number, message: m.Message, reply: m.Reply}
			}
			entry.Moves = append(entry.Moves, move)
		}
		r.Events, event.Moves = append(r.Events, entry), nil
	}
	if c.Replay = r; !fits {
		return errors.New("a replay names a seat that it does not have")
	}
	return nil
}
