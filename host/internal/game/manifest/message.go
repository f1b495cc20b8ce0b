package manifest

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"ludus/host/internal/text"
)

// kindField leads each message of a game that has several, and says which it is.
const kindField = "kind"

// Message is a question that a game can put to a bot, and the form of the answer.
type Message struct {
	Name       string
	About      string
	Ask, Reply Layout
}

// Layout is a whole message or reply: a struct that is sent without the unused
// room of a last field that is a List or Text.
type Layout struct {
	*Type
	// Tail is that last field, if there is one.
	Tail *Field

	title string // in errors
	kind  int    // the value of a leading kindField, or noKind
	bare  *Field // the field whose value may stand for the whole reply, if any
}

const noKind = -1

func (m *Manifest) readMessages(top entry) error {
	s, err := readSchema(top)
	if err != nil {
		return err
	}
	m.Types = s.ordered
	tables, err := top.Child("messages").Children(maxMessages)
	if err != nil {
		return err
	}
	if len(tables) == 0 {
		return errors.New(`no message is declared; add a table such as [messages.move], with ask = ["turn: u8"] and reply = ["move: u8"]`)
	}
	kinds, taken := make([]Word, len(tables)), names{}
	for i, table := range tables {
		if problem := taken.add(table.Name, identifier); problem != "" {
			return table.Errorf("%s", problem)
		}
		kinds[i].Name = table.Name
	}
	for i, table := range tables {
		message, err := s.readMessage(table, kinds, i)
		if err != nil {
			return err
		}
		m.Messages = append(m.Messages, message)
	}
	return nil
}

func (s *schema) readMessage(table entry, kinds []Word, kind int) (*Message, error) {
	message := &Message{Name: table.Name}
	err := cmp.Or(table.AllowOnly("ask", "reply", "about"), table.Require("ask", "reply"), readLine(table.Child("about"), &message.About))
	if err != nil {
		return nil, err
	}
	var leading []Field
	if len(kinds) > 1 {
		tag, _ := storedAs(newEnum("", kinds), "i32")
		leading = []Field{{Name: kindField, Type: tag}}
	} else {
		kind = noKind
	}
	ask, err := s.readFields(table.Child("ask"), leading, false)
	if err != nil {
		return nil, err
	}
	reply, err := s.readFields(table.Child("reply"), nil, true)
	if err != nil {
		return nil, err
	}
	message.Ask = Layout{Type: ask, Tail: tailOf(ask), title: "the message", kind: kind}
	message.Reply = Layout{Type: reply, Tail: tailOf(reply), title: "the reply", kind: noKind, bare: onlyNeeded(reply)}
	return message, nil
}

func tailOf(t *Type) *Field {
	if n := len(t.Fields); n > 0 && (t.Fields[n-1].Type.Kind == List || t.Fields[n-1].Type.Kind == Text) {
		return &t.Fields[n-1]
	}
	return nil
}

// onlyNeeded returns a struct's only field, or the only one that is not optional.
func onlyNeeded(t *Type) (only *Field) {
	for i := range t.Fields {
		if !t.Fields[i].Optional || len(t.Fields) == 1 {
			if only != nil {
				return nil
			}
			only = &t.Fields[i]
		}
	}
	return only
}

// MessageOf returns the kind of message that data, in binary, is.
func (m *Manifest) MessageOf(data []byte) (*Message, error) {
	first := m.Messages[0]
	if len(m.Messages) == 1 {
		return first, nil
	}
	if tag := first.Ask.Fields[0].Type; len(data) >= tag.Size && tag.load(data) < uint64(len(m.Messages)) {
		return m.Messages[tag.load(data)], nil
	}
	return nil, fmt.Errorf("a message must begin with its kind, an i32 from 0 to %d", len(m.Messages)-1)
}

// length returns how many bytes of data are sent, if its tail's count is valid.
func (l *Layout) length(data []byte) int {
	if l.Tail == nil {
		return l.Size
	}
	list := l.Tail.Type
	return l.Tail.Offset + list.ItemsOffset + int(min(l.Tail.count(data), uint64(list.Len)))*list.Item.Size
}

// count returns the number of items in a field that is a List or Text, given its struct's bytes.
func (f *Field) count(parent []byte) uint64 {
	if f.Counter != nil {
		return f.Counter.Type.load(parent[f.Counter.Offset:])
	}
	return ownCount(parent[f.Offset:])
}

func ownCount(list []byte) uint64 {
	if len(list) == 0 {
		return 0 // an optional tail that was left off
	}
	return uint64(binary.LittleEndian.Uint32(list))
}

// MessageNamed returns the kind of message that a referee asks for. The error is a sentence whose subject is the referee.
func (m *Manifest) MessageNamed(name string) (*Message, error) {
	if i := slices.IndexFunc(m.Messages, func(kind *Message) bool { return kind.Name == name }); i >= 0 {
		return m.Messages[i], nil
	}
	var names []string
	for _, kind := range m.Messages {
		names = append(names, kind.Name)
	}
	return nil, fmt.Errorf("asked %s, which is not a message of the manifest%s", text.Quote(name), text.Suggest(name, names))
}

// LongestReply returns the bytes that a program may write in a move. Any reply fits, even with spaces, and with escapes for all its text.
func (m *Manifest) LongestReply() int {
	longest := 64 << 10
	for _, message := range m.Messages {
		longest = max(longest, 2*message.Reply.jsonSize)
	}
	return longest
}
