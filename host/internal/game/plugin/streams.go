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

// request is an item of a line that a program referee writes. One of Ask, Share, Illegal, Record, Dice and Scores is set.
type request struct {
	Ask     *string
	Share   *string
	Illegal *string
	Record  json.RawMessage
	Dice    *string
	Scores  *[]any

	Seat    *int
	Message json.RawMessage
	Arrays  []manifest.Numbers // their bytes follow the line
	Shared  bool               // the message also has the fields of the last Share
	Below   uint64
}

// playProgram answers each line of a referee that talks over its streams, until it sends the scores.
func (r *referee) playProgram(m *game.Match) *sandbox.Fault {
	if r.setup == nil || r.setupCase != m.Case {
		setup := map[string]any{"seats": len(m.Seats), "rules": r.rules}
		if sides := r.host.manifest.Sides; sides != nil {
			setup["sides"] = sides
		}
		if r.setupCase = m.Case; m.Case != nil {
			setup["case"] = m.Case
		}
		r.setup, _ = json.Marshal(setup) // valid settings have an encoding
	}
	r.shared = manifest.Draft{}
	for answer := r.setup; ; {
		written, fault := r.move(answer)
		if fault != nil {
			r.salvage(r.instance.Written())
			return fault
		}
		line, raw, _ := bytes.Cut(written, []byte("\n"))
		var requests []request
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&requests); err != nil {
			return mistake("wrote %s, which is not a list of requests; a script's referee is a function given to the SDK's game", text.Quote(string(line)))
		}
		over, err := false, takeArrays(requests, raw)
		if err == nil {
			answer, over, err = r.answer(requests, m.Scores)
		}
		if err != nil {
			// Told so, an SDK crashes at the call, which shows its line.
			told, _ := json.Marshal(err.Error())
			failed := mistake("%v", err)
			if _, fault := r.move(told); fault != nil {
				failed.Stack = fault.Stack
			}
			return failed
		} else if over {
			return nil
		}
	}
}

// salvage takes the events and the charges from a line that a failure cut short.
func (r *referee) salvage(begun []byte) {
	decoder := json.NewDecoder(bytes.NewReader(begun))
	if opening, _ := decoder.Token(); opening != json.Delim('[') || r.referee.Format1() {
		return
	}
	for noted := (request{}); decoder.Decode(&noted) == nil && (noted.Record != nil || noted.Illegal != nil); noted = (request{}) {
		_, _, _ = r.answer([]request{noted}, nil) // the match has failed already
	}
}

// takeArrays shares out the bytes that follow a line.
func takeArrays(requests []request, raw []byte) (err error) {
	for _, asked := range requests {
		for i := range asked.Arrays {
			if raw, err = asked.Arrays[i].Take(raw); err != nil {
				return err
			}
		}
	}
	if raw = bytes.TrimSpace(raw); len(raw) > 0 {
		return fmt.Errorf("wrote %s to stdout after its line of requests; logs belong on stderr", text.Quote(string(raw)))
	}
	return nil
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
		case asked.Share != nil:
			_, err = r.compose(&r.shared, *asked.Share, asked)
		case asked.Seat == nil || asked.Ask == nil && asked.Illegal == nil:
			err = errors.New("made a request that is none of ask, share, illegal, record, dice and scores, or that lacks its seat")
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

func misfit(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("sent a message that does not fit the manifest: %w", err)
}

// compose reads a request's fields into a draft.
func (r *referee) compose(draft *manifest.Draft, name string, asked request) (*manifest.Message, error) {
	kind, err := r.host.manifest.MessageNamed(name)
	if err != nil {
		return nil, err
	} else if !asked.Shared {
		draft.Begin(&kind.Ask)
	} else if !draft.BeginFrom(&r.shared, &kind.Ask) {
		return nil, fmt.Errorf("asked %s with shared fields, and has shared none for it", name)
	}
	if len(kind.Ask.Fields) == 0 && string(asked.Message) == "null" {
		return kind, nil
	}
	return kind, misfit(draft.Add(asked.Message, asked.Arrays))
}

func (r *referee) appendReply(answers []byte, asked request) ([]byte, error) {
	kind, err := r.compose(&r.draft, *asked.Ask, asked)
	if err != nil {
		return nil, err
	}
	message, err := r.draft.Binary()
	if err != nil {
		return nil, misfit(err)
	}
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
