package gamecheck

import (
	"encoding/json"
	"strings"

	"ludus/host/internal/game/dice"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/play/match"
)

// Each style of odd reply fills a text with one of oddTexts, and gives a float the one of oddFloats with the same index.
var (
	oddTexts  = []string{"\x01", `"\`, "\U0001F600", "{0}%s\n", "\u2028e\u0301", " "}
	oddFloats = []string{`"NaN"`, `"Infinity"`, `"-Infinity"`, "-0.0", "1e-45", "3.4e38"}
)

// odd returns mischief that takes one field of the bot's own reply to an extreme, so that the rest of the reply stays legal
// and the referee gets as far as that field. One past the last field stands for all of them.
func odd(field, style int) mischief {
	return func(stream *dice.Stream, form *manifest.Layout, reply []byte) ([]byte, bool) {
		fields := map[string]json.RawMessage{}
		if line, err := form.AppendJSON(nil, reply); err == nil {
			_ = json.Unmarshal(line, &fields) // a reply's JSON is an object
		}
		extreme := map[string]json.RawMessage{}
		_ = json.Unmarshal(inventor{stream, style}.value(nil, form.Type, nil), &extreme)
		for i, f := range form.Fields {
			if fields[f.Name] == nil || field%(len(form.Fields)+1) == i || field%(len(form.Fields)+1) == len(form.Fields) {
				if fields[f.Name] = extreme[f.Name]; f.Counter != nil {
					fields[f.Counter.Name] = extreme[f.Counter.Name]
				}
			}
		}
		line, _ := json.Marshal(fields)
		if spoilt, err := form.AppendBinary(nil, line); err == nil {
			return spoilt, true
		}
		return reply, true
	}
}

// longestText returns JSON for a text of up to so many bytes.
func longestText(unit string, size int) string {
	filled := strings.Repeat(unit, size/len(unit)) + strings.Repeat("x", size%len(unit))
	quoted, _ := json.Marshal(filled)
	return string(quoted)
}

// withstandsOddReplies tries each style in each field: in every move, and then in a few, for a game that the first ends at once.
func (s *suite) withstandsOddReplies() error {
	const mostFields = 12
	fields := 0
	for _, kind := range s.house.Info().Messages {
		fields = max(fields, len(kind.Reply.Fields))
	}
	if fields > 1 {
		fields++
	}
	t := s.sit(s.house, s.house.SeatsFor(2))
	defer t.runner.Close()
	for number := range min(fields, mostFields) * len(oddTexts) * 2 {
		t.faultsAllowed, t.referee.oneIn = true, []int{1, 4}[number%2]
		t.referee.mischief = odd(number/2/len(oddTexts), number/2%len(oddTexts))
		if _, err := t.play(number, match.Watch{}); err != nil {
			return err
		}
	}
	return nil
}
