package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"ludus/host/internal/game"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
	"ludus/host/internal/wasm/pack"
	"ludus/host/internal/wasm/sandbox"
)

// request is an item of a line that a program referee writes. One of Ask, Illegal, Record, Dice and Scores is set.
type request struct {
	Ask     *string
	Illegal *string
	Record  json.RawMessage
	Dice    *string
	Scores  *[]any

	Seat    *int
	Message json.RawMessage
	Below   uint64
}

// playProgram answers each line of a referee that talks over its streams, until it sends the scores.
func (r *referee) playProgram(instance *sandbox.Instance, m *game.Match) *sandbox.Fault {
	if r.setup == nil {
		r.setup, _ = json.Marshal(map[string]any{"seats": len(m.Seats), "rules": r.rules}) // valid settings have an encoding
	}
	for answer := r.setup; ; {
		line, fuel, fault := instance.Move(answer)
		if m.Fuel += fuel; fault != nil {
			return fault
		}
		var requests []request
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&requests); err != nil {
			return mistake("wrote %s, which is not a list of requests; a script's referee is a function given to the SDK's game", text.Quote(string(line)))
		}
		var over bool
		var err error
		if answer, over, err = r.answer(requests, m.Scores); err != nil {
			// Told so, an SDK crashes at the call, which shows its line.
			told, _ := json.Marshal(err.Error())
			failed := mistake("%v", err)
			if _, _, fault := instance.Move(told); fault != nil {
				failed.Stack = fault.Stack
			}
			return failed
		} else if over {
			return nil
		}
	}
}

func (r *referee) answer(requests []request, scores []float64) (answers []byte, over bool, err error) {
	answers = []byte{'['}
	for _, asked := range requests {
		switch {
		case asked.Scores != nil:
			return nil, true, readScores(*asked.Scores, scores)
		case asked.Record != nil:
			err = r.host.Record(asked.Record)
		case asked.Dice != nil:
			var draw uint64
			draw, err = r.host.Dice([]byte(*asked.Dice), asked.Below)
			answers = append(strconv.AppendUint(answers, draw, 10), ',')
		case asked.Seat == nil || asked.Ask == nil && asked.Illegal == nil:
			err = errors.New("made a request that is none of ask, illegal, record, dice and scores, or that lacks its seat")
		case asked.Illegal != nil:
			err = r.host.Illegal(*asked.Seat, []byte(*asked.Illegal))
		default:
			answers, err = r.appendReply(answers, asked)
			answers = append(answers, ',')
		}
		if err != nil {
			return nil, false, err
		}
	}
	return append(bytes.TrimSuffix(answers, []byte{','}), ']'), false, nil
}

func (r *referee) appendReply(answers []byte, asked request) ([]byte, error) {
	kind, err := r.host.manifest.MessageNamed(*asked.Ask)
	if err != nil {
		return nil, err
	}
	message, err := kind.Ask.AppendBinary(r.message[:0], asked.Message)
	if err != nil {
		return nil, fmt.Errorf("sent a message that does not fit the manifest: %w", err)
	}
	r.message = message
	reply, err := r.host.Ask(*asked.Seat, message)
	if reply == nil {
		return append(answers, "null"...), err
	}
	return kind.Reply.AppendJSONFor(SpellingFor(r.game.Referee.Language, r.referee), answers, reply)
}

func readScores(given []any, scores []float64) error {
	if len(given) != len(scores) {
		return fmt.Errorf("returned %s for %d seats", text.Plural(len(given), "score", "scores"), len(scores))
	}
	for seat, value := range given {
		score, isNumber := value.(float64)
		if !isNumber {
			return fmt.Errorf("gave seat %d the score %.40v, which is not a finite number", seat, fmt.Sprint(value))
		}
		scores[seat] = score
	}
	return nil
}

// SpellingFor returns how a script's image is told of a NaN or an infinity. It is nil for any other program.
func SpellingFor(language pack.Language, image *sandbox.Image) *manifest.Spelling {
	switch {
	case image.Format1():
	case language == pack.Python:
		return manifest.ForPython
	case language == pack.JavaScript:
		return manifest.ForJavaScript
	}
	return nil
}
