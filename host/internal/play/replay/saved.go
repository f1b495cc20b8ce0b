package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"ludus/host/internal/files"
	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
)

// The forms of a file of saved messages. None has a header, so that a program can take one as its stdin.
const (
	oneLine  = ".json"  // one message, as a program reads it
	allLines = ".jsonl" // a seat's messages in order, one on each line
	binary   = ".bin"   // one message, as a compiled bot finds it in its buffer
)

const maxSavedSize = 256 << 20

func formOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckSavedName refuses a file's name that does not say in which form to save messages.
func CheckSavedName(path string) error {
	if form := formOf(path); form != oneLine && form != allLines && form != binary {
		return errors.New("the name must end in .json (one message), .jsonl (all of the seat's up to it) or .bin (one, for a compiled bot's tests)")
	}
	return nil
}

// SavesHistory reports whether a file of that name holds a seat's earlier messages too.
func SavesHistory(path string) bool { return formOf(path) == allLines }

// SaveMessages writes the message of the last of some moves, or of all, in the form that the file's name asks for.
func SaveMessages(path string, m *manifest.Manifest, moves []*Move) error {
	if !SavesHistory(path) {
		moves = moves[len(moves)-1:]
	}
	if formOf(path) == binary {
		return files.WriteAtomically(path, moves[0].message)
	}
	var lines []byte
	for _, move := range moves {
		lines = append(append(lines, move.spelt(m).Message...), '\n')
	}
	return files.WriteAtomically(path, lines)
}

// ReadMessages returns a file's messages in binary. JSON may have been edited, and laid out in any way.
func ReadMessages(path string, m *manifest.Manifest) ([][]byte, error) {
	data, err := files.Read(path, maxSavedSize)
	if err != nil {
		return nil, err
	}
	var messages [][]byte
	if formOf(path) == binary {
		messages, err = [][]byte{data}, checkBinary(data, m)
	} else {
		messages, err = parseMessages(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return messages, nil
}

func checkBinary(message []byte, m *manifest.Manifest) error {
	kind, err := m.MessageOf(message)
	if err == nil {
		err = kind.Ask.Check(message)
	}
	if err != nil {
		return fmt.Errorf("not a message of %s: %w", m.Name, err)
	}
	return nil
}

func parseMessages(file []byte, m *manifest.Manifest) (messages [][]byte, _ error) {
	source, err := text.Decode(file)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(strings.NewReader(source)); ; {
		rest := source[decoder.InputOffset():]
		var value json.RawMessage
		var message []byte
		switch err = decoder.Decode(&value); {
		case errors.Is(err, io.EOF) && messages == nil:
			return nil, errors.New("holds no message; 'ludus replay --save' writes one")
		case errors.Is(err, io.EOF):
			return messages, nil
		case err != nil:
			err = fmt.Errorf("the message is not JSON: %w", err)
		default:
			message, err = parseMessage(value, m)
		}
		if err != nil {
			before := source[:len(source)-len(strings.TrimLeft(rest, " \t\r\n"))]
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(before, "\n"), err)
		}
		messages = append(messages, message)
	}
}

func parseMessage(value json.RawMessage, m *manifest.Manifest) ([]byte, error) {
	var line bytes.Buffer
	_ = json.Compact(&line, value) // it has been decoded
	var tag struct{ Kind string }
	_ = json.Unmarshal(value, &tag) // what has none is refused below
	var names []string
	for _, kind := range m.Messages {
		if names = append(names, kind.Name); len(m.Messages) > 1 && kind.Name != tag.Kind {
			continue
		}
		message, err := kind.Ask.AppendBinary(nil, line.Bytes())
		if err != nil {
			return nil, fmt.Errorf("not a message of %s: %w", m.Name, err)
		}
		return message, checkBinary(message, m)
	}
	return nil, fmt.Errorf(`not a message of %s: its "kind" must be one of %s`, m.Name, strings.Join(names, ", "))
}
