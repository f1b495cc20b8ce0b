package play

import (
	"bytes"
	"context"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"ludus/host/internal/game"
	"ludus/host/internal/play/player"
	"ludus/host/internal/text"
)

// Task is work that runs a game's bots, and so is done where they are loaded: in the loader's player, or else in this process.
// Its input, notes and output must be whole as JSON. A player may have been taken over, so the caller checks what comes back.
type Task[In, Note, Out any] struct {
	name string
	run  func(ctx context.Context, g *Loaded, in In, notes Notes[Note]) (Out, error)
}

// Notes takes a task's news to its caller. After an error the task should stop.
type Notes[Note any] struct {
	// Send may return before the caller has the note, and Ask does not.
	Send, Ask func(Note) error
}

// None is the type of what a task does without.
type None struct{}

// tasks are by name. They are all made while packages are initialised, and so are in a player too.
var tasks = map[string]func(ctx context.Context, g *Loaded, in json.RawMessage, line *player.Line) (any, error){}

// NewTask must initialise a package's variable.
func NewTask[In, Note, Out any](name string, run func(context.Context, *Loaded, In, Notes[Note]) (Out, error)) *Task[In, Note, Out] {
	tasks[name] = func(ctx context.Context, g *Loaded, encoded json.RawMessage, line *player.Line) (any, error) {
		var in In
		if err := json.Unmarshal(encoded, &in); err != nil {
			return nil, err
		}
		through := func(pass func([]byte) error) func(Note) error {
			return func(note Note) error {
				data, err := encodeNote(note)
				if err != nil {
					return err
				}
				return pass(data)
			}
		}
		return run(ctx, g, in, Notes[Note]{through(line.Send), through(line.Ask)})
	}
	return &Task[In, Note, Out]{name, run}
}

// Do does a task that has no notes.
func (t *Task[In, Note, Out]) Do(ctx context.Context, g *Loaded, in In) (Out, error) {
	return t.Follow(ctx, g, func() In { return in }, func(Note) error { return forged("it has a note where none is due") })
}

// Follow does a task, and hands its notes to take. If the player dies, the task begins again on what in then returns.
// In this process, take is called from the task's own goroutines.
func (t *Task[In, Note, Out]) Follow(ctx context.Context, g *Loaded, in func() In, take func(Note) error) (Out, error) {
	if g.sent == nil {
		return t.run(ctx, g, in(), Notes[Note]{take, take})
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	return t.send(ctx, g, in, take)
}

// request and answer wrap a task's input and output.
type request[In any] struct {
	Game description
	In   In
}

type answer[Out any] struct {
	Out     Out
	Error   string        `json:",omitempty"`
	Failure *game.Failure `json:",omitempty"`
}

func (t *Task[In, Note, Out]) send(ctx context.Context, g *Loaded, in func() In, take func(Note) error) (none Out, _ error) {
	encoded, err := g.loader.Player.Do(ctx, player.Call{
		Task: t.name, Fetch: g.sent.fetch,
		Input: func() []byte {
			data, _ := json.Marshal(request[In]{g.sent.description, in()}) // without it, the player says that it has none
			return data
		},
		Take: func(data []byte) error {
			var note Note
			if err := decodeNote(data, &note); err != nil {
				return forged("%v", err)
			}
			return take(note)
		},
	})
	if lethal, ok := errors.AsType[*player.LethalError](err); ok {
		if bot, notOne := strconv.Atoi(lethal.Suspect); notOne == nil && 0 <= bot && bot < len(g.Bots) {
			return none, &LethalError{g.Name(), g.Bots[bot], lethal.Cause}
		}
		return none, forged("it blames a bot that does not play")
	} else if err != nil {
		return none, err
	}
	var a answer[Out]
	if err := json.Unmarshal(encoded, &a); err != nil {
		return none, forged("%v", err)
	} else if a.Error != "" {
		return none, &playerError{a.Error, a.Failure}
	}
	return a.Out, nil
}

// A note may be so frequent or so large that it has a binary form.
func encodeNote(note any) ([]byte, error) {
	if own, ok := note.(encoding.BinaryAppender); ok {
		return own.AppendBinary(nil)
	}
	return json.Marshal(note)
}

func decodeNote(data []byte, note any) error {
	if own, ok := note.(encoding.BinaryUnmarshaler); ok {
		return own.UnmarshalBinary(data)
	}
	return json.NewDecoder(bytes.NewReader(data)).Decode(note)
}

// Forged returns the error for an answer that no sound player would give.
func Forged(what string) error { return forged("%s", what) }

func forged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", player.ErrForged, text.Printable(text.Shorten(fmt.Sprintf(format, args...), 200)))
}

// playerError is a task's error, as far as it can leave the player.
type playerError struct {
	text    string
	failure *game.Failure
}

func (e *playerError) Error() string { return e.text }

func (e *playerError) Unwrap() error {
	if e.failure == nil {
		return nil
	}
	return e.failure
}
