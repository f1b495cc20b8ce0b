package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"ludus/host/internal/play/wire"
)

// Carried is a replay on its way from the process that played it. Unlike a Replay, it can be read back, and is checked
// then. It has no Rules. Its events come with their own words, so that no game's code has to read what another process made.
type Carried struct{ *Replay }

// carriedReplay is sent in binary, with JSON for what comes once or seldom.
type carriedReplay struct {
	head   []byte // a carriedHead
	events []carriedEvent
}

type carriedHead struct {
	*Replay
	Rules  struct{} `json:"rules"`
	Events struct{} `json:"events"`
}

// carriedEvent is a game.Event.
type carriedEvent struct {
	kind  string
	data  []byte
	told  []string
	moves []carriedMove
}

type carriedMove struct {
	seat int
	fuel int64
	rest []byte // a moveRest, or nothing
}

type moveRest struct {
	Logs           []string `json:",omitempty"`
	Fault          *Fault   `json:",omitempty"`
	Number         int      `json:",omitempty"`
	Message, Reply []byte   `json:",omitzero"`
}

func (r *carriedReplay) eachField(c *wire.Coder) {
	c.Bytes(&r.head)
	wire.Each(c, &r.events, func(e *carriedEvent) {
		c.String(&e.kind)
		c.Bytes(&e.data)
		wire.Each(c, &e.told, c.String)
		wire.Each(c, &e.moves, func(m *carriedMove) {
			c.Int(&m.seat)
			c.Int64(&m.fuel)
			c.Bytes(&m.rest)
		})
	})
}

// In what is told, a seat's number between two of Unicode's noncharacters stands for its bot's name.
const nameMark = "\ufdd0"

var markedName = regexp.MustCompile(nameMark + `\d{1,5}` + nameMark)

func (e *carriedEvent) Type() string { return e.kind }

func (e *carriedEvent) MarshalJSON() ([]byte, error) { return e.data, nil }

func (e *carriedEvent) Tell(names []string) []string {
	lines := slices.Clone(e.told)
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

// AppendBinary implements encoding.BinaryAppender. Without a replay it appends nothing.
func (c Carried) AppendBinary(to []byte) (_ []byte, err error) {
	if c.Replay == nil {
		return to, nil
	}
	sent, marks := carriedReplay{events: make([]carriedEvent, len(c.Events))}, make([]string, len(c.Seats))
	for seat := range marks {
		marks[seat] = fmt.Sprint(nameMark, seat, nameMark)
	}
	for i, entry := range c.Events {
		event := carriedEvent{kind: entry.Type, told: entry.Data.Tell(marks), moves: make([]carriedMove, len(entry.Moves))}
		if event.data, err = json.Marshal(entry.Data); err != nil {
			return nil, err
		}
		for j, m := range entry.Moves {
			rest := moveRest{Logs: m.Logs, Fault: m.Fault}
			if event.moves[j] = (carriedMove{seat: m.Seat, fuel: m.Fuel}); m.Exchange != nil {
				rest.Number, rest.Message, rest.Reply = m.number, m.message, m.reply
			} else if m.Logs == nil && m.Fault == nil {
				continue
			}
			event.moves[j].rest, _ = json.Marshal(rest) // it is plain data
		}
		sent.events[i] = event
	}
	coder := wire.Coder{Data: to}
	sent.head, err = json.Marshal(carriedHead{Replay: c.Replay})
	sent.eachField(&coder)
	return coder.Data, err
}

// UnmarshalBinary keeps the data. It refuses a replay that names a seat which it does not have.
func (c *Carried) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	unreadable := errors.New("a replay is unreadable")
	r, sent, coder := new(Replay), carriedReplay{}, wire.Coder{Data: data, Reading: true}
	if sent.eachField(&coder); coder.IsShort || json.Unmarshal(sent.head, &carriedHead{Replay: r}) != nil {
		return unreadable
	}
	isSeat := func(seat int) bool { return 0 <= seat && seat < len(r.Seats) }
	fits := r.Difference == nil && (r.Ruling == nil || r.Failure != nil && !slices.ContainsFunc(r.Ruling.Blamed, func(seat int) bool { return !isSeat(seat) }))
	for i := range sent.events {
		event := &sent.events[i]
		if !json.Valid(event.data) {
			return unreadable
		}
		entry := Entry{Type: event.kind, Data: event, Moves: slices.Grow([]Move(nil), len(event.moves))}
		for _, m := range event.moves {
			move := Move{Seat: m.seat, Fuel: m.fuel}
			if fits = fits && isSeat(m.seat); m.rest != nil {
				var rest moveRest
				if json.Unmarshal(m.rest, &rest) != nil {
					return unreadable
				} else if move.Logs, move.Fault = rest.Logs, rest.Fault; rest.Number != 0 {
					move.Exchange = &Exchange{number: rest.Number, message: rest.Message, reply: rest.Reply}
				}
			}
			entry.Moves = append(entry.Moves, move)
		}
		r.Events, event.moves = append(r.Events, entry), nil
	}
	if c.Replay = r; !fits {
		return errors.New("a replay names a seat that it does not have")
	}
	return nil
}

// MarshalJSON gives the binary form, for a replay that is only a part of a note.
func (c Carried) MarshalJSON() ([]byte, error) {
	data, err := c.AppendBinary(nil)
	encoded, _ := json.Marshal(data) // bytes always have an encoding
	return encoded, err
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Carried) UnmarshalJSON(encoded []byte) error {
	var data []byte
	if err := json.Unmarshal(encoded, &data); err != nil {
		return err
	}
	return c.UnmarshalBinary(data)
}
