package plugin

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"ludus/host/internal/text"
)

// event is the game.Event of a referee. Its JSON is its text and its other fields.
type event struct {
	kind, text string
	data       []byte
}

func newEvent(kind, line string, fields map[string]any) *event {
	if fields == nil {
		fields = map[string]any{}
	}
	fields["text"] = line
	data, _ := json.Marshal(fields) // they are JSON already, or finite numbers and strings
	return &event{kind, line, data}
}

// parseEvent makes a note of what is no event. It must not fail the match, since only a recorded one is parsed.
func parseEvent(data []byte) *event {
	var raw map[string]json.RawMessage
	var kind, line string
	if json.Unmarshal(data, &raw) != nil || json.Unmarshal(raw["type"], &kind) != nil || kind == "" ||
		raw["text"] != nil && json.Unmarshal(raw["text"], &line) != nil {
		return newEvent(Malformed, "The referee recorded something that is not a JSON object with a type and a text: "+text.Quote(string(data)), nil)
	}
	fields := map[string]any{}
	for name, value := range raw {
		fields[name] = json.RawMessage(strings.ToValidUTF8(string(value), "\ufffd"))
	}
	delete(fields, "type")
	return newEvent(kind, line, fields)
}

// The types of the events that stand for one that could not be read, and for those that pass a limit.
const (
	Malformed = "malformed"
	Dropped   = "dropped"
)

func (e *event) MarshalJSON() ([]byte, error) { return e.data, nil }

func (e *event) Type() string { return e.kind }

var seatMark = regexp.MustCompile(`\{\d{1,2}\}`)

func (e *event) Tell(names []string) []string {
	if e.text == "" {
		return []string{"(" + e.kind + ")"}
	}
	told := seatMark.ReplaceAllStringFunc(e.text, func(mark string) string {
		if seat, _ := strconv.Atoi(mark[1 : len(mark)-1]); seat < len(names) {
			return names[seat]
		}
		return mark
	})
	if e.kind == "log" {
		told = "log of the referee: " + told
	}
	return strings.Split(told, "\n")
}
