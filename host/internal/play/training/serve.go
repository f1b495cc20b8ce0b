package training

import (
	"bufio"
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"ludus/host/internal/game"
	"ludus/host/internal/text"
)

// Client is the source of a Python module, to be saved as ClientName, that talks to Serve.
//
//go:embed ludus_env.py
var Client []byte

// ClientName is the name of Client's file.
const ClientName = "ludus_env.py"

const (
	format         = 1 // of the lines
	longestRequest = 256 << 20
)

// greeting is the first line, which comes unasked.
type greeting struct {
	Format    int        `json:"format"`
	Game      string     `json:"game"`
	Version   int        `json:"version"`
	Rules     game.Rules `json:"rules"`
	Seats     int        `json:"seats"`
	Scores    [2]float64 `json:"scores"`
	Opponents []string   `json:"opponents"`
}

type request struct {
	Reset *int              `json:"reset"`
	Seed  *string           `json:"seed"`
	Step  []json.RawMessage `json:"step"`
}

// Serve answers each line of requests with one line, until the requests or the Env's context end.
func (e *Env) Serve(requests io.Reader, answers io.Writer) error {
	g := e.opponents
	hello := greeting{Format: format, Game: g.Name(), Version: g.Info().Version, Rules: g.Rules, Seats: e.seats}
	hello.Scores[0], hello.Scores[1] = g.Rules.ScoreRange()
	for _, bot := range g.Bots {
		hello.Opponents = append(hello.Opponents, bot.Name)
	}
	if err := json.NewEncoder(answers).Encode(hello); err != nil {
		return err
	}
	// A read cannot be interrupted, so the requests are answered beside this goroutine, which can be.
	// Whoever holds the turn may use the Env.
	turn, served := make(chan struct{}, 1), make(chan error, 1)
	go func() { served <- e.answerAll(requests, answers, turn) }()
	select {
	case err := <-served:
		return err
	case <-e.ctx.Done():
		turn <- struct{}{}
		return e.ctx.Err()
	}
}

func (e *Env) answerAll(requests io.Reader, answers io.Writer, turn chan struct{}) (err error) {
	lines := bufio.NewScanner(requests)
	lines.Buffer(nil, longestRequest)
	var answer []byte
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		select {
		case turn <- struct{}{}:
		case <-e.ctx.Done():
			return e.ctx.Err()
		}
		answer, err = e.answer(answer[:0], lines.Bytes())
		<-turn
		if err != nil {
			return err
		} else if _, err := answers.Write(answer); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a request is longer than the limit of %s", text.Size(longestRequest))
	}
	return lines.Err()
}

// answer tells the learner of its own mistakes, and returns any other error.
func (e *Env) answer(dst, line []byte) ([]byte, error) {
	steps, err := e.perform(line)
	if mistake, ok := errors.AsType[RequestError](err); ok {
		return append(appendJSON(dst, map[string]string{"error": mistake.Error()}), '\n'), nil
	} else if err != nil {
		return nil, err
	}
	return appendSteps(dst, steps), nil
}

func (e *Env) perform(line []byte) ([]*Step, error) {
	const forms = `a request is {"reset":N}, {"reset":N,"seed":"TEXT"} or {"step":[REPLY,…]}`
	var asked request
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&asked)
	switch rest := bytes.TrimSpace(line[decoder.InputOffset():]); {
	case errors.As(err, new(*json.SyntaxError)):
		return nil, requestErrorf("%s is not JSON (%w); %s", text.Quote(string(line)), err, forms)
	case err != nil || len(rest) > 0:
	case asked.Reset != nil && asked.Step == nil:
		return e.Reset(*asked.Reset, asked.Seed)
	case asked.Step != nil && asked.Reset == nil && asked.Seed == nil:
		return e.Step(asked.Step)
	}
	return nil, requestErrorf("%s, not %s", forms, text.Quote(string(line)))
}

// appendSteps writes what most steps have as lists by slot, and the rare things as lists of their own.
func appendSteps(dst []byte, steps []*Step) []byte {
	type illegal struct {
		Slot   int    `json:"slot"`
		Reason string `json:"reason"`
	}
	type ended struct {
		Slot int `json:"slot"`
		*Ended
	}
	faults, endings := []illegal{}, []ended{}
	dst = append(dst, `{"messages":[`...)
	for slot, step := range steps {
		dst = append(append(dst, step.Message...), ',')
		if step.Illegal != "" {
			faults = append(faults, illegal{slot, step.Illegal})
		}
		for i := range step.Ended {
			endings = append(endings, ended{slot, &step.Ended[i]})
		}
	}
	dst = append(dst[:len(dst)-1], `],"seats":[`...)
	for _, step := range steps {
		dst = append(strconv.AppendInt(dst, int64(step.Seat), 10), ',')
	}
	dst = appendJSON(append(dst[:len(dst)-1], `],"illegal":`...), faults)
	dst = appendJSON(append(dst, `,"ended":`...), endings)
	return append(dst, "}\n"...)
}

func appendJSON(dst []byte, value any) []byte {
	encoded, _ := json.Marshal(value) // scores are finite, and nothing else can fail
	return append(dst, encoded...)
}
