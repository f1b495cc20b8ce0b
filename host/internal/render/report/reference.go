package report

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"ludus/host/internal/game/manifest"
	"ludus/host/internal/text"
)

// longestExample bounds, in bytes, a message's example, which must spell out every fixed list.
const longestExample = 1500

// message is one entry in the reference of a game's messages.
type message struct {
	Name, About string
	Parts       []table // what is sent, and the reply
}

// table lists the fields of a message, a reply or a struct, or the words of an enum.
type table struct {
	Heading, Column string
	Rows            []tableRow
	Example         string
}

type tableRow struct {
	Name, Type, Counter, About string
	Optional                   bool
}

func messagesOf(m *manifest.Manifest) ([]message, error) {
	var messages []message
	for kind, each := range m.Messages {
		ask, reply := fieldTable("The bot is sent", each.Ask.Type), fieldTable("It replies", each.Reply.Type)
		askBytes := exampleOf(&each.Ask)
		if len(m.Messages) > 1 {
			putInteger(askBytes[:each.Ask.Fields[0].Type.Size], uint64(kind))
			ask.Rows[0].Type, ask.Rows[0].About = strconv.Quote(each.Name), "Which message this is"
		}
		askJSON, askErr := each.Ask.AppendJSON(nil, askBytes)
		replyJSON, replyErr := each.Reply.AppendJSON(nil, exampleOf(&each.Reply))
		if err := cmp.Or(askErr, replyErr); err != nil {
			return nil, err
		}
		ask.Example, reply.Example = text.Shorten(string(askJSON), longestExample), text.Shorten(string(replyJSON), longestExample)
		messages = append(messages, message{each.Name, each.About, []table{ask, reply}})
	}
	return messages, nil
}

func typesOf(m *manifest.Manifest) []table {
	var tables []table
	for _, t := range m.Types {
		if t.Kind == manifest.Struct {
			tables = append(tables, fieldTable("Struct "+t.Name, t))
			continue
		}
		words := table{Heading: "Enum " + t.Name, Column: "In bytes"}
		for i, word := range t.Words {
			words.Rows = append(words.Rows, tableRow{Name: strconv.Quote(word.Name), Type: strconv.Itoa(i), About: word.About})
		}
		tables = append(tables, words)
	}
	return tables
}

func fieldTable(heading string, t *manifest.Type) table {
	fields := table{Heading: heading, Column: "Type"}
	for _, field := range t.Fields {
		row := tableRow{Name: field.Name, Type: spell(field.Type), About: field.About, Optional: field.Optional}
		if field.Counter != nil {
			row.Counter = field.Counter.Name
		}
		fields.Rows = append(fields.Rows, row)
	}
	return fields
}

// spell writes a type as a manifest does, without the integer that it is stored as.
func spell(t *manifest.Type) string {
	var lists string
	for ; t.Kind == manifest.Array || t.Kind == manifest.List; t = t.Item {
		if t.Kind == manifest.List {
			lists += fmt.Sprintf("[..%d]", t.Len)
		} else {
			lists += fmt.Sprintf("[%d]", t.Len)
		}
	}
	name := t.Name
	switch {
	case t.Kind == manifest.Bool:
		name = "bool"
	case t.Kind == manifest.Int && t.Signed:
		name = fmt.Sprint("i", 8*t.Size)
	case t.Kind == manifest.Int:
		name = fmt.Sprint("u", 8*t.Size)
	case t.Kind == manifest.Float:
		name = fmt.Sprint("f", 8*t.Size)
	case t.Kind == manifest.Text:
		name = fmt.Sprintf("text(%d)", t.Len)
	case t.Kind == manifest.Set:
		name = fmt.Sprintf("set(%d..%d)", t.Least, t.Most)
	case t.Kind == manifest.XY:
		name = fmt.Sprintf("xy(%d, %d)", t.Width, t.Height)
	}
	return name + lists
}

// exampleOf returns a message in bytes, so that its JSON is the host's own. Every integer is 1 and
// every list has one item, which keeps each list true to the field that counts it.
func exampleOf(l *manifest.Layout) []byte {
	data := make([]byte, l.Size)
	putExample(data, l.Type)
	if tail := l.Tail; tail != nil {
		return data[:tail.Offset+tail.Type.ItemsOffset+tail.Type.Item.Size]
	}
	return data
}

func putExample(b []byte, t *manifest.Type) {
	switch t.Kind {
	case manifest.Int:
		putInteger(b[:t.Size], 1)
	case manifest.Set:
		putInteger(b[:t.Size], 1<<t.Least)
	case manifest.Float:
		if t.Size == 4 {
			putInteger(b[:4], uint64(math.Float32bits(0.5)))
		} else {
			putInteger(b[:8], math.Float64bits(0.5))
		}
	case manifest.Text, manifest.List:
		putInteger(b[:min(4, t.ItemsOffset)], 1) // its own count, if it has one
		if t.Kind == manifest.Text {
			b[t.ItemsOffset] = 'a'
		} else {
			putExample(b[t.ItemsOffset:], t.Item)
		}
	case manifest.Array:
		for i := range t.Len {
			putExample(b[i*t.Item.Size:], t.Item)
		}
	case manifest.Struct:
		for _, field := range t.Fields {
			putExample(b[field.Offset:], field.Type)
		}
	case manifest.Bool, manifest.Enum, manifest.XY: // zero is a value of each
	}
}

func putInteger(b []byte, value uint64) { copy(b, binary.LittleEndian.AppendUint64(nil, value)) }
